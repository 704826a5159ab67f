/* How much of each of some windows lies under at least one span. */
#pragma once

#include "analysis/scope.h"
#include "base/minmax.h"

/* WINDOWS are in order and do not overlap. Spans must come in start order. */
struct coverage {
    const struct window *windows;
    size_t count, next;
    int64_t covered_until_ns;
    int64_t *covered_ns; /* by window */
};

static inline struct coverage coverage_new(const struct window *windows, size_t count)
{
    return (struct coverage){ windows, count, 0, INT64_MIN, NEW_ARRAY(int64_t, count) };
}

static inline void coverage_add(struct coverage *coverage, int64_t start_ns, int64_t end_ns)
{
    start_ns = MAX(start_ns, coverage->covered_until_ns);
    if (end_ns <= start_ns)
        return;
    coverage->covered_until_ns = end_ns;
    for (; coverage->next < coverage->count; coverage->next++) {
        struct window window = coverage->windows[coverage->next];
        coverage->covered_ns[coverage->next] += MAX(MIN(end_ns, window.to_ns) - MAX(start_ns, window.from_ns), 0);
        if (window.to_ns > end_ns)
            break;
    }
}
