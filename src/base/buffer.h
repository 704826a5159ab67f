/* Bytes that grow. All zeroes is empty. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

struct buffer {
    char *bytes;
    size_t length, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Room for EXTRA more bytes and a NUL; the length does not change. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->length + extra >= buffer->capacity)
        buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t length)
{
    if (length)
        memcpy(buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    *buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

static inline struct slice buffer_slice(const struct buffer *buffer)
{
    return (struct slice){ buffer->bytes, buffer->length };
}

void buffer_add_integer(struct buffer *buffer, int64_t value);
/* SCALED over SCALE, a power of ten, with all its decimals. */
void buffer_add_decimal(struct buffer *buffer, int64_t scaled, int64_t scale);
void buffer_printf(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *buffer_text(struct buffer *buffer); /* with a NUL; valid until the buffer changes */
void buffer_drop_front(struct buffer *buffer, size_t length);
/* Ends the line that starts at FIRST, without its trailing spaces. */
void buffer_end_line(struct buffer *buffer, size_t first);
void buffer_free(struct buffer *buffer);
