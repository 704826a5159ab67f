/* The calls behind rows of an op table. */
#pragma once

#include "analysis/ops.h"

enum call_gathering {
    CALLS_ANY_ORDER, /* lengths only */
    CALLS_BY_START,  /* lengths and spans, in start order */
    VALUES_BY_START, /* Spark's counts in place of lengths; calls with none are left out */
};

struct call_lists {
    size_t *first, *end; /* by list; `first` has one more entry */
    int64_t *values;
    struct span_ref *spans;
};

struct call_list {
    size_t count;
    int64_t *values;
    const struct span_ref *spans; /* NULL for CALLS_ANY_ORDER */
};

/* One list for each of the COUNT table rows in ROWS. Incomplete if cancelled. */
void call_lists_gather(struct call_lists *lists, const struct table *ops, const uint32_t *rows, size_t count,
                       enum call_gathering how);
void call_lists_free(struct call_lists *lists);
struct call_list call_list_of(const struct call_lists *lists, size_t index);
void call_list_range(struct call_list calls, int64_t *low, int64_t *high); /* widens the range */
