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
    cpu_set_t usable;
};

static size_t chosen_workers;
static _Thread_local bool inside_loop, spares_a_core;

void parallel_set_workers(size_t count)
{
    chosen_workers = count;
}

void parallel_spare_a_core(bool spares)
{
    spares_a_core = spares;
}

size_t parallel_workers(size_t wanted)
{
    if (inside_loop || wanted <= 1)
        return 1;
    cpu_set_t usable;
    size_t count = chosen_workers;
    if (!count) {
        count = sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable) : MAX_WORKERS;
        count -= spares_a_core && count > 1;
    }
    return MIN(MIN(count, wanted), MAX_WORKERS);
}

static bool start_with(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    return start_with(thread, NULL, run, argument);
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
    sched_setaffinity(0, sizeof loop->usable, &loop->usable);
    take_indexes(loop, atomic_fetch_add(&loop->next_index, 1), atomic_fetch_add(&loop->next_worker, 1));
    return NULL;
}

/* Linux may queue a new thread behind its maker for milliseconds while another core is idle, so it starts elsewhere. */
static size_t start_helpers(struct loop *loop, pthread_t *threads, size_t count)
{
    pthread_attr_t elsewhere;
    pthread_attr_init(&elsewhere);
    sched_getaffinity(0, sizeof loop->usable, &loop->usable);
    cpu_set_t others = loop->usable;
    CPU_CLR((size_t)sched_getcpu(), &others);
    if (CPU_COUNT(&others))
        pthread_attr_setaffinity_np(&elsewhere, sizeof others, &others);
    size_t started = 0;
    while (started < count && start_with(&threads[started], &elsewhere, help, loop))
        started++;
    pthread_attr_destroy(&elsewhere);
    return started;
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
    size_t started = start_helpers(&loop, threads, workers - 1);
    take_indexes(&loop, 0, 0);
    while (started)
        pthread_join(threads[--started], NULL);
}
