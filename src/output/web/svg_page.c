#include "output/web/svg_page.h"

#include "base/minmax.h"
#include "output/rows.h"
#include "output/web/svg.h"
#include "output/web/svg_timeline.h"

enum { MARGIN = 16, MOST_BARS = 20000, MOST_STACKS = 500, STACK_LEFT = 150, STACK_WIDTH = 700 };

static int add_stack_legend(struct buffer *out, const struct chart *chart, int y)
{
    for (size_t part = 0; part < chart->count; part++) {
        svg_box(out, STACK_LEFT + 110 * (double)part, y + 4, 10, 10, svg_stack_colour(part), NULL);
        svg_text(out, STACK_LEFT + 110 * (double)part + 14, y + 13, "start", chart->labels[part], SIZE_MAX);
    }
    return y + SVG_LINE + 4;
}

static void name_row(const struct table *table, size_t row, struct buffer *name)
{
    name->length = 0;
    for (size_t column = 0; column < table->columns->count; column++) {
        struct value value = table_get(table, row, column);
        if (value.unit == UNIT_ID && value.type == VALUE_INTEGER)
            buffer_printf(name, "%s%s %lld", name->length ? ", " : "", table->columns->list[column].key,
                          (long long)value.integer);
    }
}

static int add_stacks(struct buffer *out, const struct table_view *view)
{
    size_t column = columns_find(view->table->columns, slice_of("bar"));
    struct buffer name = { 0 };
    int y = 0;
    for (size_t place = 0; column != SIZE_MAX && place < MIN(view->count, MOST_STACKS); place++, y += SVG_LINE) {
        struct value value = table_get(view->table, view_row(view, place), column);
        if (value.type != VALUE_CHART)
            break;
        double sum = 0;
        for (size_t part = 0; part < value.chart->count; part++)
            sum += value.chart->values[part];
        y = place ? y : add_stack_legend(out, value.chart, y);
        name_row(view->table, view_row(view, place), &name);
        svg_text(out, STACK_LEFT - 8, y + 12, "end", buffer_text(&name), SIZE_MAX);
        svg_text(out, STACK_LEFT + 6 + STACK_WIDTH * sum / fmax(value.chart->y_max, 1), y + 12, "start",
                 format_ns(sum).text, SIZE_MAX);
        buffer_printf(out, "<g transform=\"translate(%d %d)\">", STACK_LEFT, y);
        svg_small_chart(out, value.chart, STACK_WIDTH, SVG_LINE - 2);
        buffer_add_text(out, "</g>");
    }
    if (y && view->count > MOST_STACKS)
        svg_text(out, STACK_LEFT, y += SVG_LINE, "start",
                 format_plural((int64_t)(view->count - MOST_STACKS), "more row").text, SIZE_MAX);
    buffer_free(&name);
    return y + 6;
}

static int add_line(struct buffer *out, const struct part *part)
{
    int y = part->kind == PART_TITLE ? SVG_LINE + 8 : 13;
    if (part->chart && part->chart->kind != CHART_STACK)
        return svg_chart(out, part->chart, SVG_WIDTH);
    buffer_printf(out, "<g font-weight=\"%s\">", part->tone == TONE_STRONG ? "bold" : "normal");
    if (part->label)
        svg_text(out, 0, y, "start", part->label, STACK_LEFT / SVG_CHARACTER);
    svg_text(out, part->label ? STACK_LEFT : 0, y, "start", part->text, SVG_WIDTH / SVG_CHARACTER);
    buffer_add_text(out, "</g>");
    return y + 9;
}

void write_svg(FILE *file, const struct page *page, const struct table_view *data)
{
    struct buffer body = { 0 };
    size_t bars_left = MOST_BARS;
    int y = MARGIN;
    VEC_EACH(part, page->parts) {
        buffer_printf(&body, "<g transform=\"translate(%d %d)\">", MARGIN, y);
        if (part->kind == PART_CHART)
            y += svg_chart(&body, part->chart, SVG_WIDTH);
        else if (part->kind == PART_TIMELINE)
            y += svg_timeline(&body, part->timeline, &bars_left);
        else if (part->kind == PART_TABLE)
            y += data && data->table == part->table ? add_stacks(&body, data) : 0;
        else
            y += add_line(&body, part);
        buffer_add_text(&body, "</g>\n");
    }
    int width = SVG_WIDTH + 2 * MARGIN, height = y + MARGIN;
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"sans-serif\" "
            "font-size=\"12\" fill=\"#1f2328\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            width, height, width, height);
    write_buffer(file, &body);
    fputs("</svg>\n", file);
    buffer_free(&body);
}
