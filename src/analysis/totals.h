/* The spans in scope, added up by row.
 *
 * Where names are all but unique, most rows have one span. Such a lone row keeps only that span, and is added up when
 * someone asks. Rows are numbered with the summed ones first, and a group with no spans has none. */
#pragma once

#include "analysis/selection.h"

struct row_total {
    unsigned __int128 squares; /* of the calls' lengths; in integers, so that threads cannot change the result */
    int64_t count, calls_ns, min_ns, max_ns;
    int64_t self_ns, total_ns, device_ns;
    struct span_ref slowest;
};

/* A label's self time in one row. A pair may occur more than once. */
struct share {
    uint32_t row, label;
    int64_t self_ns;
};

typedef VEC(struct share) share_list;

struct totals {
    const struct selection *selection;
    size_t row_count, summed_count;
    uint32_t *row_of_group; /* NO_ID for one with no spans */
    uint32_t *group_of_sum;
    struct row_total *sums;
    share_list shares; /* of the summed rows */
    struct span_ref *lone_spans;
    size_t track_count; /* that have spans in scope */
};

/* Unusable, but still to be freed, if it was cancelled. */
void totals_compute(struct totals *totals, const struct selection *selection);
void totals_free(struct totals *totals);
void totals_make_rows(struct totals *totals);       /* its first step */
void totals_drop_empty_rows(struct totals *totals); /* and its last */

/* The sample deviation; 0 for one call. */
double totals_deviation(int64_t count, int64_t sum, unsigned __int128 squares) __attribute__((const));

/* The row of the K-th span of a batch, or NO_ID. */
static inline uint32_t totals_row_of(const struct totals *totals, const struct span_batch *batch, uint32_t k)
{
    return batch->rows[k] == NO_ID ? NO_ID : totals->row_of_group[batch->rows[k]];
}

static inline struct span_ref totals_lone_span(const struct totals *totals, size_t row)
{
    return totals->lone_spans[row - totals->summed_count];
}

/* Always inlined, so that a caller pays only for the figures that it reads. */
static inline __attribute__((always_inline)) struct row_total totals_row(const struct totals *totals, size_t row)
{
    if (row < totals->summed_count)
        return totals->sums[row];
    struct span_ref span = totals_lone_span(totals, row);
    const struct lane *lane = profile_lane(totals->selection->profile, span);
    int64_t dur = lane->dur[span.index];
    return (struct row_total){ .count = 1,
                               .calls_ns = dur,
                               .min_ns = dur,
                               .max_ns = dur,
                               .total_ns = dur,
                               .self_ns = lane_self_column(lane)[span.index],
                               .device_ns = lane->device_ns ? lane->device_ns[span.index] : 0,
                               .slowest = span };
}

/* The row's number in the selection. */
static inline uint32_t totals_group(const struct totals *totals, size_t row)
{
    return row < totals->summed_count ? totals->group_of_sum[row]
                                      : selection_group_of(totals->selection, totals_lone_span(totals, row));
}

static inline size_t totals_share_count(const struct totals *totals)
{
    return totals->shares.count + totals->row_count - totals->summed_count;
}

static inline struct share totals_share(const struct totals *totals, size_t index)
{
    if (index < totals->shares.count)
        return totals->shares.items[index];
    size_t row = totals->summed_count + index - totals->shares.count;
    struct span_ref span = totals_lone_span(totals, row);
    const struct lane *lane = profile_lane(totals->selection->profile, span);
    return (struct share){ (uint32_t)row, lane->label[span.index], lane_self_column(lane)[span.index] };
}
