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

size_t parallel_workers(size_t wanted)
{
    if (inside_loop || wanted <= 1)
        return 1;
    cpu_set_t usable;
    size_t count = chosen_workers;
    if (!count)
        count = sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable) : MAX_WORKERS;
    return MIN(MIN(count, wanted), MAX_WORKERS);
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

static void take_indexes(struct loop *loop, size_t index, size_t worker)
{
    inside_loop = true;
    for (; index < loop->count; index = atomic_fetch_add(&loop->next_index, 1))
        loop->body(loop->context, index, worker);
    inside_loop = false;
}

static void *help(void *argument)
{
    struct loop *loop = argument;
    take_indexes(loop, atomic_fetch_add(&loop->next_index, 1), atomic_fetch_add(&loop->next_worker, 1));
    return NULL;
}

void parallel_run(size_t workers, size_t count, parallel_body *body, void *context)
{
    workers = parallel_workers(MIN(workers, count));
    if (workers == 1) {
        for (size_t index = 0; index < count; index++)
            body(context, index, 0);
        return;
    }
    struct loop loop = { .body = body, .context = context, .count = count, .next_index = 1, .next_worker = 1 };
    pthread_t threads[MAX_WORKERS];
    size_t started = 0;
    while (started + 1 < workers && thread_start(&threads[started], help, &loop))
        started++;
    take_indexes(&loop, 0, 0);
    while (started)
        pthread_join(threads[--started], NULL);
}
