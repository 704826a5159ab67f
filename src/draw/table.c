#include "draw/table.h"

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

void draw_table_row(struct canvas canvas, const struct table *table, size_t row, const struct table_layout *layout,
                    const struct highlighter *highlighter)
{
    unsigned style = tone_style(table->tone ? table->tone(table, row) : TONE_NORMAL);
    const char *name = NULL;
    for (size_t i = 0; i < layout->shown.count; i++) {
        size_t column = layout->shown.list[i];
        struct value value = table_get(table, row, column);
        struct short_text room;
        const char *text = value_format(value, &room);
        bool is_op = same_text(table->columns->list[column].key, "op");
        if (column == layout->name_column)
            name = text;
        if (unit_is_picture(value.unit))
            draw_picture(canvas_part(canvas, layout->x[i], 0, layout->widths[i], 1), value, style);
        else if (table->columns->list[column].unit != UNIT_TEXT)
            canvas_text(canvas, layout->x[i] + layout->widths[i] - text_width(text), 0, text, style);
        else if (!is_op || text != name)
            canvas_fit_text(canvas, layout->x[i], 0, layout->widths[i], text, style,
                            column == layout->name_column || is_op ? highlighter : NULL);
    }
}
