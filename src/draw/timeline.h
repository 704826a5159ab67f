/* The timeline in character cells. It reads in plain ASCII with no colour. */
#pragma once

#include "analysis/timeline/view.h"
#include "draw/canvas.h"

/* The width of the column of lane names, for a canvas this wide. */
int timeline_label_width(int width);
/* Draws lines from FIRST on, as many as fit, and adds their ops to LEGEND. With UNDER_HEADINGS a lane is named by its
 * thread alone. */
void draw_timeline_lines(struct canvas canvas, const struct timeline_view *view, size_t first, bool under_headings,
                         struct legend *legend);
/* One row. Without colour it explains the shades. */
void draw_timeline_legend(struct canvas canvas, struct legend *legend, bool has_lit);
/* The ruler, all the lines and the legend. */
void draw_timeline(struct canvas canvas, const struct timeline_view *view);
int timeline_height(const struct timeline_view *view);
