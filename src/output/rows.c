#include "output/rows.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"

enum { ROWS_PER_CHUNK = 1024, CHUNKS_PER_ROUND = 32 };

struct round {
    row_formatter *format;
    const void *context;
    size_t first, count;
    struct buffer chunks[CHUNKS_PER_ROUND];
};

void write_buffer(FILE *file, struct buffer *buffer)
{
    if (buffer->length)
        fwrite(buffer->bytes, 1, buffer->length, file);
    buffer->length = 0;
}

static void format_chunk(void *context, size_t index, size_t worker)
{
    struct round *round = context;
    struct buffer chunk = round->chunks[index]; /* neighbours in the array would share a cache line */
    size_t first = round->first + index * ROWS_PER_CHUNK;
    (void)worker;
    round->format(round->context, first, MIN(first + ROWS_PER_CHUNK, round->count), &chunk);
    round->chunks[index] = chunk;
}

void write_rows(FILE *file, size_t count, bool in_parallel, row_formatter *format, const void *context)
{
    struct round round = { .format = format, .context = context, .count = count };
    while (round.first < count && !ferror(file) && !cancel_requested()) {
        size_t chunks = in_parallel ? MIN((count - round.first - 1) / ROWS_PER_CHUNK + 1, CHUNKS_PER_ROUND) : 1;
        parallel_for(chunks, format_chunk, &round);
        for (size_t i = 0; i < chunks; i++)
            write_buffer(file, &round.chunks[i]);
        round.first += chunks * ROWS_PER_CHUNK;
    }
    for (size_t i = 0; i < CHUNKS_PER_ROUND; i++)
        buffer_free(&round.chunks[i]);
}
