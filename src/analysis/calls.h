/* Which single calls, and when? Spans are listed unfolded. */
#pragma once

#include "analysis/call_columns.h"
#include "analysis/page.h"

/* NULL on error. */
struct table *calls_table(const struct query *query, struct error *err);
/* A few calls in the order given, each shown by the span that stands for it and with the length of the whole call.
 * It borrows the selection and the lengths. */
struct table *whole_calls_table(const struct selection *selection, const struct span_ref *spans, const int64_t *lengths,
                                size_t count);

/* For a table of only some rows: one with no rows yet, but room for CAPACITY, or for all if they are fewer.
 * The rows of its selection go by label. NULL on error. */
struct table *calls_begin(const struct query *query, size_t capacity, struct error *err);
void calls_add(struct table *table, struct span_ref span);
/* Gives it the caption and the columns of the whole table, which has COUNT rows on the lanes marked in LANES_USED. */
void calls_describe(struct table *table, size_t count, const uint8_t *lanes_used);
