#include "draw/page.h"

#include "base/minmax.h"
#include "base/sort.h"
#include "draw/chart.h"
#include "draw/timeline.h"

#include <stdio.h>

static size_t rows_shown(const struct part *part)
{
    return part->row_limit ? MIN(part->row_limit, part->table->row_count) : part->table->row_count;
}

struct table_view part_table_view(const struct part *part)
{
    const struct table *table = part->table;
    size_t sort = table->keeps_order ? SIZE_MAX : columns_default_sort(table->columns);
    uint32_t *order = table_top_rows(table, sort, false, rows_shown(part));
    return (struct table_view){ .table = table, .order = order, .count = rows_shown(part), .sort = sort };
}

int part_gap(const struct page *page, size_t index)
{
    const struct part *part = &page->parts.items[index];
    return index && (part->kind == PART_TITLE ||
                     (part->kind >= PART_CHART && part[-1].kind != PART_TITLE && part[-1].kind != PART_CHART));
}

int part_height(const struct page *page, size_t index, int width)
{
    const struct part *part = &page->parts.items[index];
    int gap = part_gap(page, index);
    if (part->kind == PART_TABLE)
        return gap + 1 + (int)rows_shown(part) + (rows_shown(part) < part->table->row_count);
    if (part->kind == PART_CHART)
        return gap + chart_height(part->chart, width);
    if (part->kind == PART_TIMELINE)
        return gap + timeline_height(part->timeline);
    return gap + (part->chart ? 1 : canvas_wrap_text((struct canvas){ .width = width }, part->text, 0));
}

/* Each word that names a part of a stacked bar gets that part's glyph before it. */
static void draw_stack_text(struct canvas canvas, int x, const char *text, const struct chart *chart)
{
    for (size_t part = 0; part < chart->count && text; part++) {
        const char *next = part + 1 < chart->count ? strstr(text, chart->labels[part + 1]) : NULL;
        char words[64];
        snprintf(words, sizeof words, "%.*s", next ? (int)(next - text) : (int)sizeof words - 1, text);
        canvas_put(canvas, x, 0, stack_cell(part).character, stack_cell(part).style);
        x = canvas_text(canvas, x + 2, 0, words, 0);
        text = next;
    }
}

static void draw_line_with_chart(struct canvas canvas, const struct part *part)
{
    enum { WIDEST_CHART = 40, ROOM_FOR_DIGITS = 54 };
    bool is_stack = part->chart->kind == CHART_STACK;
    int x = canvas_fit_text(canvas, 0, 0, canvas.width / 4, part->label, 0, NULL) + 1;
    int text_room = is_stack ? ROOM_FOR_DIGITS : text_width(part->text) + 2,
        width = CLAMP(canvas.width - x - text_room, 0, WIDEST_CHART);
    width = is_stack ? width : (int)MIN((size_t)width, part->chart->count * 4);
    draw_small_chart(canvas_part(canvas, x, 0, width, 1), part->chart);
    if (is_stack)
        draw_stack_text(canvas, x + width + 2, part->text, part->chart);
    else
        canvas_text(canvas, x + width + 2, 0, part->text, 0);
}

static void draw_supporting_table(struct canvas canvas, const struct part *part)
{
    struct table_view view = part_table_view(part);
    struct table_layout layout;
    canvas = canvas_part(canvas, 2, 0, canvas.width, canvas.height);
    table_lay_out(&view, &(struct layout_request){ .width = MAX(canvas.width, 1), .end = view.count }, &layout);
    draw_table_header(canvas, &view, &layout);
    for (size_t place = 0; place < view.count; place++)
        draw_table_row(canvas_part(canvas, 0, (int)place + 1, canvas.width, 1), view.table, view.order[place], &layout,
                       NULL);
    if (view.count < view.table->row_count) {
        int x = canvas_text(canvas, 0, (int)view.count + 1, "and ", STYLE_DIM);
        canvas_text(canvas, x, (int)view.count + 1,
                    format_plural((int64_t)(view.table->row_count - view.count), "more row").text, STYLE_DIM);
    }
    mem_free((void *)view.order);
}

void draw_part(struct canvas canvas, const struct page *page, size_t index)
{
    const struct part *part = &page->parts.items[index];
    int gap = part_gap(page, index);
    canvas = canvas_part(canvas, 0, gap, canvas.width, canvas.height - gap);
    if (part->kind == PART_TABLE)
        draw_supporting_table(canvas, part);
    else if (part->kind == PART_CHART)
        draw_chart(canvas, part->chart);
    else if (part->kind == PART_TIMELINE)
        draw_timeline(canvas, part->timeline);
    else if (part->chart)
        draw_line_with_chart(canvas, part);
    else
        canvas_wrap_text(canvas, part->text, tone_style(part->tone));
}

int page_height(const struct page *page, int width)
{
    int height = 0;
    for (size_t i = 0; i < page->parts.count; i++)
        height += part_height(page, i, width);
    return height;
}

void draw_page(struct canvas canvas, const struct page *page)
{
    int y = 0;
    for (size_t i = 0; i < page->parts.count && canvas.top + y < canvas.end_row; i++) {
        int height = part_height(page, i, canvas.width);
        if (canvas.top + y + height > canvas.first_row)
            draw_part(canvas_part(canvas, 0, y, canvas.width, height), page, i);
        y += height;
    }
}
