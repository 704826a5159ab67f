#include "arrow/schema.h"

#include "base/minmax.h"

enum type_tag {
    TAG_NULL = 1,
    TAG_INT = 2,
    TAG_FLOAT = 3,
    TAG_BINARY = 4,
    TAG_UTF8 = 5,
    TAG_BOOL = 6,
    TAG_DATE = 8,
    TAG_TIME = 9,
    TAG_TIMESTAMP = 10,
    TAG_DURATION = 18,
    TAG_LARGE_BINARY = 19,
    TAG_LARGE_UTF8 = 20,
    TAG_BINARY_VIEW = 23,
    TAG_UTF8_VIEW = 24,
};

enum { SCHEMA_ENDIANNESS, SCHEMA_FIELDS, SCHEMA_NOTES };
enum { FIELD_NAME, FIELD_NULLABLE, FIELD_TAG, FIELD_TYPE, FIELD_DICTIONARY, FIELD_CHILDREN };
enum { PRECISION_DOUBLE = 2, UNIT_MILLISECOND = 1, MOST_FIELDS = 4096 };

static const char *unsupported_name(int64_t tag)
{
    static const char *const names[] = {
        [3] = "half float",
        [7] = "decimal",
        [11] = "interval",
        [12] = "list",
        [13] = "struct",
        [14] = "union",
        [15] = "fixed-size binary",
        [16] = "fixed-size list",
        [17] = "map",
        [21] = "large list",
        [22] = "run-end encoded",
        [25] = "list view",
        [26] = "large list view",
    };
    return tag >= 0 && (size_t)tag < COUNT_OF(names) && names[tag] ? names[tag] : "unknown";
}

static bool read_integer_type(struct flat_table type, size_t *width_bytes, bool *is_unsigned)
{
    int64_t bits = flat_scalar(type, 0, 4, 0);
    *width_bytes = (size_t)bits / 8;
    *is_unsigned = !flat_scalar(type, 1, 1, 0);
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static bool read_time_type(struct arrow_field *field, int64_t tag, struct flat_table type)
{
    static const int64_t unit_ns[] = { 1000000000, 1000000, 1000, 1 };
    int64_t unit = flat_scalar(type, 0, 2, tag == TAG_TIMESTAMP ? 0 : UNIT_MILLISECOND);
    bool in_days = tag == TAG_DATE && unit == 0;
    if (unit < 0 || (size_t)unit >= COUNT_OF(unit_ns))
        return false;
    field->width_bytes = in_days || (tag == TAG_TIME && unit <= UNIT_MILLISECOND) ? 4 : 8;
    field->tick_ns = unit_ns[unit] * (in_days ? 86400 : 1);
    return true;
}

static bool read_type(struct arrow_field *field, int64_t tag, struct flat_table type)
{
    switch (tag) {
    case TAG_NULL:
    case TAG_BOOL:
        field->type = tag == TAG_NULL ? ARROW_NULL : ARROW_BOOLEAN;
        return true;
    case TAG_INT:
        field->type = ARROW_INTEGER;
        return read_integer_type(type, &field->width_bytes, &field->is_unsigned);
    case TAG_DATE:
    case TAG_TIME:
    case TAG_TIMESTAMP:
    case TAG_DURATION:
        field->type = ARROW_INTEGER;
        return read_time_type(field, tag, type);
    case TAG_FLOAT:
        field->type = ARROW_REAL;
        field->width_bytes = flat_scalar(type, 0, 2, 0) == PRECISION_DOUBLE ? 8 : 4;
        return flat_scalar(type, 0, 2, 0) != 0;
    case TAG_BINARY:
    case TAG_UTF8:
    case TAG_LARGE_BINARY:
    case TAG_LARGE_UTF8:
        field->type = ARROW_TEXT;
        field->width_bytes = tag >= TAG_LARGE_BINARY ? 8 : 4;
        return true;
    case TAG_BINARY_VIEW:
    case TAG_UTF8_VIEW:
        field->type = ARROW_TEXT_VIEW;
        field->width_bytes = 16;
        return true;
    default:
        return false;
    }
}

static bool read_field(struct arrow_schema *schema, struct flat_table table, struct error *err)
{
    struct slice name = flat_string(table, FIELD_NAME);
    name.length = MIN(name.length, 1024);
    struct arrow_field field = { .name = arena_text(&schema->arena, name) };
    int64_t tag = flat_scalar(table, FIELD_TAG, 1, 0);
    bool known = read_type(&field, tag, flat_child(table, FIELD_TYPE));
    struct flat_table dictionary = flat_child(table, FIELD_DICTIONARY);
    if (dictionary.at) {
        struct flat_table index = flat_child(dictionary, 1);
        field.dictionary_id = flat_scalar(dictionary, 0, 8, 0);
        field.index_bytes = 4;
        known &= !index.at || read_integer_type(index, &field.index_bytes, &field.index_is_unsigned);
    }
    VEC_PUSH(schema->fields, field);
    return known || table.buffer->broken ||
           error_set(err, ERROR_FORMAT, "column %s has the Arrow type '%s', which is not supported", field.name,
                     unsupported_name(tag));
}

bool arrow_schema_read(struct arrow_schema *schema, struct flat_table table, struct error *err)
{
    if (flat_scalar(table, SCHEMA_ENDIANNESS, 2, 0))
        return error_set(err, ERROR_FORMAT, "big-endian Arrow files are not supported");
    struct flat_vector fields = flat_vector(table, SCHEMA_FIELDS, 4), notes = flat_vector(table, SCHEMA_NOTES, 4);
    if (fields.count > MOST_FIELDS)
        return error_set(err, ERROR_FORMAT, "it has more than the limit of %d columns", MOST_FIELDS);
    for (size_t i = 0; i < fields.count; i++)
        if (!read_field(schema, flat_item(fields, i), err))
            return false;
    size_t noted_bytes = 0;
    for (size_t i = 0; i < notes.count && !table.buffer->broken; i++) {
        struct slice key = flat_string(flat_item(notes, i), 0), text = flat_string(flat_item(notes, i), 1);
        noted_bytes += key.length + text.length; /* offsets could make many notes of one text */
        table.buffer->broken |= noted_bytes > table.buffer->bytes.length;
        text.bytes = arena_text(&schema->arena, text);
        VEC_PUSH(schema->notes, (struct arrow_note){ arena_text(&schema->arena, key), text });
    }
    return (table.at && !table.buffer->broken) || error_set(err, ERROR_FORMAT, "its Arrow schema is damaged");
}

static void write_integer_type(struct buffer *out, size_t from, size_t width_bytes, bool is_unsigned)
{
    struct flat_field type[] = { { .width = 4, .value = (int64_t)width_bytes * 8 },
                                 { .width = 1, .value = !is_unsigned } };
    flat_add_table(out, from, type, COUNT_OF(type));
}

static void write_field(const struct arrow_field *field, struct buffer *out, size_t from)
{
    static const enum type_tag tags[] = { TAG_NULL, TAG_INT, TAG_FLOAT, TAG_BOOL, TAG_UTF8, TAG_UTF8_VIEW };
    struct flat_field slots[] = {
        [FIELD_NAME] = { .width = FLAT_OFFSET },
        [FIELD_NULLABLE] = { .width = 1, .value = true },
        [FIELD_TAG] = { .width = 1, .value = tags[field->type] },
        [FIELD_TYPE] = { .width = FLAT_OFFSET },
        [FIELD_DICTIONARY] = { .width = field->index_bytes ? FLAT_OFFSET : 0 },
        [FIELD_CHILDREN] = { .width = FLAT_OFFSET },
    };
    flat_add_table(out, from, slots, COUNT_OF(slots));
    flat_add_string(out, slots[FIELD_NAME].at, slice_of(field->name));
    flat_add_offsets(out, slots[FIELD_CHILDREN].at, 0);
    struct flat_field precision = { .width = 2, .value = PRECISION_DOUBLE };
    if (field->type == ARROW_INTEGER)
        write_integer_type(out, slots[FIELD_TYPE].at, field->width_bytes, field->is_unsigned);
    else
        flat_add_table(out, slots[FIELD_TYPE].at, &precision, field->type == ARROW_REAL);
    if (field->index_bytes) {
        struct flat_field encoding[] = { { .width = 8, .value = field->dictionary_id }, { .width = FLAT_OFFSET } };
        flat_add_table(out, slots[FIELD_DICTIONARY].at, encoding, COUNT_OF(encoding));
        write_integer_type(out, encoding[1].at, field->index_bytes, field->index_is_unsigned);
    }
}

void arrow_schema_write(const struct arrow_schema *schema, struct buffer *out, size_t from)
{
    struct flat_field slots[] = { { .width = 2 },
                                  { .width = FLAT_OFFSET },
                                  { .width = schema->notes.count ? FLAT_OFFSET : 0 } };
    flat_add_table(out, from, slots, COUNT_OF(slots));
    size_t items = flat_add_offsets(out, slots[SCHEMA_FIELDS].at, schema->fields.count);
    for (size_t i = 0; i < schema->fields.count; i++)
        write_field(&schema->fields.items[i], out, items + 4 * i);
    items = schema->notes.count ? flat_add_offsets(out, slots[SCHEMA_NOTES].at, schema->notes.count) : 0;
    for (size_t i = 0; i < schema->notes.count; i++) {
        struct flat_field pair[] = { { .width = FLAT_OFFSET }, { .width = FLAT_OFFSET } };
        flat_add_table(out, items + 4 * i, pair, COUNT_OF(pair));
        flat_add_string(out, pair[0].at, slice_of(schema->notes.items[i].key));
        flat_add_string(out, pair[1].at, schema->notes.items[i].text);
    }
}

struct slice arrow_schema_note(const struct arrow_schema *schema, const char *key)
{
    VEC_EACH(note, schema->notes)
        if (same_text(note->key, key))
            return note->text;
    return slice_of("");
}

void arrow_schema_free(struct arrow_schema *schema)
{
    VEC_FREE(schema->fields);
    VEC_FREE(schema->notes);
    arena_free(&schema->arena);
}
