#include "output/rows.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"

enum { ROWS_PER_CHUNK = 1024, CHUNKS_PER_ROUND = 24 };

/* One round is written while the next is formatted. */
struct rounds {
    FILE *file;
    row_formatter *format;
    const void *context;
    size_t first, count, rows_per_chunk;
    struct buffer chunks[2][CHUNKS_PER_ROUND];
    int filling;
};

void write_buffer(FILE *file, struct buffer *buffer)
{
    if (buffer->length)
        fwrite(buffer->bytes, 1, buffer->length, file);
    buffer->length = 0;
}

static void take_part(void *context, size_t task, size_t worker)
{
    struct rounds *rounds = context;
    (void)worker;
    if (!task) { /* the calling thread writes, since it owns errno and gets SIGPIPE */
        for (size_t i = 0; i < CHUNKS_PER_ROUND; i++)
            write_buffer(rounds->file, &rounds->chunks[!rounds->filling][i]);
        return;
    }
    struct buffer chunk = rounds->chunks[rounds->filling][task - 1]; /* its neighbours would share a cache line */
    size_t first = rounds->first + (task - 1) * rounds->rows_per_chunk;
    rounds->format(rounds->context, first, MIN(first + rounds->rows_per_chunk, rounds->count), &chunk);
    rounds->chunks[rounds->filling][task - 1] = chunk;
}

static void write_rounds(struct rounds *rounds, bool in_parallel)
{
    for (size_t chunks = 1; chunks && !ferror(rounds->file) && !cancel_requested(); rounds->filling ^= 1) {
        size_t left = (rounds->count - rounds->first + rounds->rows_per_chunk - 1) / rounds->rows_per_chunk;
        chunks = MIN(left, in_parallel ? CHUNKS_PER_ROUND : 1);
        parallel_run(chunks, chunks + 1, take_part, rounds);
        rounds->first = MIN(rounds->first + chunks * rounds->rows_per_chunk, rounds->count);
    }
    for (size_t i = 0; i < CHUNKS_PER_ROUND; i++) {
        buffer_free(&rounds->chunks[0][i]);
        buffer_free(&rounds->chunks[1][i]);
    }
}

void write_rows(FILE *file, size_t count, bool in_parallel, row_formatter *format, const void *context)
{
    write_rounds(&(struct rounds){ file, format, context, .count = count, .rows_per_chunk = ROWS_PER_CHUNK },
                 in_parallel);
}

void write_chunks(FILE *file, size_t count, bool in_parallel, row_formatter *format, const void *context)
{
    write_rounds(&(struct rounds){ file, format, context, .count = count, .rows_per_chunk = 1 }, in_parallel);
}
