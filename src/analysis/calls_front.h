/* The first or the last rows of a sorted list of calls, found in one pass over the spans, without listing the others.
 */
#pragma once

#include "analysis/calls.h"

/* What that pass needs at hand. It serves every scope. NULL if cancelled. */
struct call_index *call_index_new(const struct naming *naming, struct error *err);
void call_index_free(struct call_index *index);

struct call_front {
    size_t column;
    bool reverse;
    size_t wanted; /* rows */
    bool is_from_end;
};

/* A table of those rows of calls_table, not yet sorted. *COUNT gets the length of the whole list. It borrows INDEX.
 * NULL on error. */
struct table *calls_front(const struct query *query, const struct call_index *index, struct call_front front,
                          size_t *count, struct error *err);
