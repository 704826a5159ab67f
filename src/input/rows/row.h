/* Fits the cells of one line to a layout. */
#pragma once

#include "input/rows/cell_values.h"
#include "input/rows/layout.h"

enum row_outcome {
    ROW_BLANK,
    ROW_FOREIGN, /* some other output */
    ROW_DAMAGED, /* it starts as a row does, but does not fit */
    ROW_UNCLEAR, /* it fits, but a cell could mean two things */
    ROW_READ,
};

/* All zeroes is ready for use. */
struct row {
    int64_t values[MOST_CELLS];     /* by column, for numbers */
    struct slice texts[MOST_CELLS]; /* by column, trimmed */
    bool rounded;                   /* a number has lost digits */
    enum reading unclear;           /* why, and in which column */
    size_t unclear_column;
    struct buffer joined;
};

enum row_outcome row_read(struct row *row, const struct layout *layout, const struct cells *cells);
void row_free(struct row *row);
