/* Which step is slow? */
#pragma once

#include "analysis/job.h"
#include "analysis/page.h"

struct step_row {
    int64_t rank;
    struct step_summary step; /* its start is from the start of the profile */
    const char *note;
    const struct chart *bar;
};

extern const struct columns step_columns;

/* PROFILE need only have its recordings and steps. */
void steps_describe(const struct job *job, const struct profile *profile, const struct scope *scope, size_t resolution,
                    struct page *page);
