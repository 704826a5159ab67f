#include "output/rows.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"

enum { ROWS_PER_CHUNK = 1024, CHUNKS_PER_ROUND = 32 };

struct round {
    row_formatter *format;
    const void *context;
    size_t first, count, rows_per_chunk;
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
    size_t first = round->first + index * round->rows_per_chunk;
    (void)worker;
    round->format(round->context, first, MIN(first + round->rows_per_chunk, round->count), &chunk);
    round->chunks[index] = chunk;
}

static void write_rounds(FILE *file, struct round *round, bool in_parallel)
{
    while (round->first < round->count && !ferror(file) && !cancel_requested()) {
        size_t left = (round->count - round->first - 1) / round->rows_per_chunk + 1;
        size_t chunks = in_parallel ? MIN(left, CHUNKS_PER_ROUND) : 1;
        parallel_for(chunks, format_chunk, round);
        for (size_t i = 0; i < chunks; i++)
            write_buffer(file, &round->chunks[i]);
        round->first += chunks * round->rows_per_chunk;
    }
    for (size_t i = 0; i < CHUNKS_PER_ROUND; i++)
        buffer_free(&round->chunks[i]);
}

void write_rows(FILE *file, size_t count, bool in_parallel, row_formatter *format, const void *context)
{
    write_rounds(file, &(struct round){ format, context, .count = count, .rows_per_chunk = ROWS_PER_CHUNK },
                 in_parallel);
}

void write_chunks(FILE *file, size_t count, bool in_parallel, row_formatter *format, const void *context)
{
    write_rounds(file, &(struct round){ format, context, .count = count, .rows_per_chunk = 1 }, in_parallel);
}
