#include "draw/table.h"

#include "base/minmax.h"
#include "draw/chart.h"
#include "draw/glyphs.h"

void draw_table_header(struct canvas canvas, const struct table_view *view, const struct table_layout *layout)
{
    for (size_t i = 0; i < layout->shown.count; i++) {
        const struct column *column = &view->table->columns->list[layout->shown.list[i]];
        bool sorted = layout->shown.list[i] == view->sort,
             is_left = column->unit == UNIT_TEXT || unit_is_picture(column->unit);
        unsigned style = STYLE_BOLD | (sorted ? COLOUR_CYAN : 0);
        int x = layout->x[i] + (is_left ? 0 : layout->widths[i] - text_width(column->title) - sorted);
        x = canvas_fit_text(canvas, x, 0, layout->widths[i] - sorted, column->title, style, NULL);
        if (sorted)
            canvas_put(canvas, x, 0,
                       column_sorts_upwards(column) != view->reverse ? glyph(UP_TRIANGLE, '^')
                                                                     : glyph(DOWN_TRIANGLE, 'v'),
                       style);
    }
}

static void draw_picture(struct canvas cell, struct value value, unsigned style)
{
    if (value.type == VALUE_CHART)
        draw_small_chart(cell, value.chart);
    else if (value.type == VALUE_REAL && value.unit == UNIT_SIGNED_BAR)
        draw_signed_bar(cell, value.real);
    else if (value.type == VALUE_REAL)
        draw_bar(cell, value.real, style ? style : COLOUR_CYAN);
}

/* A row's cells, one after the other. */
struct cell_reader {
    const struct table *table;
    size_t row;
    const struct table_layout *layout;
    const char *name;
    /* Of the cell read last: */
    struct value value;
    const char *text; /* empty for a picture, and for an op that only repeats the name */
    int x;
    bool is_text, is_filtered;
    struct short_text room;
};

static inline void read_cell(struct cell_reader *cell, size_t i)
{
    const struct table_layout *layout = cell->layout;
    size_t column = layout->shown.list[i];
    const struct column *about = &cell->table->columns->list[column];
    bool is_op = same_text(about->key, "op");
    cell->value = table_get(cell->table, cell->row, column);
    cell->text = value_format(cell->value, &cell->room);
    if (column == layout->name_column)
        cell->name = cell->text;
    if (is_op && cell->text == cell->name)
        cell->text = "";
    cell->is_text = about->unit == UNIT_TEXT;
    cell->is_filtered = is_op || column == layout->name_column;
    cell->x = layout->x[i] + (cell->is_text ? 0 : layout->widths[i] - text_width(cell->text));
}

void draw_table_row(struct canvas canvas, const struct table *table, size_t row, const struct table_layout *layout,
                    const struct highlighter *highlighter)
{
    unsigned style = tone_style(table->tone ? table->tone(table, row) : TONE_NORMAL);
    struct cell_reader cell = { table, row, layout, .name = NULL };
    for (size_t i = 0; i < layout->shown.count; i++) {
        read_cell(&cell, i);
        if (unit_is_picture(cell.value.unit))
            draw_picture(canvas_part(canvas, layout->x[i], 0, layout->widths[i], 1), cell.value, style);
        else if (cell.is_text)
            canvas_fit_text(canvas, cell.x, 0, layout->widths[i], cell.text, style,
                            cell.is_filtered ? highlighter : NULL);
        else
            canvas_text(canvas, cell.x, 0, cell.text, style);
    }
}

void write_plain_table_row(struct buffer *out, const struct table *table, size_t row, const struct table_layout *layout)
{
    struct cell_reader cell = { table, row, layout, .name = NULL };
    size_t start = out->length;
    int x = 0;
    for (size_t i = 0; i < layout->shown.count; i++) {
        read_cell(&cell, i);
        if (!*cell.text)
            continue;
        size_t gap = (size_t)MAX(cell.x - x, 0);
        memset(buffer_reserve(out, gap), ' ', gap);
        out->length += gap;
        x += (int)gap + text_add_visible(out, cell.text);
    }
    buffer_end_line(out, start);
}
