/* A page for people, as lines of text. */
#pragma once

#include "draw/page.h"

#include <stdio.h>

enum { USUAL_TEXT_WIDTH = 100 };

/* DATA says how to show the page's data, and may be NULL if it is not among the parts. With a WIDTH of 0, names are
 * whole and charts have the usual width. */
void write_text(FILE *file, const struct page *page, const struct table_view *data, int width, bool colour);
/* One line for each row with self time: its path, a space, and nanoseconds. */
void write_folded_stacks(FILE *file, const struct table_view *tree);
