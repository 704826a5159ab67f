/* Memory that is freed all at once. All zeroes is empty. One thread at a time. */
#pragma once

#include "base/slice.h"

#include <stdarg.h>

struct arena {
    struct arena_block *newest;
    size_t used;
};

void *arena_alloc(struct arena *arena, size_t count, size_t size, size_t align); /* zeroed */
char *arena_text(struct arena *arena, struct slice text);                        /* a copy with a NUL */
char *arena_join(struct arena *arena, const char *first, const char *second);    /* with a space between */
char *arena_printf(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(struct arena *arena, const char *format, va_list args) __attribute__((format(printf, 2, 0)));
void arena_reset(struct arena *arena); /* ends every pointer given out, but keeps a block to use again */
void arena_free(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type), _Alignof(type)))
