/* How much memory, when, and in which op? Counters are series too. */
#pragma once

#include "analysis/levels.h"
#include "analysis/page.h"

/* The series of one name on one rank, pooled over its recordings. */
struct memory_row {
    const char *name, *unit, *peak_op, *note;
    int64_t samples, peak_at_ns;
    struct value first, last, min, max, mean;
    const struct chart *sparkline;
    struct memory_piece {
        const struct series *series;
        struct memory_piece *next;
    } * pieces; /* in time order */
    bool is_bytes;
};

extern const struct columns memory_columns, sample_columns;

/* The series whose name the filter keeps and that have samples in scope, the most telling first. With a RESOLUTION of 0
 * they get no sparklines. NULL on error. */
struct table *memory_table(const struct query *query, size_t resolution, struct error *err);
struct chart *memory_chart(const struct profile *profile, const struct memory_row *row, struct window view,
                           size_t resolution, struct arena *arena);
/* A tall chart for each of COUNT rows in ORDER, which may be NULL. */
void memory_add_charts(const struct query *query, const struct table *memory, const uint32_t *order, size_t count,
                       size_t resolution, struct page *page);
/* A line for each series that grows from step to step. */
void memory_describe_growth(const struct table *memory, struct page *page);
/* Every sample in scope of the rows of MEMORY, which it borrows. */
struct table *samples_table(const struct query *query, const struct table *memory);
struct value series_value(const struct series *series, int64_t stored);
/* NULL if no op was running. HINT is as for op_running_at_sample. */
const char *op_name_at_sample(const struct query *query, const struct series *series, size_t index, size_t *hint);
