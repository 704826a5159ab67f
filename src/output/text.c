#include "output/text.h"

#include "analysis/tree.h"
#include "base/minmax.h"
#include "output/rows.h"

struct text_table {
    const struct table_view *view;
    bool colour;
    struct table_layout layout;
};

/* Sorted rows lie all over memory. Asked for in a tight loop, they arrive side by side. */
static void fetch_names(const struct text_table *text, size_t first, size_t end)
{
    const struct table *table = text->view->table;
    for (size_t place = first; place < end && text->layout.name_column != SIZE_MAX && !table->is_serial; place++)
        __builtin_prefetch(table_get(table, view_row(text->view, place), text->layout.name_column).text);
}

static void write_plain_rows(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct text_table *text = context;
    fetch_names(text, first, end);
    for (size_t place = first; place < end; place++)
        write_plain_table_row(out, text->view->table, view_row(text->view, place), &text->layout);
}

static void draw_rows(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct text_table *text = context;
    const struct table_layout *layout = &text->layout;
    size_t last = layout->shown.count - 1;
    bool ends_in_text = text->view->table->columns->list[layout->shown.list[last]].unit == UNIT_TEXT;
    struct canvas canvas = canvas_new(layout->width, 1);
    fetch_names(text, first, end);
    for (size_t place = first; place < end; place++) {
        /* One huge name must not make every row cost as much. */
        struct short_text room;
        size_t row = view_row(text->view, place);
        size_t needed = ends_in_text
                            ? strlen(value_format(table_get(text->view->table, row, layout->shown.list[last]), &room))
                            : SIZE_MAX;
        struct canvas line =
            canvas_part(canvas, 0, 0, layout->x[last] + (int)MIN(needed, (size_t)layout->widths[last]), 1);
        draw_table_row(line, text->view->table, row, layout, NULL);
        canvas_write_row(line, 0, text->colour, out);
        canvas_clear(line);
    }
    canvas_free(canvas);
}

/* It frees the canvas. */
static void add_canvas(struct buffer *out, struct canvas canvas, bool colour)
{
    for (int y = 0; y < canvas.height; y++)
        canvas_write_row(canvas, y, colour, out);
    canvas_free(canvas);
}

static void write_canvas(FILE *file, struct canvas canvas, bool colour)
{
    struct buffer out = { 0 };
    add_canvas(&out, canvas, colour);
    write_buffer(file, &out);
    buffer_free(&out);
}

static void write_table(FILE *file, const struct table_view *view, int width, bool colour)
{
    const char *caption = view->table->caption;
    if (caption) {
        int caption_width = width ? width : text_width(caption);
        struct canvas canvas =
            canvas_new(caption_width, canvas_wrap_text((struct canvas){ .width = caption_width }, caption, 0));
        canvas_wrap_text(canvas, caption, STYLE_DIM);
        write_canvas(file, canvas, colour);
    }
    if (!view->count)
        return;
    struct text_table text = { .view = view, .colour = colour };
    table_lay_out(view, &(struct layout_request){ .width = width, .end = view->count }, &text.layout);
    struct canvas header = canvas_new(text.layout.width, 1);
    draw_table_header(header, view, &text.layout);
    write_canvas(file, header, colour);
    bool is_plain = !width && !colour;
    for (size_t i = 0; i < text.layout.shown.count; i++)
        is_plain &= !unit_is_picture(view->table->columns->list[text.layout.shown.list[i]].unit);
    write_rows(file, view->count, !view->table->is_serial, is_plain ? write_plain_rows : draw_rows, &text);
}

struct text_parts {
    const struct page *page;
    size_t first;
    int width;
    bool colour;
};

static void write_plain_line(const struct page *page, size_t index, struct buffer *out)
{
    buffer_add(out, "\n", (size_t)part_gap(page, index));
    size_t first = out->length;
    text_add_visible(out, page->parts.items[index].text);
    buffer_end_line(out, first);
}

static void draw_parts(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct text_parts *parts = context;
    for (size_t i = parts->first + first; i < parts->first + end; i++) {
        const struct part *part = &parts->page->parts.items[i];
        bool is_whole_line = !parts->width && part->text && !part->chart;
        if (is_whole_line && !parts->colour) {
            write_plain_line(parts->page, i, out);
            continue;
        }
        int width = parts->width ? parts->width : is_whole_line ? text_width(part->text) + 1 : USUAL_TEXT_WIDTH;
        struct canvas canvas = canvas_new(width, part_height(parts->page, i, width));
        draw_part(canvas, parts->page, i);
        add_canvas(out, canvas, parts->colour);
    }
}

static bool is_short(const struct part *part)
{
    return part->kind != PART_TABLE && part->kind != PART_TIMELINE;
}

/* There may be lines and charts for each of a million rows, so runs of those are drawn in parallel. */
void write_text(FILE *file, const struct page *page, const struct table_view *data, int width, bool colour)
{
    for (size_t i = 0, count; i < page->parts.count && !ferror(file); i += count) {
        const struct part *part = &page->parts.items[i];
        for (count = 1; is_short(part) && i + count < page->parts.count && is_short(part + count);)
            count++;
        if (part->kind == PART_TABLE && data && part->table == data->table) {
            fputs(i ? "\n" : "", file);
            write_table(file, data, width, colour);
        } else {
            write_rows(file, count, true, draw_parts, &(struct text_parts){ page, i, width, colour });
        }
    }
}

static void format_stacks(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct table_view *tree = context;
    for (size_t place = first; place < end; place++) {
        int64_t self_ns = TABLE_ROW(tree->table, struct tree_row, view_row(tree, place))->sum->self_ns;
        if (!self_ns)
            continue;
        text_add_clean(out, tree_path(tree->table, view_row(tree, place)), KEEP_NO_CONTROLS);
        buffer_add_char(out, ' ');
        buffer_add_integer(out, self_ns);
        buffer_add_char(out, '\n');
    }
}

void write_folded_stacks(FILE *file, const struct table_view *tree)
{
    write_rows(file, tree->count, false, format_stacks, tree);
}
