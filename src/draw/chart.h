/* Charts in character cells. Each reads in plain ASCII with no colour. */
#pragma once

#include "analysis/chart.h"
#include "draw/canvas.h"

/* These fill the first row of the canvas. */
void draw_bar(struct canvas canvas, double share, unsigned style);
void draw_signed_bar(struct canvas canvas, double share);
void draw_small_chart(struct canvas canvas, const struct chart *chart);
void draw_ruler(struct canvas canvas, double low, double high, enum unit unit, unsigned style);
/* The glyph and style of one part of a stacked bar, for a legend. */
struct cell stack_cell(size_t part);

/* With its title and axes, on the whole canvas. */
void draw_chart(struct canvas canvas, const struct chart *chart);
int chart_height(const struct chart *chart, int width);
/* Levels on the whole of PLOT, with the y axis at the right edge of AXIS. */
void draw_levels(struct canvas axis, struct canvas plot, const struct chart *chart);
