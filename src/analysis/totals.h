/* The one pass over the spans in scope that adds them up by row. */
#pragma once

#include "analysis/selection.h"

struct row_total {
    unsigned __int128 squares; /* of the calls' lengths; in integers, so that threads cannot change the result */
    int64_t count, calls_ns, min_ns, max_ns;
    int64_t self_ns, total_ns, device_ns;
    struct span_ref slowest;
    int64_t covered_until_ns; /* on the lane being read */
    uint32_t lane;            /* that lane, plus 1; 0 in a row with no spans */
};

/* A label's self time in one row. A pair may occur more than once. */
struct share {
    uint32_t row, label;
    int64_t self_ns;
};

struct totals {
    struct row_total *rows;
    VEC(struct share) shares;
    size_t track_count; /* that have spans in scope */
};

void totals_compute(struct totals *totals, const struct selection *selection);
void totals_free(struct totals *totals);
double totals_deviation(const struct row_total *row); /* the sample deviation; 0 for one call */
