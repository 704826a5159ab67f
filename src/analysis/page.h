/* The answer to a question: lines, tables and charts in reading order. Text, HTML and the explorer all show pages. */
#pragma once

#include "analysis/table.h"
#include "base/vector.h"

enum part_kind { PART_TITLE, PART_LINE, PART_TABLE, PART_CHART, PART_TIMELINE };

struct part {
    enum part_kind kind;
    enum tone tone;
    const char *text;
    const char *label;         /* on a line: goes before the chart and the text; or NULL */
    const struct chart *chart; /* on a line: drawn one row high; or NULL */
    struct table *table;
    size_t row_limit; /* for a table that only supports the page; 0 for none */
    const struct timeline_view *timeline;
};

/* All zeroes is empty. */
struct page {
    VEC(struct part) parts;
    VEC(struct table *) owned;
    struct table *data; /* what CSV and JSON write, and what --sort applies to; it need not be among the parts */
    struct arena arena;
};

void page_title(struct page *page, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The result is valid until the next part is added. */
struct part *page_line(struct page *page, enum tone tone, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* A line of a row's values, each after its title. KEYS ends with NULL; absent values are left out. */
void page_figures(struct page *page, const struct table *table, size_t row, const char *const *keys);
void page_chart(struct page *page, const struct chart *chart);
/* The page frees the table, which is returned. */
struct table *page_own(struct page *page, struct table *table);
void page_table(struct page *page, struct table *table, size_t row_limit);
/* Owns and shows the table, as the page's data. */
void page_main_table(struct page *page, struct table *table);
void page_free(struct page *page);
