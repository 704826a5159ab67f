/* The first rows of a sorted list of calls, found in one pass over the spans, without listing the others. */
#pragma once

#include "analysis/calls.h"

/* What that pass needs at hand. It serves every scope. NULL if cancelled. */
struct call_index *call_index_new(const struct naming *naming, struct error *err);
void call_index_free(struct call_index *index);

/* A table of the WANTED rows that table_top_rows would find in calls_table, not yet sorted. *COUNT gets the length of
 * the whole list. It borrows INDEX. NULL on error. */
struct table *calls_front(const struct query *query, const struct call_index *index, size_t column, bool reverse,
                          size_t wanted, size_t *count, struct error *err);
