#include "arrow/flatbuffer.h"

static bool in_bounds(struct flat_buffer *buffer, size_t at, size_t length)
{
    bool inside = at <= buffer->bytes.length && length <= buffer->bytes.length - at;
    buffer->broken |= !inside;
    return inside;
}

int64_t flat_read(struct flat_buffer *buffer, size_t at, size_t width)
{
    if (!width || !in_bounds(buffer, at, width))
        return 0;
    uint64_t value = buffer->bytes.bytes[at + width - 1] & 0x80 ? UINT64_MAX : 0;
    while (width--)
        value = value << 8 | (uint8_t)buffer->bytes.bytes[at + width];
    return (int64_t)value;
}

static size_t follow(struct flat_buffer *buffer, size_t at)
{
    return at + (uint32_t)flat_read(buffer, at, 4);
}

struct flat_table flat_root(struct flat_buffer *buffer)
{
    return (struct flat_table){ buffer, follow(buffer, 0) };
}

/* 0 if the field is absent. */
static size_t field_place(struct flat_table table, size_t slot)
{
    if (!table.at)
        return 0;
    size_t slots = table.at - (size_t)flat_read(table.buffer, table.at, 4), entry = 4 + 2 * slot;
    if (entry + 2 > (uint16_t)flat_read(table.buffer, slots, 2))
        return 0;
    size_t offset = (uint16_t)flat_read(table.buffer, slots + entry, 2);
    return offset ? table.at + offset : 0;
}

int64_t flat_scalar(struct flat_table table, size_t slot, size_t width, int64_t otherwise)
{
    size_t at = field_place(table, slot);
    return at ? flat_read(table.buffer, at, width) : otherwise;
}

struct flat_table flat_child(struct flat_table table, size_t slot)
{
    size_t at = field_place(table, slot);
    return (struct flat_table){ table.buffer, at ? follow(table.buffer, at) : 0 };
}

struct flat_vector flat_vector(struct flat_table table, size_t slot, size_t item_bytes)
{
    size_t at = flat_child(table, slot).at;
    size_t count = at ? (uint32_t)flat_read(table.buffer, at, 4) : 0;
    if (!count || !in_bounds(table.buffer, at + 4, count * item_bytes))
        return (struct flat_vector){ table.buffer, 0, 0 };
    return (struct flat_vector){ table.buffer, at + 4, count };
}

struct flat_table flat_item(struct flat_vector tables, size_t index)
{
    return (struct flat_table){ tables.buffer, follow(tables.buffer, tables.at + 4 * index) };
}

struct slice flat_string(struct flat_table table, size_t slot)
{
    struct flat_vector bytes = flat_vector(table, slot, 1);
    return (struct slice){ table.buffer->bytes.bytes + bytes.at, bytes.count };
}

static void put_integer(char *out, int64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++)
        out[i] = (char)((uint64_t)value >> 8 * i);
}

void flat_add_integer(struct buffer *out, int64_t value, size_t width)
{
    put_integer(buffer_reserve(out, width), value, width);
    out->length += width;
}

void flat_pad(struct buffer *out, size_t alignment)
{
    while (out->length % alignment)
        buffer_add_char(out, '\0');
}

size_t flat_start(struct buffer *out)
{
    out->length = 0;
    flat_add_integer(out, 0, 4);
    return 0;
}

static void point_here(struct buffer *out, size_t from)
{
    put_integer(out->bytes + from, (int64_t)(out->length - from), 4);
}

/* Every field gets eight bytes, which aligns them all. */
void flat_add_table(struct buffer *out, size_t from, struct flat_field *fields, size_t count)
{
    flat_pad(out, 2);
    size_t slots = out->length;
    flat_add_integer(out, (int64_t)(4 + 2 * count), 2);
    flat_add_integer(out, (int64_t)(8 + 8 * count), 2);
    for (size_t i = 0; i < count; i++)
        flat_add_integer(out, fields[i].width ? (int64_t)(8 + 8 * i) : 0, 2);
    flat_pad(out, 8);
    point_here(out, from);
    flat_add_integer(out, (int64_t)(out->length - slots), 8);
    for (size_t i = 0; i < count; i++) {
        fields[i].at = out->length;
        flat_add_integer(out, fields[i].value, 8);
    }
}

static void start_vector(struct buffer *out, size_t from, size_t count)
{
    flat_pad(out, 8);
    flat_add_integer(out, 0, 4); /* so that the items, after the count, are aligned */
    point_here(out, from);
    flat_add_integer(out, (int64_t)count, 4);
}

void flat_add_string(struct buffer *out, size_t from, struct slice text)
{
    start_vector(out, from, text.length);
    buffer_add(out, text.bytes, text.length);
    buffer_add_char(out, '\0');
}

void flat_add_structs(struct buffer *out, size_t from, const int64_t *words, size_t count, size_t words_each)
{
    start_vector(out, from, count);
    for (size_t i = 0; i < count * words_each; i++)
        flat_add_integer(out, words[i], 8);
}

size_t flat_add_offsets(struct buffer *out, size_t from, size_t count)
{
    start_vector(out, from, count);
    size_t first = out->length;
    for (size_t i = 0; i < count; i++)
        flat_add_integer(out, 0, 4);
    return first;
}
