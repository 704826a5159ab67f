#include "arrow/batch.h"

#include "base/units.h"

#include <lz4frame.h>
#include <zstd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns are read and written as they lie in memory");

enum { BATCH_LENGTH, BATCH_NODES, BATCH_BUFFERS, BATCH_COMPRESSION, BATCH_VIEW_COUNTS };
enum { PAIR_BYTES = 16, CODEC_LZ4 = 0, CODEC_ZSTD = 1, NOT_COMPRESSED = -1, INLINE_VIEW_BYTES = 12 };

bool arrow_batch_open(struct arrow_batch *batch, const struct arrow_input *input, const struct arrow_envelope *envelope,
                      struct flat_table table, struct error *err)
{
    int64_t rows = flat_scalar(table, BATCH_LENGTH, 8, 0);
    *batch = (struct arrow_batch){
        .input = input,
        .envelope = envelope,
        .row_count = (size_t)rows,
        .nodes = flat_vector(table, BATCH_NODES, PAIR_BYTES),
        .buffers = flat_vector(table, BATCH_BUFFERS, PAIR_BYTES),
        .view_counts = flat_vector(table, BATCH_VIEW_COUNTS, 8),
        .compression = flat_child(table, BATCH_COMPRESSION),
    };
    if (table.buffer->broken || rows < 0 || rows > INT32_MAX)
        return arrow_damaged(err, "a record batch cannot be read");
    return batch->row_count <= mem_limit() / 32 ||
           error_set(err, ERROR_MEMORY, "a record batch needs more memory than --max-memory allows");
}

static bool inflate_lz4(struct slice packed, char *out, size_t size)
{
    LZ4F_dctx *context;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
        return false;
    size_t produced = size, left = LZ4F_decompress(context, out, &produced, packed.bytes, &packed.length, NULL);
    LZ4F_freeDecompressionContext(context);
    return left == 0 && produced == size;
}

static bool decompress(const struct arrow_batch *batch, struct slice packed, struct buffer *out, struct error *err)
{
    struct flat_buffer prefix = { packed, false };
    int64_t size = flat_read(&prefix, 0, 8), codec = flat_scalar(batch->compression, 0, 1, CODEC_LZ4);
    if (prefix.broken || size < NOT_COMPRESSED)
        return arrow_damaged(err, "a compressed buffer has no length");
    packed = (struct slice){ packed.bytes + 8, packed.length - 8 };
    out->length = 0;
    if (size == NOT_COMPRESSED || size == 0) {
        buffer_add(out, packed.bytes, size ? packed.length : 0);
        return true;
    }
    if (codec != CODEC_LZ4 && codec != CODEC_ZSTD)
        return error_set(err, ERROR_FORMAT, "only LZ4 and zstd compression are supported in Arrow files");
    if ((size_t)size > (mem_limit() - mem_in_use()) / 4)
        return error_set(err, ERROR_MEMORY, "a compressed buffer needs more memory than --max-memory allows");
    char *room = buffer_reserve(out, (size_t)size);
    out->length = (size_t)size;
    bool ok = codec == CODEC_LZ4 ? inflate_lz4(packed, room, out->length)
                                 : ZSTD_decompress(room, out->length, packed.bytes, packed.length) == out->length;
    return ok || arrow_damaged(err, "a buffer cannot be decompressed");
}

static bool read_buffer(struct arrow_batch *batch, struct arrow_scratch *scratch, struct buffer *out, size_t needed,
                        struct error *err)
{
    if (batch->next_buffer >= batch->buffers.count)
        return arrow_damaged(err, "a record batch has too few buffers");
    size_t at = batch->buffers.at + PAIR_BYTES * batch->next_buffer++;
    uint64_t offset = (uint64_t)flat_read(batch->buffers.buffer, at, 8);
    uint64_t length = (uint64_t)flat_read(batch->buffers.buffer, at + 8, 8);
    if (offset > batch->envelope->body_length || length > batch->envelope->body_length - offset)
        return arrow_damaged(err, "a buffer lies outside its record batch");
    bool packed = batch->compression.at && length;
    if (!arrow_read_range(batch->input, batch->envelope->body_offset + offset, length, packed ? &scratch->packed : out,
                          err) ||
        (packed && !decompress(batch, buffer_slice(&scratch->packed), out, err)))
        return false;
    return out->length >= needed || arrow_damaged(err, "a buffer is too short for its column");
}

/* How many buffers follow the validity and the values. */
static size_t text_buffer_count(struct arrow_batch *batch, const struct arrow_field *field)
{
    if (field->type != ARROW_TEXT_VIEW)
        return field->type == ARROW_TEXT;
    if (batch->next_view >= batch->view_counts.count)
        return 0;
    return (uint32_t)flat_read(batch->view_counts.buffer, batch->view_counts.at + 8 * batch->next_view++, 8);
}

void arrow_batch_skip(struct arrow_batch *batch, const struct arrow_field *field)
{
    batch->next_node++;
    batch->next_buffer += field->type == ARROW_NULL ? 0 : 2 + text_buffer_count(batch, field);
}

static bool bit_is_set(const struct buffer *bits, size_t index)
{
    return (uint8_t)bits->bytes[index / 8] >> index % 8 & 1;
}

#define WIDEN(type)                    \
    for (size_t i = 0; i < count; i++) \
    cells[i] = (int64_t)((const type *)(const void *)values->bytes)[i]

static void read_numbers(const struct arrow_field *field, const struct buffer *values, int64_t *cells, size_t count)
{
    if (field->type == ARROW_BOOLEAN) {
        for (size_t i = 0; i < count; i++)
            cells[i] = bit_is_set(values, i);
    } else if (field->width_bytes == 8) {
        WIDEN(int64_t);
    } else if (field->type == ARROW_REAL) {
        for (size_t i = 0; i < count; i++)
            memcpy(&cells[i], &(double){ ((const float *)(const void *)values->bytes)[i] }, sizeof *cells);
    } else {
        if (field->width_bytes == 4)
            WIDEN(uint32_t);
        else if (field->width_bytes == 2)
            WIDEN(uint16_t);
        else
            WIDEN(uint8_t);
        int64_t sign = field->is_unsigned ? 0 : INT64_C(1) << (8 * field->width_bytes - 1);
        for (size_t i = 0; i < count; i++)
            cells[i] = (cells[i] ^ sign) - sign;
    }
    for (size_t i = 0; field->type == ARROW_REAL && i < count; i++)
        cells[i] = cells[i] == ABSENT ? 0 : cells[i]; /* those are the bits of -0.0 */
}

static bool find_text(const struct arrow_field *field, const struct arrow_scratch *scratch, size_t text_buffers,
                      size_t row, struct slice *text)
{
    struct flat_buffer values = { buffer_slice(&scratch->values), false };
    size_t at = row * field->width_bytes, which = 0;
    uint64_t first, length;
    if (field->type == ARROW_TEXT) {
        first = (uint64_t)flat_read(&values, at, field->width_bytes);
        length = (uint64_t)flat_read(&values, at + field->width_bytes, field->width_bytes) - first;
    } else {
        length = (uint64_t)flat_read(&values, at, 4);
        if (length <= INLINE_VIEW_BYTES) {
            *text = (struct slice){ values.bytes.bytes + at + 4, length };
            return true;
        }
        which = (size_t)flat_read(&values, at + 8, 4);
        first = (uint64_t)flat_read(&values, at + 12, 4);
    }
    const struct buffer *bytes = which < text_buffers ? &scratch->texts.items[which] : NULL;
    if (values.broken || !bytes || first > bytes->length || length > bytes->length - first)
        return false;
    *text = length ? (struct slice){ bytes->bytes + first, length } : slice_of("");
    return true;
}

bool arrow_batch_read(struct arrow_batch *batch, const struct arrow_field *field, struct arrow_scratch *scratch,
                      arrow_intern *intern, void *context, struct buffer *cells, struct error *err)
{
    size_t count = batch->row_count, node = batch->nodes.at + PAIR_BYTES * batch->next_node,
           bit_bytes = (count + 7) / 8;
    if (batch->next_node++ >= batch->nodes.count || flat_read(batch->nodes.buffer, node, 8) != (int64_t)count)
        return arrow_damaged(err, "a column's length is not that of its record batch");
    bool has_nulls = flat_read(batch->nodes.buffer, node + 8, 8) != 0, is_null = field->type == ARROW_NULL;
    size_t text_buffers = text_buffer_count(batch, field);
    if (!is_null && (!read_buffer(batch, scratch, &scratch->validity, has_nulls ? bit_bytes : 0, err) ||
                     !read_buffer(batch, scratch, &scratch->values,
                                  field->type == ARROW_BOOLEAN ? bit_bytes : count * field->width_bytes, err)))
        return false;
    for (size_t i = 0; i < text_buffers; i++) {
        if (i == scratch->texts.count)
            VEC_PUSH(scratch->texts, (struct buffer){ 0 });
        if (!read_buffer(batch, scratch, &scratch->texts.items[i], 0, err))
            return false;
    }
    cells->length = 0;
    int64_t *out = (void *)buffer_reserve(cells, count * sizeof *out);
    if (!is_null && field->type < ARROW_TEXT)
        read_numbers(field, &scratch->values, out, count);
    for (size_t row = 0; (is_null || has_nulls || field->type >= ARROW_TEXT) && row < count; row++) {
        struct slice text;
        if (is_null || (has_nulls && !bit_is_set(&scratch->validity, row)))
            out[row] = ABSENT;
        else if (field->type >= ARROW_TEXT && !find_text(field, scratch, text_buffers, row, &text))
            return arrow_damaged(err, "a text lies outside its buffer");
        else if (field->type >= ARROW_TEXT)
            out[row] = intern(context, text);
    }
    return true;
}

void arrow_scratch_free(struct arrow_scratch *scratch)
{
    buffer_free(&scratch->packed);
    buffer_free(&scratch->validity);
    buffer_free(&scratch->values);
    VEC_EACH(text, scratch->texts)
        buffer_free(text);
    VEC_FREE(scratch->texts);
}
