#include "analysis/page.h"

#include "base/buffer.h"

void page_title(struct page *page, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    VEC_PUSH(
        page->parts,
        (struct part){ .kind = PART_TITLE, .tone = TONE_STRONG, .text = arena_vprintf(&page->arena, format, args) });
    va_end(args);
}

struct part *page_line(struct page *page, enum tone tone, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    VEC_PUSH(page->parts,
             (struct part){ .kind = PART_LINE, .tone = tone, .text = arena_vprintf(&page->arena, format, args) });
    va_end(args);
    return &VEC_LAST(page->parts);
}

void page_figures(struct page *page, const struct table *table, size_t row, const char *const *keys)
{
    struct buffer line = { 0 };
    for (; *keys; keys++) {
        size_t column = columns_find(table->columns, slice_of(*keys));
        struct value value = table_get(table, row, column);
        struct short_text room;
        if (value.type != VALUE_ABSENT)
            buffer_printf(&line, "%s%s %s", line.length ? " · " : "", table->columns->list[column].title,
                          value_format(value, &room));
    }
    page_line(page, TONE_NORMAL, "%s", buffer_text(&line));
    buffer_free(&line);
}

void page_chart(struct page *page, const struct chart *chart)
{
    VEC_PUSH(page->parts, (struct part){ .kind = PART_CHART, .chart = chart });
}

struct table *page_own(struct page *page, struct table *table)
{
    VEC_PUSH(page->owned, table);
    return table;
}

void page_table(struct page *page, struct table *table, size_t row_limit)
{
    VEC_PUSH(page->parts, (struct part){ .kind = PART_TABLE, .table = table, .row_limit = row_limit });
}

void page_main_table(struct page *page, struct table *table)
{
    page->data = page_own(page, table);
    page_table(page, table, 0);
}

void page_free(struct page *page)
{
    VEC_EACH(table, page->owned)
        table_free(*table);
    VEC_FREE(page->owned);
    VEC_FREE(page->parts);
    arena_free(&page->arena);
    page->data = NULL;
}
