#include "arrow/writer.h"

#include "base/minmax.h"
#include "base/units.h"

typedef VEC(int64_t) word_list;

struct arrow_writer {
    FILE *file;
    const struct arrow_schema *schema;
    int64_t position;
    struct buffer metadata, body;
    word_list nodes, buffers;        /* of the batch so far, two words each */
    word_list dictionaries, batches; /* for the footer, three words each */
    bool overflowed;
};

static void emit(struct arrow_writer *writer, const void *bytes, size_t length)
{
    if (length)
        fwrite(bytes, 1, length, writer->file);
    writer->position += (int64_t)length;
}

/* Returns the FROM of its header. */
static size_t start_message(struct arrow_writer *writer, enum arrow_message type)
{
    struct flat_field message[] = { { .width = 2, .value = ARROW_V5 },
                                    { .width = 1, .value = type },
                                    { .width = FLAT_OFFSET },
                                    { .width = 8, .value = (int64_t)writer->body.length } };
    flat_add_table(&writer->metadata, flat_start(&writer->metadata), message, COUNT_OF(message));
    return message[2].at;
}

static void emit_message(struct arrow_writer *writer, word_list *blocks)
{
    flat_pad(&writer->metadata, 8);
    int32_t prefix[] = { ARROW_CONTINUES, (int32_t)writer->metadata.length };
    if (blocks) {
        VEC_PUSH(*blocks, writer->position);
        VEC_PUSH(*blocks, (int64_t)(sizeof prefix + writer->metadata.length));
        VEC_PUSH(*blocks, (int64_t)writer->body.length);
    }
    emit(writer, prefix, sizeof prefix);
    emit(writer, writer->metadata.bytes, writer->metadata.length);
    emit(writer, writer->body.bytes, writer->body.length);
    writer->body.length = writer->nodes.count = writer->buffers.count = 0;
}

struct arrow_writer *arrow_writer_new(FILE *file, const struct arrow_schema *schema)
{
    struct arrow_writer *writer = NEW(struct arrow_writer);
    writer->file = file;
    writer->schema = schema;
    emit(writer, ARROW_MAGIC "\0", 8);
    arrow_schema_write(schema, &writer->metadata, start_message(writer, MESSAGE_SCHEMA));
    emit_message(writer, NULL);
    return writer;
}

/* Everything in the body from FIRST on is one buffer. */
static void end_buffer(struct arrow_writer *writer, size_t first)
{
    VEC_PUSH(writer->buffers, (int64_t)first);
    VEC_PUSH(writer->buffers, (int64_t)(writer->body.length - first));
    flat_pad(&writer->body, 8);
}

static void *add_buffer(struct arrow_writer *writer, size_t length)
{
    size_t first = writer->body.length;
    buffer_reserve(&writer->body, length + 8);
    writer->body.length += length;
    end_buffer(writer, first);
    return writer->body.bytes + first;
}

/* A bit for each cell that is neither ABSENT nor UNSET. */
static void add_bits(struct arrow_writer *writer, const int64_t *cells, size_t count, int64_t unset)
{
    uint8_t *bits = add_buffer(writer, (count + 7) / 8);
    for (size_t first = 0; first < count; first += 8) {
        unsigned byte = 0;
        for (size_t i = 0; i < MIN(count - first, 8); i++)
            byte |= (unsigned)(cells[first + i] != ABSENT && cells[first + i] != unset) << i;
        bits[first / 8] = (uint8_t)byte;
    }
}

#define NARROW(type)                   \
    for (size_t i = 0; i < count; i++) \
    ((type *)values)[i] = (type)(cells[i] == ABSENT ? 0 : cells[i])

static void add_integers(struct arrow_writer *writer, const int64_t *cells, size_t count, size_t width_bytes)
{
    void *values = add_buffer(writer, count * width_bytes);
    if (width_bytes == 8)
        NARROW(int64_t);
    else if (width_bytes == 4)
        NARROW(int32_t);
    else if (width_bytes == 2)
        NARROW(int16_t);
    else
        NARROW(int8_t);
}

static void add_texts(struct arrow_writer *writer, const int64_t *cells, size_t count, arrow_text_of *text_of,
                      void *context)
{
    size_t offsets = writer->body.length;
    *(int32_t *)add_buffer(writer, (count + 1) * sizeof(int32_t)) = 0;
    size_t first = writer->body.length;
    for (size_t i = 0; i < count; i++) {
        struct slice text = cells[i] == ABSENT ? slice_of("") : text_of(context, cells[i]);
        buffer_add(&writer->body, text.bytes, text.length);
        ((int32_t *)(void *)(writer->body.bytes + offsets))[i + 1] = (int32_t)(writer->body.length - first);
    }
    writer->overflowed |= writer->body.length - first > INT32_MAX;
    end_buffer(writer, first);
}

static void add_column(struct arrow_writer *writer, const struct arrow_field *field, const int64_t *cells, size_t count,
                       arrow_text_of *text_of, void *context)
{
    int64_t nulls = 0;
    for (size_t i = 0; i < count; i++)
        nulls += cells[i] == ABSENT;
    VEC_PUSH(writer->nodes, (int64_t)count);
    VEC_PUSH(writer->nodes, nulls);
    add_bits(writer, cells, nulls ? count : 0, ABSENT);
    if (field->index_bytes || field->type == ARROW_INTEGER || field->type == ARROW_REAL)
        add_integers(writer, cells, count, field->index_bytes ? field->index_bytes : field->width_bytes);
    else if (field->type == ARROW_BOOLEAN)
        add_bits(writer, cells, count, 0);
    else
        add_texts(writer, cells, count, text_of, context);
}

void arrow_write_column(struct arrow_writer *writer, const int64_t *cells, size_t row_count, arrow_text_of *text_of,
                        void *context)
{
    add_column(writer, &writer->schema->fields.items[writer->nodes.count / 2], cells, row_count, text_of, context);
}

static void describe_batch(struct arrow_writer *writer, size_t from, size_t row_count)
{
    struct flat_field batch[] = { { .width = 8, .value = (int64_t)row_count },
                                  { .width = FLAT_OFFSET },
                                  { .width = FLAT_OFFSET } };
    flat_add_table(&writer->metadata, from, batch, COUNT_OF(batch));
    flat_add_structs(&writer->metadata, batch[1].at, writer->nodes.items, writer->nodes.count / 2, 2);
    flat_add_structs(&writer->metadata, batch[2].at, writer->buffers.items, writer->buffers.count / 2, 2);
}

void arrow_end_batch(struct arrow_writer *writer, size_t row_count)
{
    describe_batch(writer, start_message(writer, MESSAGE_BATCH), row_count);
    emit_message(writer, &writer->batches);
}

void arrow_write_dictionary(struct arrow_writer *writer, int64_t id, size_t count, arrow_text_of *text_of,
                            void *context)
{
    int64_t *ids = NEW_UNCLEARED(int64_t, count);
    for (size_t i = 0; i < count; i++)
        ids[i] = (int64_t)i;
    add_column(writer, &(struct arrow_field){ .type = ARROW_TEXT }, ids, count, text_of, context);
    mem_free(ids);
    struct flat_field dictionary[] = { { .width = 8, .value = id }, { .width = FLAT_OFFSET } };
    flat_add_table(&writer->metadata, start_message(writer, MESSAGE_DICTIONARY), dictionary, COUNT_OF(dictionary));
    describe_batch(writer, dictionary[1].at, count);
    emit_message(writer, &writer->dictionaries);
}

bool arrow_writer_finish(struct arrow_writer *writer, struct error *err)
{
    static const int32_t end_of_stream[] = { ARROW_CONTINUES, 0 };
    emit(writer, end_of_stream, sizeof end_of_stream);
    struct buffer *out = &writer->metadata;
    struct flat_field footer[] = {
        { .width = 2, .value = ARROW_V5 }, { .width = FLAT_OFFSET }, { .width = FLAT_OFFSET }, { .width = FLAT_OFFSET }
    };
    flat_add_table(out, flat_start(out), footer, COUNT_OF(footer));
    arrow_schema_write(writer->schema, out, footer[1].at);
    flat_add_structs(out, footer[2].at, writer->dictionaries.items, writer->dictionaries.count / 3, 3);
    flat_add_structs(out, footer[3].at, writer->batches.items, writer->batches.count / 3, 3);
    flat_add_integer(out, (int64_t)out->length, 4);
    buffer_add_text(out, ARROW_MAGIC);
    emit(writer, out->bytes, out->length);

    bool ok =
        !writer->overflowed || error_set(err, ERROR_IO, "a column has over 2 GiB of text in one batch; use --split");
    buffer_free(&writer->metadata);
    buffer_free(&writer->body);
    VEC_FREE(writer->nodes);
    VEC_FREE(writer->buffers);
    VEC_FREE(writer->dictionaries);
    VEC_FREE(writer->batches);
    mem_free(writer);
    return ok;
}
