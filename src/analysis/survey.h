/* Reads files one at a time, reducing each to a job's summary and letting it go, so that memory hardly grows with the
 * number of ranks. */
#pragma once

#include "analysis/job.h"
#include "input/load.h"

/* Returns a profile that may have only its recordings, steps and notices, or NULL on error. JOB must be new. */
struct profile *survey_files(const struct input_files *files, const struct load_options *options,
                             const struct rules *rules, const struct scope *scope, struct job *job, struct error *err);
