/* Who keeps the others waiting? */
#pragma once

#include "analysis/job.h"
#include "analysis/page.h"

struct rank_row {
    int64_t rank, steps, step_ns, compute_ns, comm_ns, idle_ns, waited_ns, caused_ns, peak_bytes;
};

extern const struct columns rank_columns;

/* PROFILE need only have its recordings. *UNMATCHED gets the number of collectives in scope that have no figure.
 * Fails if a sum is too large. */
bool ranks_describe(const struct job *job, const struct profile *profile, const struct scope *scope, struct page *page,
                    int64_t *unmatched, struct error *err);
