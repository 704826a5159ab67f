/* How far the one long job has got, and whether it should stop. Any thread may call these. */
#pragma once

#include "base/error.h"

#include <stdint.h>

struct progress {
    uint64_t done_bytes, total_bytes; /* total is 0 when unknown, as for a pipe */
};

void progress_begin(uint64_t total_bytes);
void progress_advance(uint64_t bytes);
struct progress progress_now(void);
/* The hook runs on whichever thread advances. Set it before any thread starts. */
void progress_set_hook(void (*hook)(void));

void cancel_set(bool cancelled);
bool cancel_requested(void);
/* False, with ERROR_CANCELLED, if the job should stop. */
bool cancel_check(struct error *err);

int64_t monotonic_ns(void);
