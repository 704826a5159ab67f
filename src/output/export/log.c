#include "output/export/log.h"

#include "arrow/writer.h"
#include "base/minmax.h"
#include "base/text.h"
#include "input/saved.h"
#include "output/data.h"
#include "output/rows.h"

enum { BATCH_ROWS = 32768 };

struct log_export {
    const struct log_export_request *request;
    struct output output;
    bool has_begun;
    struct arrow_schema schema;
    struct arrow_writer *writer; /* NULL between files */
    struct strings texts;        /* cleaned */
    struct pending {
        VEC(int64_t) cells;
    } * columns;
    size_t pending_rows, rows_in_file, file_count;
};

struct log_export *log_export_new(const struct log_export_request *request)
{
    struct log_export *export = NEW(struct log_export);
    export->request = request;
    return export;
}

static const char *cleaned(struct log_export *export, const char *text, struct buffer *scratch)
{
    scratch->length = 0;
    text_add_clean(scratch, text, KEEP_ESCAPABLE_CONTROLS);
    return strings_text(&export->texts, strings_intern(&export->texts, buffer_slice(scratch)));
}

static void write_csv_header(struct log_export *export)
{
    struct buffer line = { 0 };
    VEC_EACH(field, export->schema.fields) {
        add_csv_text(&line, field->name, export->request->style);
        buffer_add_char(&line, field == &VEC_LAST(export->schema.fields) ? '\n' : export->request->style.delimiter);
    }
    write_buffer(export->output.file, &line);
    buffer_free(&line);
}

/* PLACES gets the place in LOG of each column that is written. */
static bool match_columns(struct log_export *export, const struct log *log, size_t *places, struct error *err)
{
    static const enum arrow_type types[] = { ARROW_INTEGER, ARROW_REAL, ARROW_BOOLEAN, ARROW_TEXT };
    struct matcher *matcher = matcher_new();
    struct buffer scratch = { 0 };
    size_t count = 0;
    bool same = true;
    for (size_t i = 0; i < log->columns.count; i++) {
        const struct log_column *column = &log->columns.items[i];
        if (!pattern_keeps(export->request->filter, matcher, column->name))
            continue;
        /* DataVec's Long is Arrow's unsigned 64-bit type, holding the bits of a signed one. */
        struct arrow_field field = { cleaned(export, column->name, &scratch), types[column->type], 8,
                                     .is_unsigned = export->request->for_dl4j };
        if (!export->has_begun)
            VEC_PUSH(export->schema.fields, field);
        same &= count < export->schema.fields.count && export->schema.fields.items[count].name == field.name &&
                export->schema.fields.items[count].type == field.type;
        places[count++] = i;
    }
    buffer_free(&scratch);
    if (!matcher_finish(matcher, err))
        return false;
    if (!count)
        return error_set(err, ERROR_USAGE, "the filter keeps none of the log's columns");
    return (same && count == export->schema.fields.count) ||
           error_set(err, ERROR_USAGE,
                     "its columns differ from those of the logs before it; convert each layout by itself");
}

static bool begin(struct log_export *export, struct error *err)
{
    const struct log_export_request *request = export->request;
    export->has_begun = true;
    export->columns = NEW_ARRAY(struct pending, export->schema.fields.count);
    if (!request->for_dl4j)
        VEC_PUSH(export->schema.notes,
                 (struct arrow_note){ SAVED_VERSION_KEY,
                                      slice_of(arena_printf(&export->schema.arena, "%d", SAVED_VERSION)) });
    if (!(request->split_rows ? output_open_folder : output_open)(&export->output, request->path, err))
        return false;
    if (request->as_csv)
        write_csv_header(export);
    return true;
}

static struct slice text_of(void *context, int64_t id)
{
    return strings_slice(context, (uint32_t)id);
}

static void format_csv_rows(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct log_export *export = context;
    for (size_t row = first; row < end; row++) {
        for (size_t i = 0, count = export->schema.fields.count; i < count; i++) {
            int64_t cell = export->columns[i].cells.items[row];
            enum arrow_type type = cell == ABSENT ? ARROW_NULL : export->schema.fields.items[i].type;
            if (type == ARROW_TEXT)
                add_csv_text(out, strings_text(&export->texts, (uint32_t)cell), export->request->style);
            else if (type == ARROW_BOOLEAN)
                buffer_add_text(out, cell ? "true" : "false");
            else if (type == ARROW_REAL)
                add_exact_number(out, value_real(packed_to_real(cell), UNIT_NUMBER));
            else if (type == ARROW_INTEGER)
                buffer_add_integer(out, cell);
            else if (count == 1) /* or the row would be a blank line */
                buffer_add_text(out, "\"\"");
            buffer_add_char(out, i + 1 < count ? export->request->style.delimiter : '\n');
        }
    }
}

static bool write_batch(struct log_export *export, struct error *err)
{
    char name[64];
    snprintf(name, sizeof name, "event-log-%zu.csv.arrow", export->file_count + 1);
    if (!export->writer && export->request->split_rows && !output_next_file(&export->output, name, err))
        return false;
    if (!export->writer) {
        export->writer = arrow_writer_new(export->output.file, &export->schema);
        export->file_count++;
    }
    for (size_t i = 0; i < export->schema.fields.count; i++) {
        for (size_t row = 0; export->schema.fields.items[i].type == ARROW_REAL && row < export->pending_rows; row++) {
            int64_t *cell = &export->columns[i].cells.items[row];
            if (*cell != ABSENT)
                memcpy(cell, &(double){ packed_to_real(*cell) }, sizeof *cell);
        }
        arrow_write_column(export->writer, export->columns[i].cells.items, export->pending_rows, text_of,
                           &export->texts);
    }
    arrow_end_batch(export->writer, export->pending_rows);
    return true;
}

static bool end_file(struct log_export *export, struct error *err)
{
    struct arrow_writer *writer = export->writer;
    export->writer = NULL;
    export->rows_in_file = 0;
    return !writer || arrow_writer_finish(writer, err);
}

static bool flush(struct log_export *export, struct error *err)
{
    if (export->request->as_csv)
        write_rows(export->output.file, export->pending_rows, true, format_csv_rows, export);
    else if (!write_batch(export, err))
        return false;
    export->rows_in_file += export->pending_rows;
    export->pending_rows = 0;
    for (size_t i = 0; i < export->schema.fields.count; i++)
        export->columns[i].cells.count = 0;
    return export->rows_in_file != export->request->split_rows || end_file(export, err);
}

/* DataVec reads only the first batch of a file, so for it a file is one batch. */
static size_t room_in_batch(const struct log_export *export)
{
    size_t batch_rows = export->request->for_dl4j && !export->request->as_csv ? SIZE_MAX : BATCH_ROWS;
    return MIN(batch_rows,
               export->request->split_rows ? export->request->split_rows - export->rows_in_file : SIZE_MAX) -
           export->pending_rows;
}

static size_t take_cells(struct pending *pending, const struct log_column *column, size_t first, size_t count,
                         const uint8_t *rows_kept, const int64_t *text_ids)
{
    VEC_RESERVE(pending->cells, pending->cells.count + count);
    int64_t *cells = pending->cells.items + pending->cells.count;
    size_t kept = 0;
    packed_read(&column->values, first, count, cells);
    for (size_t i = 0; i < count; i++) {
        cells[kept] = column->type != LOG_TEXT ? cells[i] : text_ids[cells[i] == ABSENT ? 0 : cells[i]];
        kept += !rows_kept || rows_kept[first + i];
    }
    pending->cells.count += kept;
    return kept;
}

bool log_export_add(struct log_export *export, const struct log *log, const uint8_t *rows_kept, struct error *err)
{
    size_t *places = NEW_ARRAY(size_t, log->columns.count);
    int64_t *text_ids = NEW_ARRAY(int64_t, strings_count(&log->strings));
    struct buffer scratch = { 0 };
    bool ok = match_columns(export, log, places, err) && (export->has_begun || begin(export, err));
    text_ids[0] = export->request->for_dl4j ? strings_add(&export->texts, "null") : ABSENT;
    for (uint32_t id = 1; id < strings_count(&log->strings); id++)
        text_ids[id] = strings_add(&export->texts, cleaned(export, strings_text(&log->strings, id), &scratch));
    for (size_t first = 0, count; ok && first < log->row_count; first += count) {
        size_t kept = 0;
        count = MIN(log->row_count - first, room_in_batch(export));
        for (size_t i = 0; i < export->schema.fields.count; i++)
            kept = take_cells(&export->columns[i], &log->columns.items[places[i]], first, count, rows_kept, text_ids);
        export->pending_rows += kept;
        ok = room_in_batch(export) || flush(export, err);
    }
    buffer_free(&scratch);
    mem_free(text_ids);
    mem_free(places);
    return ok;
}

bool log_export_finish(struct log_export *export, bool keep, struct error *err)
{
    struct error unreported;
    keep = keep && (!(export->pending_rows || !export->file_count) || flush(export, err));
    keep = end_file(export, keep ? err : &unreported) && keep;
    keep = output_close(&export->output, keep, err);
    for (size_t i = 0; export->columns && i < export->schema.fields.count; i++)
        VEC_FREE(export->columns[i].cells);
    mem_free(export->columns);
    arrow_schema_free(&export->schema);
    strings_free(&export->texts);
    mem_free(export);
    return keep;
}
