#include "arrow/index.h"

#include "base/minmax.h"

enum { MESSAGE_VERSION, MESSAGE_TYPE, MESSAGE_HEADER, MESSAGE_BODY_LENGTH };
enum { FOOTER_SCHEMA = 1, FOOTER_DICTIONARIES, FOOTER_BATCHES };
enum { BLOCK_BYTES = 24, TRAILER_BYTES = 4 + ARROW_MAGIC_BYTES, LEADER_BYTES = 8 };

static bool has_magic(const char *bytes)
{
    /* NOLINTNEXTLINE(*NonNullParamChecker): a failed read returns false from another file */
    return memcmp(bytes, ARROW_MAGIC, ARROW_MAGIC_BYTES) == 0;
}

bool arrow_recognise(struct slice head)
{
    return head.length >= LEADER_BYTES && (has_magic(head.bytes) || memcmp(head.bytes, "\xFF\xFF\xFF\xFF", 4) == 0);
}

bool arrow_damaged(struct error *err, const char *what)
{
    return error_set(err, ERROR_FORMAT, "the Arrow file is damaged or cut short: %s", what);
}

bool arrow_read_range(const struct arrow_input *input, uint64_t offset, uint64_t length, struct buffer *out,
                      struct error *err)
{
    if (offset > input->size || length > input->size - offset)
        return arrow_damaged(err, "an offset points outside it");
    out->length = 0;
    char *room = buffer_reserve(out, length);
    out->length = length;
    return !length || input->read(input->context, offset, room, length, err);
}

static bool read_integer(const struct arrow_input *input, uint64_t offset, struct buffer *storage, int64_t *value,
                         struct error *err)
{
    if (!arrow_read_range(input, offset, 4, storage, err))
        return false;
    *value = flat_read(&(struct flat_buffer){ buffer_slice(storage), false }, 0, 4);
    return true;
}

bool arrow_read_envelope(const struct arrow_input *input, uint64_t offset, struct buffer *storage,
                         struct arrow_envelope *envelope, struct error *err)
{
    int64_t length = 0;
    *envelope = (struct arrow_envelope){ 0 };
    if (!read_integer(input, offset, storage, &length, err) ||
        (length == ARROW_CONTINUES && !read_integer(input, offset += 4, storage, &length, err)))
        return false;
    envelope->body_offset = offset + 4 + (uint64_t)length;
    if (!length)
        return true;
    if (!arrow_read_range(input, offset + 4, (uint64_t)length, storage, err))
        return false;
    envelope->metadata.bytes = buffer_slice(storage);
    struct flat_table message = flat_root(&envelope->metadata);
    envelope->type = (enum arrow_message)flat_scalar(message, MESSAGE_TYPE, 1, 0);
    envelope->header = flat_child(message, MESSAGE_HEADER);
    envelope->body_length = (uint64_t)flat_scalar(message, MESSAGE_BODY_LENGTH, 8, 0);
    if (envelope->metadata.broken || !envelope->type || envelope->body_length > input->size - envelope->body_offset)
        return arrow_damaged(err, "a message cannot be read");
    return flat_scalar(message, MESSAGE_VERSION, 2, 0) >= ARROW_V4 ||
           error_set(err, ERROR_FORMAT, "Arrow metadata older than version 4 is not supported");
}

static bool same_fields(const struct arrow_schema *a, const struct arrow_schema *b)
{
    for (size_t i = 0; i < MIN(a->fields.count, b->fields.count); i++) {
        const struct arrow_field *first = &a->fields.items[i], *second = &b->fields.items[i];
        if (!same_text(first->name, second->name) || first->type != second->type ||
            first->width_bytes != second->width_bytes || first->index_bytes != second->index_bytes ||
            first->tick_ns != second->tick_ns || first->is_unsigned != second->is_unsigned ||
            first->dictionary_id != second->dictionary_id)
            return false;
    }
    return a->fields.count == b->fields.count;
}

static bool take_schema(struct arrow_index *index, struct flat_table table, bool is_first, struct error *err)
{
    if (is_first)
        return arrow_schema_read(&index->schema, table, err);
    struct arrow_schema other = { 0 };
    bool ok = arrow_schema_read(&other, table, err) &&
              (same_fields(&index->schema, &other) || arrow_damaged(err, "it joins files with different columns"));
    arrow_schema_free(&other);
    return ok;
}

/* Several streams may follow one another, as appending to a file leaves them. */
static bool index_stream(struct arrow_index *index, const struct arrow_input *input, struct buffer *storage,
                         struct error *err)
{
    struct arrow_envelope envelope;
    bool has_ended = false;
    for (uint64_t offset = 0; offset + (has_ended ? LEADER_BYTES : 0) < input->size;
         offset = envelope.body_offset + envelope.body_length) {
        if (!arrow_read_envelope(input, offset, storage, &envelope, err))
            return false;
        if (envelope.type != MESSAGE_SCHEMA && (!offset || (has_ended && envelope.type)))
            return arrow_damaged(err, "the schema is not its first message");
        if (envelope.type == MESSAGE_SCHEMA && !take_schema(index, envelope.header, !offset, err))
            return false;
        if (envelope.type && envelope.type != MESSAGE_SCHEMA)
            VEC_PUSH(index->messages, offset);
        has_ended = !envelope.type;
    }
    return true;
}

/* DataVec can write whole files end to end. A footer's offsets are from the start of its own file, which lies as far
 * before the footer as its messages and perhaps an end mark reach. */
static bool find_start(const struct arrow_input *input, uint64_t footer_offset, uint64_t reach, uint64_t *start,
                       struct error *err)
{
    struct buffer leader = { 0 };
    bool ok = true;
    *start = 0;
    for (uint64_t end_mark = 0; ok && !*start && end_mark <= 8 && reach && reach + end_mark < footer_offset;
         end_mark += 4) {
        ok = arrow_read_range(input, footer_offset - reach - end_mark, ARROW_MAGIC_BYTES, &leader, err);
        if (ok && has_magic(leader.bytes))
            *start = footer_offset - reach - end_mark;
    }
    buffer_free(&leader);
    return ok;
}

/* Adds the messages of the file that ends at *END, last first, and moves *END to its start. */
static bool index_file(struct arrow_index *index, const struct arrow_input *input, uint64_t *end,
                       struct buffer *storage, struct error *err)
{
    if (*end < LEADER_BYTES + TRAILER_BYTES ||
        !arrow_read_range(input, *end - TRAILER_BYTES, TRAILER_BYTES, storage, err) || !has_magic(storage->bytes + 4))
        return arrow_damaged(err, "it has no footer");
    uint64_t length = (uint32_t)flat_read(&(struct flat_buffer){ buffer_slice(storage), false }, 0, 4);
    uint64_t footer_offset = *end - TRAILER_BYTES - length, reach = 0;
    if (!arrow_read_range(input, footer_offset, length, storage, err))
        return false;
    struct flat_buffer footer = { buffer_slice(storage), false };
    if (!take_schema(index, flat_child(flat_root(&footer), FOOTER_SCHEMA), *end == input->size, err))
        return false;
    size_t first = index->messages.count;
    for (size_t slot = FOOTER_BATCHES; slot >= FOOTER_DICTIONARIES; slot--) {
        struct flat_vector blocks = flat_vector(flat_root(&footer), slot, BLOCK_BYTES);
        for (size_t at = blocks.at + blocks.count * BLOCK_BYTES; at > blocks.at;) {
            at -= BLOCK_BYTES;
            uint64_t offset = (uint64_t)flat_read(&footer, at, 8);
            uint64_t block_end =
                offset + (uint32_t)flat_read(&footer, at + 8, 4) + (uint64_t)flat_read(&footer, at + 16, 8);
            footer.broken |= offset > footer_offset || block_end > footer_offset;
            reach = MAX(reach, block_end);
            VEC_PUSH(index->messages, offset);
        }
    }
    if (footer.broken)
        return arrow_damaged(err, "its footer cannot be read");
    if (!find_start(input, footer_offset, reach, end, err))
        return false;
    for (size_t i = first; i < index->messages.count; i++)
        index->messages.items[i] += *end;
    return true;
}

bool arrow_index_read(struct arrow_index *index, const struct arrow_input *input, struct error *err)
{
    struct buffer storage = { 0 };
    bool ok = arrow_read_range(input, 0, LEADER_BYTES, &storage, err);
    if (ok && !has_magic(storage.bytes)) {
        ok = index_stream(index, input, &storage, err);
    } else {
        for (uint64_t end = input->size; ok && end;)
            ok = index_file(index, input, &end, &storage, err);
        for (size_t low = 0, high = index->messages.count; low + 1 < high; low++) {
            uint64_t offset = index->messages.items[low];
            index->messages.items[low] = index->messages.items[--high];
            index->messages.items[high] = offset;
        }
    }
    buffer_free(&storage);
    return ok;
}

void arrow_index_free(struct arrow_index *index)
{
    arrow_schema_free(&index->schema);
    VEC_FREE(index->messages);
}
