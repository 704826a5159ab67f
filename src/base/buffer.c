#include "base/buffer.h"

#include "base/digits.h"
#include "base/vector.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    buffer->bytes = vec_grow(buffer->bytes, &buffer->capacity, buffer->length + extra + 1, 1);
}

/* Exports write tens of millions of these, and printf would be most of their time. */
void buffer_add_integer(struct buffer *buffer, int64_t value)
{
    char *end = write_integer(buffer_reserve(buffer, INTEGER_ROOM), value);
    buffer->length = (size_t)(end - buffer->bytes);
}

void buffer_add_decimal(struct buffer *buffer, int64_t scaled, int64_t scale)
{
    char *end = buffer_reserve(buffer, 2 * (size_t)INTEGER_ROOM);
    *end = '-';
    uint64_t size = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    /* Most scales are 1000, and a known divisor is far quicker. */
    uint64_t whole = scale == 1000 ? size / 1000 : size / (uint64_t)scale;
    char *point = write_integer(end + (scaled < 0), (int64_t)whole);
    end = write_integer(point, scale + (int64_t)(size - whole * (uint64_t)scale)); /* its leading 1 keeps the zeroes */
    *point = '.';
    buffer->length = (size_t)(end - buffer->bytes);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = 128;;) {
        va_list args;
        va_start(args, format);
        size_t length = (size_t)vsnprintf(buffer_reserve(buffer, room), room + 1, format, args);
        va_end(args);
        if (length <= room) {
            buffer->length += length;
            return;
        }
        room = length;
    }
}

void buffer_end_line(struct buffer *buffer, size_t first)
{
    while (buffer->length > first && buffer->bytes[buffer->length - 1] == ' ')
        buffer->length--;
    buffer_add_char(buffer, '\n');
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 0) = '\0';
    return buffer->bytes;
}

void buffer_drop_front(struct buffer *buffer, size_t length)
{
    buffer->length -= length;
    if (length)
        memmove(buffer->bytes, buffer->bytes + length, buffer->length);
}

void buffer_free(struct buffer *buffer)
{
    mem_free(buffer->bytes);
    *buffer = (struct buffer){ 0 };
}
