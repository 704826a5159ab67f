#include "base/parallel.h"

#include "base/minmax.h"

#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

struct loop {
    parallel_body *body;
    void *context;
    size_t count;
    atomic_size_t next_index, next_worker;
};

static size_t chosen_workers;
static _Thread_local bool inside_loop;

void parallel_set_workers(size_t count)
{
    chosen_workers = count;
}

size_t parallel_workers(void)
{
    if (inside_loop)
        return 1;
    cpu_set_t usable;
    size_t count = chosen_workers;
    if (!count)
        count = sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable) : MAX_WORKERS;
    return MIN(count, MAX_WORKERS);
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void *take_indexes(void *argument)
{
    struct loop *loop = argument;
    size_t worker = atomic_fetch_add(&loop->next_worker, 1);
    inside_loop = true;
    for (size_t index; (index = atomic_fetch_add(&loop->next_index, 1)) < loop->count;)
        loop->body(loop->context, index, worker);
    inside_loop = false;
    return NULL;
}

void parallel_run(size_t workers, size_t count, parallel_body *body, void *context)
{
    size_t usable = count > 1 ? parallel_workers() : 1;
    workers = MIN(MIN(workers, count), usable);
    if (workers <= 1) {
        for (size_t index = 0; index < count; index++)
            body(context, index, 0);
        return;
    }
    struct loop loop = { .body = body, .context = context, .count = count };
    pthread_t threads[MAX_WORKERS];
    size_t started = 0;
    while (started + 1 < workers && thread_start(&threads[started], take_indexes, &loop))
        started++;
    take_indexes(&loop);
    while (started)
        pthread_join(threads[--started], NULL);
}
