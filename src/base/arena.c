#include "base/arena.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <stdint.h>
#include <stdio.h>

enum { FIRST_BLOCK_BYTES = 2048, DOUBLED_UP_TO_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size, size_with_older;
    _Alignas(max_align_t) char bytes[];
};

/* A large arena grows by an eighth, so that it gets huge pages and leaves little unused. */
static size_t next_size(const struct arena_block *newest)
{
    return newest ? MAX(MIN(newest->size * 2, DOUBLED_UP_TO_BYTES), newest->size_with_older / 8) : FIRST_BLOCK_BYTES;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size, size_t align)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        bytes = SIZE_MAX / 2; /* which no allocator grants */
    size_t offset = (arena->used + align - 1) & ~(align - 1);
    if (!arena->newest || offset + bytes > arena->newest->size) {
        size_t room = MAX(bytes, next_size(arena->newest));
        struct arena_block *block = mem_zeroed(1, sizeof *block + room);
        block->older = arena->newest;
        block->size = room;
        block->size_with_older = room + (block->older ? block->older->size_with_older : 0);
        arena->newest = block;
        offset = 0;
    }
    arena->used = offset + bytes;
    return arena->newest->bytes + offset;
}

char *arena_text(struct arena *arena, struct slice text)
{
    char *copy = arena_alloc(arena, text.length + 1, 1, 1);
    if (text.length)
        memcpy(copy, text.bytes, text.length);
    return copy;
}

char *arena_join(struct arena *arena, const char *first, const char *second)
{
    char *text = arena_alloc(arena, strlen(first) + strlen(second) + 2, 1, 1);
    stpcpy(stpcpy(stpcpy(text, first), " "), second);
    return text;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size, 1, 1);
    vsnprintf(text, size, format, args);
    return text;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_reset(struct arena *arena)
{
    if (!arena->newest)
        return;
    arena_free(&(struct arena){ arena->newest->older, 0 });
    arena->newest->older = NULL;
    arena->newest->size_with_older = arena->newest->size;
    memset(arena->newest->bytes, 0, arena->used);
    arena->used = 0;
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        mem_free(arena->newest);
        arena->newest = older;
    }
    arena->used = 0;
}
