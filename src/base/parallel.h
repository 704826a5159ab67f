/* A parallel loop. If threads cannot be started, the caller does all the work itself. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_WORKERS = 32 };

void parallel_set_workers(size_t count); /* 0: one for each usable core. Not while a loop runs */
void parallel_spare_a_core(bool spares); /* in the loops that this thread starts */
/* How many of the workers WANTED a loop started here may use: 1 inside another loop. */
size_t parallel_workers(size_t wanted);

/* Calls BODY once for each index below COUNT, handing them out in order, and returns when all are done.
 * The calling thread takes index 0. WORKER is below WORKERS and is never shared by two calls that run at once. */
typedef void parallel_body(void *context, size_t index, size_t worker);
void parallel_run(size_t workers, size_t count, parallel_body *body, void *context);

static inline void parallel_for(size_t count, parallel_body *body, void *context)
{
    parallel_run(MAX_WORKERS, count, body, context);
}

/* Starts a thread that leaves signals to the main one. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
