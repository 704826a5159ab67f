#include "output/data.h"

#include "output/rows.h"

#include <stdlib.h>

struct data_writer {
    const struct table_view *view;
    struct column_choice columns;
    struct csv_style style;
};

struct column_choice data_columns(const struct table_view *view)
{
    if (view->chosen && view->chosen->count)
        return *view->chosen;
    struct column_choice choice = { 0 };
    for (size_t i = 0; i < view->table->columns->count; i++) {
        const struct column *column = &view->table->columns->list[i];
        if (!unit_is_picture(column->unit) && !(column->flags & COLUMN_PEOPLE_ONLY))
            choice.list[choice.count++] = i;
    }
    return choice;
}

void add_exact_number(struct buffer *out, struct value value)
{
    bool is_measured = value.unit == UNIT_NUMBER || value.unit == UNIT_BYTES;
    int64_t scale = value.unit == UNIT_NS ? 1000 : 1000000;
    size_t first = out->length;
    if (value.type == VALUE_INTEGER) {
        buffer_add_integer(out, value.integer);
    } else if (!is_measured && fabs(value.real) * (double)scale < 0x1p53) {
        buffer_add_decimal(out, llround(value.real * (double)scale), scale);
    } else {
        buffer_printf(out, "%.15g", value.real);
        if (strtod(buffer_text(out) + first, NULL) == value.real)
            return;
        out->length = first;
        buffer_printf(out, "%.17g", value.real);
    }
}

static void format_csv_rows(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct data_writer *writer = context;
    for (size_t place = first; place < end; place++) {
        for (size_t i = 0; i < writer->columns.count; i++) {
            struct value value = table_get(writer->view->table, view_row(writer->view, place), writer->columns.list[i]);
            if (value.type == VALUE_TEXT)
                add_csv_text(out, value.text, writer->style);
            else if (value.type == VALUE_INTEGER || value.type == VALUE_REAL)
                add_exact_number(out, value);
            else if (writer->columns.count == 1) /* or the row would be a blank line */
                buffer_add_text(out, "\"\"");
            buffer_add_char(out, i + 1 < writer->columns.count ? writer->style.delimiter : '\n');
        }
    }
}

void write_csv(FILE *file, const struct table_view *view, struct csv_style style)
{
    struct data_writer writer = { view, data_columns(view), style };
    for (size_t i = 0; i < writer.columns.count; i++)
        fprintf(file, "%s%c", view->table->columns->list[writer.columns.list[i]].key,
                i + 1 < writer.columns.count ? style.delimiter : '\n');
    write_rows(file, view->count, !view->table->is_serial, format_csv_rows, &writer);
}

static void format_json_rows(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct data_writer *writer = context;
    for (size_t place = first; place < end; place++) {
        buffer_add_text(out, place ? ",\n{" : "\n{");
        for (size_t i = 0; i < writer->columns.count; i++) {
            struct value value = table_get(writer->view->table, view_row(writer->view, place), writer->columns.list[i]);
            buffer_add_text(out, i ? ",\"" : "\"");
            buffer_add_text(out, writer->view->table->columns->list[writer->columns.list[i]].key);
            buffer_add_text(out, "\":");
            if (value.type == VALUE_TEXT)
                add_json_text(out, value.text);
            else if (value.type == VALUE_INTEGER || value.type == VALUE_REAL)
                add_exact_number(out, value);
            else
                buffer_add_text(out, "null");
        }
        buffer_add_char(out, '}');
    }
}

void write_json(FILE *file, const struct table_view *view)
{
    struct data_writer writer = { .view = view, .columns = data_columns(view) };
    fputs("[", file);
    write_rows(file, view->count, !view->table->is_serial, format_json_rows, &writer);
    fputs(view->count ? "\n]\n" : "]\n", file);
}
