#include "input/bytes/blocks.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/turn.h"

#include <stdatomic.h>

/* Committing is serial, and decoding is too, so more threads than these only wait. */
enum { MOST_FILE_READERS = 16, MOST_STREAM_READERS = 4 };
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

static ssize_t read_block(struct run *run, uint64_t number, struct block *block, struct error *err)
{
    if (run->source->is_direct)
        return source_read_at(run->source, block->offset, block->bytes, run->block_bytes, err);
    turn_wait(&run->reading, number);
    bool wanted = !run->stream_ended && !run->finished;
    ssize_t count = wanted ? source_read(run->source, block->bytes, run->block_bytes, err) : 0;
    run->stream_ended = count < (ssize_t)run->block_bytes;
    turn_pass(&run->reading);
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

        turn_wait(&run->committing, number);
        if (!run->finished) {
            bool ok = count >= 0 && cancel_check(&err) && mem_check_headroom(&err) &&
                      run->reader->commit(run->context, worker, &block, &err);
            if (!ok)
                run->failure = err;
            run->finished = !ok || block.last;
        }
        turn_pass(&run->committing);
    }
    mem_free(block.bytes);
}

/* For a small file, fresh pages cost more than passing turns does. */
static size_t usual_block_bytes(const struct source *source)
{
    enum { FEWEST_BLOCKS = 16, SMALLEST_BLOCK_BYTES = 64 << 10 };
    size_t share = (size_t)source->opened.st_size / FEWEST_BLOCKS;
    return source->is_direct ? CLAMP(share, SMALLEST_BLOCK_BYTES, DEFAULT_BLOCK_BYTES) : DEFAULT_BLOCK_BYTES;
}

bool blocks_read(struct source *source, size_t block_bytes, const struct block_reader *reader, void *context,
                 struct error *err)
{
    struct run run = {
        .source = source,
        .block_bytes = block_bytes ? block_bytes : usual_block_bytes(source),
        .reader = reader,
        .context = context,
        .reading = FIRST_TURN,
        .committing = FIRST_TURN,
    };
    size_t workers = MOST_STREAM_READERS;
    if (source->is_direct)
        workers = MIN((size_t)source->opened.st_size / run.block_bytes / 2 + 1, MOST_FILE_READERS);
    parallel_run(workers, workers, work, &run);
    if (run.failure.kind != ERROR_NONE)
        *err = run.failure;
    return run.failure.kind == ERROR_NONE;
}
