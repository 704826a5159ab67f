#include "base/arena.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <stdint.h>
#include <stdio.h>

enum { FIRST_BLOCK_BYTES = 2048, LARGEST_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    _Alignas(max_align_t) char bytes[];
};

void *arena_alloc(struct arena *arena, size_t count, size_t size, size_t align)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        bytes = SIZE_MAX / 2; /* which no allocator grants */
    size_t offset = (arena->used + align - 1) & ~(align - 1);
    if (!arena->newest || offset + bytes > arena->newest->size) {
        size_t usual = arena->newest ? MIN(arena->newest->size * 2, LARGEST_BLOCK_BYTES) : FIRST_BLOCK_BYTES;
        struct arena_block *block = mem_zeroed(1, sizeof *block + MAX(bytes, usual));
        block->older = arena->newest;
        block->size = MAX(bytes, usual);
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
