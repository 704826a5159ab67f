#include "tui/worker.h"

#include "base/parallel.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* A thread is started for each task: that costs microseconds, and an idle explorer then has only one. */
struct worker {
    int done_fd;
    pthread_t thread;
    bool has_thread;
    struct task *task;
};

struct worker *worker_new(void)
{
    struct worker *worker = NEW(struct worker);
    worker->done_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return worker;
}

void worker_free(struct worker *worker)
{
    close(worker->done_fd);
    mem_free(worker);
}

int worker_done_fd(const struct worker *worker)
{
    return worker->done_fd;
}

static void *run_task(void *argument)
{
    struct worker *worker = argument;
    parallel_spare_a_core(worker->task->need.is_out_of_sight); /* or a key would wait for one */
    worker->task->succeeded = worker->task->need.run(worker->task, &worker->task->error);
    eventfd_write(worker->done_fd, 1);
    return NULL;
}

void worker_start(struct worker *worker, struct task *task)
{
    worker->task = task;
    worker->has_thread = worker->done_fd >= 0 && thread_start(&worker->thread, run_task, worker);
    if (!worker->has_thread)
        run_task(worker);
}

bool worker_collect(struct worker *worker, int timeout_ms)
{
    eventfd_t count;
    if (worker->has_thread && timeout_ms >= 0 &&
        poll(&(struct pollfd){ .fd = worker->done_fd, .events = POLLIN }, 1, timeout_ms) <= 0)
        return false;
    if (worker->has_thread)
        pthread_join(worker->thread, NULL);
    worker->has_thread = false;
    eventfd_read(worker->done_fd, &count);
    return true;
}
