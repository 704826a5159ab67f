/* Exact percentiles of the calls in each summed row. */
#pragma once

#include "analysis/totals.h"

struct percentiles {
    int64_t ns[3]; /* p50, p95 and p99, by nearest rank */
};

/* One for each summed row; free with mem_free. Unusable if it was cancelled. */
struct percentiles *percentiles_find(const struct totals *totals);
