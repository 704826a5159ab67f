/* Whatever the worker makes. A result keeps alive the results that it was made from, so a pane can go on drawing its
 * last one while the next is worked out. Only the thread that draws counts references. */
#pragma once

#include "analysis/call_index.h"
#include "analysis/job.h"
#include "analysis/page.h"
#include "analysis/path_sums.h"
#include "analysis/timeline/marks.h"

struct result {
    int references;
    uint64_t serial; /* no two results have the same */
    uint64_t stamp;  /* of all that it depends on */
    struct result *names, *source;

    struct profile *profiles[2]; /* the input, and the baseline or NULL */
    struct job *job;             /* beside a profile, only if that is an outline */
    struct naming *namings[2];
    uint8_t *colours;
    uint64_t kinds_stamp;
    struct timeline *timeline;
    struct marks *marks;
    struct call_index *call_index;
    uint32_t *text_ranks;
    struct call_paths *paths;
    struct path_sums *path_sums;

    struct page page;
    struct table *table; /* the page's, or a source's */
    uint32_t *order;     /* its own, or its source's */
    size_t count;
    size_t unsorted_count; /* rows that will follow those, once they are sorted too */
    size_t skipped_count;  /* rows before those, in a preview of a list's end */
    size_t sort;
    bool reverse;
    const char *caption;
    bool lacks_percentiles;
    unsigned revision; /* goes up when the table's rows change */
    struct percentiles *percentiles;
};

struct result *result_new(void);
struct result *result_keep(struct result *result); /* NULL is allowed */
void result_drop(struct result **slot);
/* The nearest result in the chain of sources that owns the table. */
struct result *result_table_owner(struct result *result);

static inline uint64_t stamp_with(uint64_t stamp, uint64_t part)
{
    return ((stamp << 29 | stamp >> 35) ^ (part + 1)) * 0x9E3779B97F4A7C15U;
}

static inline uint64_t serial_of(const struct result *result)
{
    return result ? result->serial : 0;
}
