/* Charts as SVG. Text takes the colour of the page around it, and every other colour reads on light and on dark. */
#pragma once

#include "analysis/chart.h"
#include "base/buffer.h"

enum { SVG_WIDTH = 1000, SVG_LINE = 18, SVG_CHARACTER = 7, LONGEST_TOOLTIP = 160 };

/* Each of these appends shapes whose top left is 0,0, and returns their height. */
int svg_chart(struct buffer *out, const struct chart *chart, int width);
/* With no axes or titles, for a table's cell. */
void svg_small_chart(struct buffer *out, const struct chart *chart, int width, int height);

const char *svg_colour(size_t index);
const char *svg_stack_colour(size_t part);
/* ANCHOR is start, middle or end. More than LIMIT characters are cut. */
void svg_text(struct buffer *out, double x, double y, const char *anchor, const char *text, size_t limit);
/* TOOLTIP may be NULL. */
void svg_box(struct buffer *out, double x, double y, double width, double height, const char *colour,
             const char *tooltip);
void svg_grid_line(struct buffer *out, double x, double y, double width, double height);
