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
    buffer_add(buffer, "-", scaled < 0);
    scaled = scaled < 0 ? -scaled : scaled;
    buffer_add_integer(buffer, scaled / scale);
    size_t point = buffer->length;
    buffer_add_integer(buffer, scale + scaled % scale); /* its leading 1 keeps the zeroes, and becomes the point */
    buffer->bytes[point] = '.';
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
