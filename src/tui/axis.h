/* The time axis that the timeline and the memory pane share. */
#pragma once

#include "tui/explorer.h"

/* Shows a stretch of time, as near as the profile's extent and the screen allow, and keeps the cursor inside it. */
void axis_show(struct explorer *explorer, struct window view);
/* Moves the cursor, panning if it would be out of sight. */
void axis_move_cursor(struct explorer *explorer, int64_t time_ns);
/* For `axis_keys`, and left and right. */
bool axis_act(struct explorer *explorer, enum action action);
int axis_column(const struct time_axis *axis, int64_t time_ns); /* outside 0 to width - 1 if out of sight */
int64_t axis_time(const struct time_axis *axis, int column);    /* the middle of the cell */
/* One row, with the cursor, the mark and the range in scope. It sets the axis's width. */
void axis_draw_ruler(struct explorer *explorer, struct canvas canvas, bool with_cursor);
/* With digits enough for the present zoom. */
struct short_text axis_format(const struct time_axis *axis, int64_t time_ns);
