/* Is the GPU computing, communicating or idle? */
#pragma once

#include "analysis/job.h"
#include "analysis/page.h"

struct device_row {
    int64_t rank;
    const char *name;
    struct activity activity;
    const struct chart *bar;
};

extern const struct columns device_columns;

/* PROFILE need only have its recordings. */
struct table *devices_table(const struct job *job, const struct profile *profile, const struct scope *scope);
