/* Splits one line into cells. A line is always one row, so a stray quote cannot swallow the rows after it. */
#pragma once

#include "base/buffer.h"

#include <csv.h>

enum { MOST_CELLS = 64 };

/* All zeroes is ready for use. */
struct cells {
    size_t count;
    struct slice cell[MOST_CELLS]; /* unquoted; valid until the next split */
    struct csv_parser parser;
    bool has_parser;
    struct buffer unquoted;
};

/* At least 32 bytes after LINE must be readable. Cells past MOST_CELLS are dropped. */
void cells_split(struct cells *cells, struct slice line, char delimiter);
void cells_free(struct cells *cells);
/* Without the spaces around it. */
struct slice cell_trimmed(struct slice cell);
/* Whether CELL is WORD, apart from letter case, spaces, hyphens and underscores. */
bool cell_is(struct slice cell, const char *word);
