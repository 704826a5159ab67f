/* The first or the last rows of a sorted list of calls, found in one pass over the spans, without listing the others.
 */
#pragma once

#include "analysis/call_index.h"
#include "analysis/calls.h"

struct call_front {
    size_t column;
    bool reverse;
    size_t wanted; /* rows */
    bool is_from_end;
};

/* A table of those rows of calls_table, not yet sorted. *COUNT gets the length of the whole list. It borrows INDEX.
 * NULL on error. */
struct table *calls_front(const struct query *query, const struct call_index *index, const uint32_t *text_ranks,
                          struct call_front front, size_t *count, struct error *err);
