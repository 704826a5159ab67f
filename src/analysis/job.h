/* Each recording reduced to the little that the steps, devices and ranks tables need, so that hundreds of ranks fit
 * where their spans would not. */
#pragma once

#include "analysis/activity.h"

#include <pthread.h>

struct step_summary {
    int64_t number, start_ns; /* from the start of its recording */
    struct activity activity; /* only the wall, if there is no device; the rest is ABSENT */
    int64_t input_ns, peak_bytes;
};

struct device_summary {
    const char *name;
    struct activity activity;
};

struct collective {
    uint32_t key; /* its name and process group, in the summary's strings */
    bool in_scope;
    int64_t start_ns; /* from the start of its recording */
    int64_t dur_ns;
};

struct recording_summary {
    VEC(struct step_summary) steps;
    VEC(struct device_summary) devices;
    VEC(struct collective) collectives; /* in start order */
    struct strings strings;
    int64_t host_comm_ns, peak_bytes; /* or ABSENT */
};

enum job_detail { JOB_DEVICES, JOB_STEPS, JOB_COLLECTIVES }; /* each includes those before it */

struct job {
    enum job_detail detail;
    struct idmap first_of_input;
    VEC(struct recording_summary) summaries;
    pthread_mutex_t lock;
};

void job_init(struct job *job, enum job_detail detail);
/* Adds every recording of the query's profile, which may be one file's or all of them. Any thread may call it. */
bool job_add(struct job *job, const struct query *query, struct error *err);
void job_free(struct job *job);
/* The summary of a recording of the whole profile, whose spans may be gone. */
const struct recording_summary *job_summary(const struct job *job, const struct profile *profile, size_t recording);
