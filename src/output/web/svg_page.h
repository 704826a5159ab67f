/* The lines and charts of a page as one SVG file. */
#pragma once

#include "analysis/page.h"
#include "draw/table.h"

#include <stdio.h>

/* DATA is the view of the page's data, or NULL. Of a table, only the rows' stacked bars are drawn. */
void write_svg(FILE *file, const struct page *page, const struct table_view *data);
