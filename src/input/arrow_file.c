#include "input/arrow_file.h"

#include "arrow/reader.h"
#include "base/minmax.h"
#include "base/units.h"
#include "input/json/values.h"
#include "input/rows/cell_values.h"
#include "input/rows/reader.h"
#include "input/saved_header.h"

#include <math.h>

struct arrow_file {
    struct source *source;
    struct buffer whole; /* unless the source can be read at any offset */
    struct arrow_input input;
    struct arrow_index index;
    struct profile *profile;
    const struct load_options *options;
    struct restorer *restorer;
    size_t saved_columns[SAVED_FIELD_COUNT]; /* places in the schema, or SIZE_MAX */
    int64_t unreadable_times, huge_integers;
};

static bool read_bytes(void *context, uint64_t offset, char *out, size_t length, struct error *err)
{
    struct arrow_file *file = context;
    if (!file->source->is_direct) {
        memcpy(out, file->whole.bytes + offset, length);
        return true;
    }
    ssize_t count = source_read_at(file->source, offset, out, length, err);
    return count == (ssize_t)length || (count >= 0 && arrow_damaged(err, "it shrank while it was read"));
}

static bool take_saved_rows(void *context, int64_t *const *columns, size_t row_count, struct error *err)
{
    enum { ROWS_AT_ONCE = 128 };
    struct arrow_file *file = context;
    int64_t rows[ROWS_AT_ONCE][SAVED_FIELD_COUNT];
    for (size_t row = 0; row < ROWS_AT_ONCE; row++)
        for (size_t field = 0; field < SAVED_FIELD_COUNT; field++)
            rows[row][field] = ABSENT;
    for (size_t first = 0; first < row_count; first += ROWS_AT_ONCE) {
        size_t count = MIN(row_count - first, ROWS_AT_ONCE);
        for (size_t field = 0; field < SAVED_FIELD_COUNT; field++) {
            const int64_t *cells = file->saved_columns[field] == SIZE_MAX ? NULL : columns[file->saved_columns[field]];
            for (size_t row = 0; cells && row < count; row++)
                rows[row][field] = cells[first + row];
        }
        for (size_t row = 0; row < count; row++)
            if (!restorer_add(file->restorer, rows[row], NO_ARGS, err))
                return false;
    }
    return true;
}

static bool read_saved(struct arrow_file *file, struct slice header, struct error *err)
{
#define X(name, column, width) column,
    static const char *const names[] = { SAVED_FIELDS(X) };
#undef X
    const struct arrow_schema *schema = &file->index.schema;
    bool *wanted = NEW_ARRAY(bool, schema->fields.count);
    for (size_t field = 0; field < SAVED_FIELD_COUNT; field++) {
        file->saved_columns[field] = SIZE_MAX;
        for (size_t i = 0; i < schema->fields.count; i++) {
            if (same_text(schema->fields.items[i].name, names[field]) &&
                schema->fields.items[i].type == ARROW_INTEGER) {
                file->saved_columns[field] = i;
                wanted[i] = true;
            }
        }
    }
    struct arrow_consumer consumer = { .wanted = wanted, .take = take_saved_rows, .context = file };
    file->restorer = restorer_new(file->profile, header, err);
    bool ok = file->restorer && arrow_read(&file->input, &file->index, &consumer, err) &&
              restorer_finish(file->restorer, err);
    restorer_free(file->restorer);
    mem_free(wanted);
    return ok;
}

static int64_t intern_text(void *context, struct slice text)
{
    /* DataVec keeps the logger's null as a word. */
    bool is_null = !text.length || slice_is(text, "null");
    return is_null ? ABSENT : strings_intern(&((struct arrow_file *)context)->profile->log->strings, text);
}

static int64_t time_in_ms(struct arrow_file *file, const struct arrow_field *field, int64_t cell)
{
    __int128 ms = field->tick_ns ? (__int128)cell * field->tick_ns / NS_PER_MS : cell;
    if (field->type >= ARROW_TEXT)
        ms = read_time_ms(strings_slice(&file->profile->log->strings, (uint32_t)cell), &cell) == READ_EXACTLY ? cell
                                                                                                              : -1;
    file->unreadable_times += ms < 0 || ms > TIME_LIMIT_NS / NS_PER_MS;
    return ms < 0 || ms > TIME_LIMIT_NS / NS_PER_MS ? ABSENT : (int64_t)ms;
}

static int64_t convert_cell(struct arrow_file *file, const struct arrow_field *field, const struct log_column *column,
                            int64_t cell)
{
    if (field->is_unsigned && cell < 0) {
        file->huge_integers += cell != ABSENT;
        return ABSENT;
    }
    if (cell != ABSENT && field->type == ARROW_REAL) {
        double real;
        memcpy(&real, &cell, sizeof real);
        if (column->type == LOG_REAL)
            return isfinite(real) ? packed_from_real(real) : ABSENT;
        cell = fabs(real) < 0x1p63 ? llround(real) : ABSENT; /* pandas makes floats of integers with gaps */
    }
    return cell != ABSENT && column->role == ROLE_TIME ? time_in_ms(file, field, cell) : cell;
}

static bool take_table_rows(void *context, int64_t *const *columns, size_t row_count, struct error *err)
{
    struct arrow_file *file = context;
    struct log *log = file->profile->log;
    for (size_t i = 0; i < log->columns.count; i++) {
        const struct arrow_field *field = &file->index.schema.fields.items[i];
        for (size_t row = 0;
             (field->type == ARROW_REAL || field->is_unsigned || log->columns.items[i].role == ROLE_TIME) &&
             row < row_count;
             row++)
            columns[i][row] = convert_cell(file, field, &log->columns.items[i], columns[i][row]);
        packed_add_all(&log->columns.items[i].values, columns[i], row_count);
    }
    log->row_count += row_count;
    file->profile->recordings.items[0].event_count += (int64_t)row_count;
    return rows_hand_over(file->profile, file->options, false, err);
}

static void add_column(struct log *log, const struct arrow_field *field)
{
    static const enum log_type types[] = { LOG_TEXT, LOG_INTEGER, LOG_REAL, LOG_BOOLEAN, LOG_TEXT, LOG_TEXT };
    enum log_type type = types[field->type];
    const struct known_column *known = known_column_named(slice_of(field->name));
    bool fits = known && !log_column_named(log, known->name) &&
                (field->type == ARROW_NULL || type == known->type || (type == LOG_REAL && known->type == LOG_INTEGER) ||
                 (type == LOG_TEXT && known->role == ROLE_TIME));
    if (fits)
        log_add_column(log, known->name, known->type, known->role);
    else
        log_add_column(log, field->name, type, ROLE_OTHER);
}

static bool read_table(struct arrow_file *file, struct error *err)
{
    struct log *log = file->profile->log = NEW(struct log);
    log->was_arrow = true;
    VEC_EACH(field, file->index.schema.fields)
        add_column(log, field);
    if (!log->columns.count)
        return error_set(err, ERROR_FORMAT, "the Arrow file has no columns");
    profile_set_producer(file->profile,
                         log_column_named(log, "eventTimeMs") ? MEMORY_LOG_PRODUCER : ARROW_TABLE_PRODUCER);
    struct arrow_consumer consumer = { .intern = intern_text, .take = take_table_rows, .context = file };
    bool ok = arrow_read(&file->input, &file->index, &consumer, err) &&
              rows_hand_over(file->profile, file->options, true, err);
    profile_add_damage(file->profile, "a time that cannot be read was left out", file->unreadable_times, ABSENT);
    profile_add_damage(file->profile, "an integer past the limit of 2^63 was left out", file->huge_integers, ABSENT);
    return ok;
}

bool arrow_file_read(struct source *source, const struct load_options *options, struct profile *profile,
                     struct error *err)
{
    struct arrow_file file = { .source = source, .profile = profile, .options = options };
    bool ok = source->is_direct || source_read_all(source, &file.whole, err);
    file.input = (struct arrow_input){ source->is_direct ? (uint64_t)source->opened.st_size : file.whole.length,
                                       read_bytes, &file };
    ok = ok && arrow_index_read(&file.index, &file.input, err);
    struct slice version = arrow_schema_note(&file.index.schema, SAVED_VERSION_KEY);
    struct slice header = arrow_schema_note(&file.index.schema, SAVED_HEADER_KEY);
    ok = ok && (!version.length || saved_check_version(json_scaled(version, 0), err)) &&
         (header.length ? read_saved(&file, header, err) : read_table(&file, err));
    arrow_index_free(&file.index);
    buffer_free(&file.whole);
    return ok;
}
