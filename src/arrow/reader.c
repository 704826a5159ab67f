#include "arrow/reader.h"

#include "base/progress.h"
#include "base/units.h"

enum { DICTIONARY_ID, DICTIONARY_DATA, DICTIONARY_IS_DELTA };

struct column {
    struct buffer cells;
    VEC(int64_t) dictionary;
};

struct reader {
    const struct arrow_input *input;
    const struct arrow_schema *schema;
    const struct arrow_consumer *consumer;
    struct arrow_scratch scratch;
    struct column *columns;
    int64_t **cells;
};

static bool is_wanted(const struct reader *reader, size_t field)
{
    return !reader->consumer->wanted || reader->consumer->wanted[field];
}

static bool read_column(struct reader *reader, struct arrow_batch *batch, size_t index, const struct arrow_field *field,
                        struct error *err)
{
    bool ok = arrow_batch_read(batch, field, &reader->scratch, reader->consumer->intern, reader->consumer->context,
                               &reader->columns[index].cells, err) &&
              mem_check_headroom(err);
    reader->cells[index] = (void *)reader->columns[index].cells.bytes;
    return ok;
}

static bool read_dictionary(struct reader *reader, const struct arrow_envelope *envelope, struct error *err)
{
    for (size_t i = 0; i < reader->schema->fields.count; i++) {
        const struct arrow_field *field = &reader->schema->fields.items[i];
        struct arrow_batch batch;
        if (!is_wanted(reader, i) || !field->index_bytes ||
            field->dictionary_id != flat_scalar(envelope->header, DICTIONARY_ID, 8, 0))
            continue;
        if (!arrow_batch_open(&batch, reader->input, envelope, flat_child(envelope->header, DICTIONARY_DATA), err) ||
            !read_column(reader, &batch, i, field, err))
            return false;
        if (!flat_scalar(envelope->header, DICTIONARY_IS_DELTA, 1, 0))
            reader->columns[i].dictionary.count = 0;
        for (size_t row = 0; row < batch.row_count; row++)
            VEC_PUSH(reader->columns[i].dictionary, reader->cells[i][row]);
    }
    return true;
}

static bool look_up(const struct column *column, int64_t *cells, size_t count, struct error *err)
{
    for (size_t row = 0; row < count; row++) {
        if (cells[row] != ABSENT && (uint64_t)cells[row] >= column->dictionary.count)
            return arrow_damaged(err, "an index lies outside its dictionary");
        cells[row] = cells[row] == ABSENT ? ABSENT : column->dictionary.items[cells[row]];
    }
    return true;
}

static bool read_batch(struct reader *reader, const struct arrow_envelope *envelope, struct error *err)
{
    struct arrow_batch batch;
    if (!arrow_batch_open(&batch, reader->input, envelope, envelope->header, err))
        return false;
    for (size_t i = 0; i < reader->schema->fields.count; i++) {
        struct arrow_field stored = reader->schema->fields.items[i];
        if (stored.index_bytes) {
            stored.type = ARROW_INTEGER;
            stored.width_bytes = stored.index_bytes;
            stored.is_unsigned = stored.index_is_unsigned;
        }
        if (!is_wanted(reader, i))
            arrow_batch_skip(&batch, &stored);
        else if (!read_column(reader, &batch, i, &stored, err) ||
                 (stored.index_bytes && !look_up(&reader->columns[i], reader->cells[i], batch.row_count, err)))
            return false;
    }
    return reader->consumer->take(reader->consumer->context, reader->cells, batch.row_count, err);
}

bool arrow_read(const struct arrow_input *input, const struct arrow_index *index, const struct arrow_consumer *consumer,
                struct error *err)
{
    size_t field_count = index->schema.fields.count;
    struct reader reader = { .input = input, .schema = &index->schema, .consumer = consumer };
    reader.columns = NEW_ARRAY(struct column, field_count);
    reader.cells = NEW_ARRAY(int64_t *, field_count);
    struct buffer storage = { 0 };
    bool ok = true;
    for (size_t i = 0; ok && i < index->messages.count; i++) {
        struct arrow_envelope envelope;
        ok = cancel_check(err) && arrow_read_envelope(input, index->messages.items[i], &storage, &envelope, err);
        if (ok && envelope.type == MESSAGE_DICTIONARY)
            ok = read_dictionary(&reader, &envelope, err);
        else if (ok)
            ok = envelope.type == MESSAGE_BATCH ? read_batch(&reader, &envelope, err)
                                                : arrow_damaged(err, "a message is not a record batch");
    }
    for (size_t i = 0; i < field_count; i++) {
        buffer_free(&reader.columns[i].cells);
        VEC_FREE(reader.columns[i].dictionary);
    }
    mem_free(reader.columns);
    mem_free(reader.cells);
    arrow_scratch_free(&reader.scratch);
    buffer_free(&storage);
    return ok;
}
