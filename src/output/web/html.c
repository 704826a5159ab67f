#include "output/web/html.h"

#include "base/minmax.h"
#include "draw/page.h"
#include "output/data.h"
#include "output/rows.h"
#include "output/web/html_style.h"
#include "output/web/svg.h"
#include "output/web/svg_timeline.h"

enum {
    LONGEST_NAME = 300,
    LONGEST_LINE = 600,
    MOST_BARS = 4000,
    CELL_CHART_WIDTH = 150,
    CELL_BAR_WIDTH = 80,
    CELL_HEIGHT = 16
};

static const char *const tone_classes[] = { "", "dim", "strong", "warning", "bad", "good" };

static void open_small_svg(struct buffer *out, int width)
{
    buffer_printf(out, "<svg width=\"%d\" height=\"%d\" style=\"max-width:none\">", width, CELL_HEIGHT);
}

static void add_picture(struct buffer *out, struct value value)
{
    open_small_svg(out, value.type == VALUE_CHART ? CELL_CHART_WIDTH : CELL_BAR_WIDTH);
    if (value.type == VALUE_CHART) {
        svg_small_chart(out, value.chart, CELL_CHART_WIDTH, CELL_HEIGHT);
    } else if (value.unit == UNIT_BAR) {
        svg_box(out, 0, 3, CELL_BAR_WIDTH * value.real, CELL_HEIGHT - 6, svg_colour(0), NULL);
    } else {
        double half = CELL_BAR_WIDTH / 2.0;
        svg_grid_line(out, half, 0, 0, CELL_HEIGHT);
        svg_box(out, half + half * fmin(value.real, 0), 3, half * fabs(value.real), CELL_HEIGHT - 6,
                value.real > 0 ? "#d9534f" : "#6cb36a", NULL);
    }
    buffer_add_text(out, "</svg>");
}

static void add_cell(struct buffer *out, const struct column *column, struct value value)
{
    enum { SURELY_WHOLE = 40 };
    struct short_text room;
    const char *text = value_format(value, &room);
    buffer_add_text(out, column->unit == UNIT_TEXT ? "<td class=\"text\"" : "<td");
    if (value.type == VALUE_INTEGER || value.type == VALUE_REAL) {
        buffer_add_text(out, " data-v=\"");
        add_exact_number(out, value);
        buffer_add_char(out, '"');
    } else if (strlen(text) > SURELY_WHOLE) {
        buffer_add_text(out, " title=\"");
        add_markup_text(out, text, LONGEST_NAME);
        buffer_add_char(out, '"');
    }
    buffer_add_char(out, '>');
    if (unit_is_picture(value.unit) && value.type != VALUE_ABSENT)
        add_picture(out, value);
    add_markup_text(out, text, LONGEST_NAME / 3);
    buffer_add_text(out, "</td>");
}

static void add_header(struct buffer *out, const struct table_view *view, const struct column_choice *shown)
{
    buffer_add_text(out, "<thead><tr>");
    for (size_t i = 0; i < shown->count; i++) {
        const struct column *column = &view->table->columns->list[shown->list[i]];
        buffer_printf(out, "<th%s%s title=\"", column->unit == UNIT_TEXT ? " class=\"text\"" : "",
                      shown->list[i] != view->sort   ? ""
                      : column_sorts_upwards(column) ? " aria-sort=\"ascending\""
                                                     : " aria-sort=\"descending\"");
        add_markup_text(out, column->help, SIZE_MAX);
        buffer_printf(out, "\">%s</th>", column->title);
    }
    buffer_add_text(out, "</tr></thead>");
}

static void add_paragraph(struct buffer *out, enum tone tone, const char *text)
{
    buffer_printf(out, "<p class=\"%s\">", tone_classes[tone]);
    add_markup_text(out, text, LONGEST_LINE);
    buffer_add_text(out, "</p>\n");
}

static void add_table(struct buffer *out, const struct part *part)
{
    const struct table *table = part->table;
    struct table_view view = part_table_view(part);
    struct column_choice shown = { 0 };
    for (size_t i = 0; i < table->columns->count; i++)
        if (!(table->dull >> i & 1))
            shown.list[shown.count++] = i;
    if (table->caption)
        add_paragraph(out, TONE_DIM, table->caption);
    buffer_add_text(out, "<div class=\"scroll\"><table>");
    add_header(out, &view, &shown);
    buffer_add_text(out, "<tbody>\n");
    for (size_t place = 0; place < view.count; place++) {
        buffer_printf(out, "<tr class=\"%s\">",
                      tone_classes[table->tone ? table->tone(table, view.order[place]) : TONE_NORMAL]);
        for (size_t i = 0; i < shown.count; i++)
            add_cell(out, &table->columns->list[shown.list[i]], table_get(table, view.order[place], shown.list[i]));
        buffer_add_text(out, "</tr>\n");
    }
    buffer_add_text(out, "</tbody></table></div>\n");
    if (view.count < table->row_count)
        buffer_printf(out, "<p class=\"dim\">%s left out.</p>\n",
                      format_plural((int64_t)(table->row_count - view.count), "more row").text);
    mem_free((void *)view.order);
}

static void add_figure(struct buffer *out, const struct part *part, bool half, size_t *bars_left)
{
    struct buffer shapes = { 0 };
    int width = half ? SVG_WIDTH / 2 : SVG_WIDTH;
    int height =
        part->timeline ? svg_timeline(&shapes, part->timeline, bars_left) : svg_chart(&shapes, part->chart, width);
    buffer_printf(out, "<svg class=\"%s\" role=\"img\" viewBox=\"0 0 %d %d\">", half ? "half" : "full", width, height);
    buffer_add(out, shapes.bytes, shapes.length);
    buffer_add_text(out, "</svg>");
    buffer_free(&shapes);
}

static void add_stack_line(struct buffer *out, const struct part *part)
{
    enum { WIDTH = 320 };
    buffer_add_text(out, "<p>");
    add_markup_text(out, part->label, LONGEST_NAME);
    buffer_add_char(out, ' ');
    open_small_svg(out, WIDTH);
    svg_small_chart(out, part->chart, WIDTH, CELL_HEIGHT);
    buffer_add_text(out, "</svg>");
    for (size_t i = 0; i < part->chart->count; i++)
        buffer_printf(out, "<span class=\"key\" style=\"background:%s\"></span>%s %.0f%%", svg_stack_colour(i),
                      part->chart->labels[i], 100 * part->chart->values[i] / part->chart->y_max);
    buffer_add_text(out, "</p>\n");
}

static void add_page(struct buffer *out, const struct page *page)
{
    size_t timelines = 0;
    VEC_EACH(part, page->parts)
        timelines += part->kind == PART_TIMELINE;
    VEC_EACH(part, page->parts) {
        size_t bars_left = MOST_BARS / MAX(timelines, 1);
        if (part->kind == PART_TITLE) {
            buffer_add_text(out, "<h3>");
            add_markup_text(out, part->text, LONGEST_NAME);
            buffer_add_text(out, "</h3>\n");
        } else if (part->kind == PART_TABLE) {
            add_table(out, part);
        } else if (part->kind == PART_LINE && part->chart && part->chart->kind == CHART_STACK) {
            add_stack_line(out, part);
        } else if (part->chart || part->timeline) {
            add_figure(out, part,
                       part->kind == PART_CHART && part->chart && part->chart->kind != CHART_HEAT &&
                           part->chart->x_unit != UNIT_TIME,
                       &bars_left);
        } else {
            add_paragraph(out, part->tone, part->text);
        }
    }
}

void write_html(FILE *file, const struct report *report)
{
    struct buffer out = { 0 };
    buffer_add_text(
        &out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
              "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<link rel=\"icon\" href=\"data:,\">\n<title>");
    add_markup_text(&out, report->title, LONGEST_NAME);
    buffer_printf(&out, " · proftop</title>\n<style>\n%s</style></head><body>\n<h1>Profile report</h1>\n", html_style);
    add_page(&out, &report->heading);
    buffer_add_text(&out, "<nav>");
    for (size_t i = 0; i < report->section_count; i++)
        buffer_printf(&out, "<a href=\"#s%zu\">%s</a>", i + 1, report->sections[i].title);
    buffer_add_text(&out, "</nav>\n");
    for (size_t i = 0; i < report->section_count; i++) {
        buffer_printf(&out, "<section id=\"s%zu\"><h2>%s</h2>\n", i + 1, report->sections[i].title);
        add_page(&out, &report->sections[i].page);
        buffer_add_text(&out, "</section>\n");
        write_buffer(file, &out);
    }
    buffer_printf(&out, "<script>\n%s</script></body></html>\n", html_script);
    write_buffer(file, &out);
    buffer_free(&out);
}
