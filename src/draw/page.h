/* The parts of a page in character cells. */
#pragma once

#include "analysis/page.h"
#include "draw/table.h"

/* With the blank line that sets a part off from the one before it. */
int part_height(const struct page *page, size_t index, int width);
int part_gap(const struct page *page, size_t index); /* the empty lines at its top */
void draw_part(struct canvas canvas, const struct page *page, size_t index);
int page_height(const struct page *page, int width);
void draw_page(struct canvas canvas, const struct page *page);
/* A supporting table's rows, by its default sort, up to the part's limit. Free the order with mem_free. */
struct table_view part_table_view(const struct part *part);
