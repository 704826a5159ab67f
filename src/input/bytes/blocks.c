#include "input/bytes/blocks.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"

#include <sched.h>
#include <stdatomic.h>

/* Committing is serial, and decoding is too, so more threads than these only wait. */
enum { MOST_FILE_READERS = 16, MOST_STREAM_READERS = 4 };
/* A turn usually comes in microseconds, far sooner than a sleeping thread wakes. */
enum { SPIN_NS = 200000 };

struct turn {
    _Atomic uint64_t block;
    atomic_int sleepers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

struct run {
    struct source *source;
    size_t block_bytes;
    const struct block_reader *reader;
    void *context;
    _Atomic uint64_t next_block;
    struct turn reading, committing;
    bool stream_ended; /* belongs to whoever has the reading turn */
    atomic_bool finished;
    struct error failure;
};

static void wait_for_turn(struct turn *turn, uint64_t block)
{
    for (int64_t give_up = 0; turn->block != block;) {
        int64_t now = monotonic_ns();
        give_up = give_up ? give_up : now + SPIN_NS;
        if (now < give_up) {
            sched_yield(); /* the thread that has the turn may want this core */
            continue;
        }
        pthread_mutex_lock(&turn->lock);
        turn->sleepers++;
        while (turn->block != block)
            pthread_cond_wait(&turn->changed, &turn->lock);
        turn->sleepers--;
        pthread_mutex_unlock(&turn->lock);
    }
}

static void pass_turn(struct turn *turn)
{
    turn->block++;
    if (turn->sleepers) {
        pthread_mutex_lock(&turn->lock);
        pthread_cond_broadcast(&turn->changed);
        pthread_mutex_unlock(&turn->lock);
    }
}

static ssize_t read_block(struct run *run, uint64_t number, struct block *block, struct error *err)
{
    if (run->source->is_direct)
        return source_read_at(run->source, block->offset, block->bytes, run->block_bytes, err);
    wait_for_turn(&run->reading, number);
    bool wanted = !run->stream_ended && !run->finished;
    ssize_t count = wanted ? source_read(run->source, block->bytes, run->block_bytes, err) : 0;
    run->stream_ended = count < (ssize_t)run->block_bytes;
    pass_turn(&run->reading);
    return count;
}

static void work(void *context, size_t index, size_t worker)
{
    struct run *run = context;
    struct block block = { .bytes = NEW_UNCLEARED(char, run->block_bytes + BLOCK_PADDING) };
    (void)index;
    while (!run->finished) {
        struct error err;
        uint64_t number = run->next_block++;
        block.offset = number * run->block_bytes;
        ssize_t count = read_block(run, number, &block, &err);
        block.length = (size_t)MAX(count, 0);
        block.last = block.length < run->block_bytes;
        memset(block.bytes + block.length, 0, BLOCK_PADDING);
        run->reader->scan(run->context, worker, &block);

        wait_for_turn(&run->committing, number);
        if (!run->finished) {
            bool ok = count >= 0 && cancel_check(&err) && mem_check_headroom(&err) &&
                      run->reader->commit(run->context, worker, &block, &err);
            if (!ok)
                run->failure = err;
            run->finished = !ok || block.last;
        }
        pass_turn(&run->committing);
    }
    mem_free(block.bytes);
}

bool blocks_read(struct source *source, size_t block_bytes, const struct block_reader *reader, void *context,
                 struct error *err)
{
    struct run run = {
        .source = source,
        .block_bytes = block_bytes ? block_bytes : DEFAULT_BLOCK_BYTES,
        .reader = reader,
        .context = context,
        .reading = { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER },
        .committing = { .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER },
    };
    size_t workers = MOST_STREAM_READERS;
    if (source->is_direct)
        workers = MIN((size_t)source->opened.st_size / run.block_bytes / 2 + 1, MOST_FILE_READERS);
    parallel_run(workers, workers, work, &run);
    if (run.failure.kind != ERROR_NONE)
        *err = run.failure;
    return run.failure.kind == ERROR_NONE;
}
