#include "base/progress.h"

#include <stdatomic.h>
#include <time.h>

static _Atomic uint64_t done_bytes, expected_bytes;
static atomic_bool cancelling;
static void (*advance_hook)(void);

void progress_begin(uint64_t total_bytes)
{
    done_bytes = 0;
    expected_bytes = total_bytes;
}

void progress_advance(uint64_t bytes)
{
    done_bytes += bytes;
    if (advance_hook)
        advance_hook();
}

struct progress progress_now(void)
{
    return (struct progress){ done_bytes, expected_bytes };
}

void progress_set_hook(void (*hook)(void))
{
    advance_hook = hook;
}

void cancel_set(bool cancelled)
{
    cancelling = cancelled;
}

bool cancel_requested(void)
{
    return atomic_load_explicit(&cancelling, memory_order_relaxed);
}

bool cancel_check(struct error *err)
{
    return !cancel_requested() || error_set(err, ERROR_CANCELLED, "cancelled");
}

int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
