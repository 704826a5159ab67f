#include "tui/axis.h"

#include "analysis/levels.h"
#include "base/minmax.h"
#include "draw/chart.h"
#include "draw/glyphs.h"

static size_t cell_count(const struct time_axis *axis)
{
    return (size_t)MAX(axis->width, 1);
}

void axis_show(struct explorer *explorer, struct window view)
{
    struct time_axis *axis = &explorer->axis;
    int64_t end_ns = explorer_profile(explorer)->end_ns + 1, shortest_ns = (int64_t)cell_count(axis);
    int64_t length_ns = (int64_t)CLAMP((__int128)view.to_ns - view.from_ns, shortest_ns, end_ns);
    int64_t from_ns = CLAMP(view.from_ns, 0, end_ns - length_ns);
    axis->view = (struct window){ from_ns, from_ns + length_ns };
    axis->cursor_ns = CLAMP(axis->cursor_ns, from_ns, from_ns + length_ns - 1);
}

void axis_move_cursor(struct explorer *explorer, int64_t time_ns)
{
    struct window view = explorer->axis.view;
    int64_t length_ns = view.to_ns - view.from_ns;
    explorer->axis.cursor_ns = time_ns = CLAMP(time_ns, 0, explorer_profile(explorer)->end_ns);
    if (time_ns < view.from_ns || time_ns >= view.to_ns)
        axis_show(explorer, (struct window){ time_ns - length_ns / 2, time_ns - length_ns / 2 + length_ns });
}

int axis_column(const struct time_axis *axis, int64_t time_ns)
{
    if (time_ns < axis->view.from_ns || time_ns >= axis->view.to_ns)
        return time_ns < axis->view.from_ns ? -1 : axis->width;
    /* The last column whose edge is not after it. */
    return (int)((((__int128)time_ns - axis->view.from_ns + 1) * (__int128)cell_count(axis) - 1) /
                 (axis->view.to_ns - axis->view.from_ns));
}

int64_t axis_time(const struct time_axis *axis, int column)
{
    size_t cell = (size_t)CLAMP(column, 0, (int)cell_count(axis) - 1);
    int64_t from_ns = window_edge(axis->view, cell, cell_count(axis));
    return from_ns + (window_edge(axis->view, cell + 1, cell_count(axis)) - from_ns) / 2;
}

static void zoom(struct explorer *explorer, bool in)
{
    struct time_axis *axis = &explorer->axis;
    int64_t before_ns = axis->cursor_ns - axis->view.from_ns, length_ns = axis->view.to_ns - axis->view.from_ns;
    if (!in && length_ns > TIME_LIMIT_NS / 2)
        axis_show(explorer, (struct window){ 0, TIME_LIMIT_NS });
    else if (!in)
        axis_show(explorer,
                  (struct window){ axis->cursor_ns - before_ns * 2, axis->cursor_ns - before_ns * 2 + length_ns * 2 });
    else if (length_ns > axis->width)
        axis_show(explorer, (struct window){ axis->cursor_ns - before_ns / 2,
                                             axis->cursor_ns - before_ns / 2 + (length_ns + 1) / 2 });
}

static void pan(struct explorer *explorer, int64_t by_ns)
{
    struct time_axis *axis = &explorer->axis;
    struct time_axis before = *axis;
    axis_show(explorer, (struct window){ before.view.from_ns + by_ns, before.view.to_ns + by_ns });
    axis->cursor_ns = before.cursor_ns + (axis->view.from_ns - before.view.from_ns);
}

static void step_cursor(struct explorer *explorer, int by)
{
    struct time_axis *axis = &explorer->axis;
    int column = axis_column(axis, axis->cursor_ns) + by;
    if (column < 0 || column >= axis->width)
        pan(explorer, by * MAX((axis->view.to_ns - axis->view.from_ns) / (int64_t)cell_count(axis), 1));
    else
        axis->cursor_ns = axis_time(axis, column);
}

static void mark(struct explorer *explorer)
{
    struct time_axis *axis = &explorer->axis;
    if (axis->mark_ns == ABSENT || axis->mark_ns == axis->cursor_ns) {
        axis->mark_ns = axis->cursor_ns;
        explorer_say(explorer, "Move to the other end of the range, and press m again");
        return;
    }
    explorer->scope.has_from = explorer->scope.has_to = true;
    explorer->scope.from_ns = MIN(axis->mark_ns, axis->cursor_ns);
    explorer->scope.to_ns = MAX(axis->mark_ns, axis->cursor_ns);
    explorer->time_version++;
    axis->mark_ns = ABSENT;
}

bool axis_act(struct explorer *explorer, enum action action)
{
    struct window view = explorer->axis.view;
    if (action == ACT_ZOOM_IN || action == ACT_ZOOM_OUT)
        zoom(explorer, action == ACT_ZOOM_IN);
    else if (action == ACT_PAN_LEFT || action == ACT_PAN_RIGHT)
        pan(explorer, (action == ACT_PAN_LEFT ? -1 : 1) * MAX((view.to_ns - view.from_ns) / 4, 1));
    else if (action == ACT_LEFT || action == ACT_RIGHT)
        step_cursor(explorer, action == ACT_LEFT ? -1 : 1);
    else if (action == ACT_FIT_ALL)
        axis_show(explorer, (struct window){ 0, INT64_MAX });
    else if (action == ACT_MARK)
        mark(explorer);
    else
        return false;
    return true;
}

void axis_draw_ruler(struct explorer *explorer, struct canvas canvas, bool with_cursor)
{
    struct time_axis *axis = &explorer->axis;
    axis->width = canvas.width;
    draw_ruler(canvas, (double)axis->view.from_ns, (double)axis->view.to_ns, UNIT_TIME, STYLE_DIM);
    struct window marked = scope_range(&explorer->scope);
    if (axis->mark_ns != ABSENT)
        marked = (struct window){ MIN(axis->mark_ns, axis->cursor_ns), MAX(axis->mark_ns, axis->cursor_ns) };
    if (axis->mark_ns != ABSENT || explorer->scope.has_from || explorer->scope.has_to) {
        int first = axis_column(axis, marked.from_ns);
        canvas_restyle(canvas, first, 0, axis_column(axis, marked.to_ns) + 1 - first, ~0U,
                       STYLE_REVERSE | COLOUR_GREEN);
    }
    struct cell *under = with_cursor ? canvas_cell(canvas, axis_column(axis, axis->cursor_ns), 0) : NULL;
    if (under && under->style & STYLE_DIM)
        *under = (struct cell){ glyph(DOWN_TRIANGLE, 'v'), 0, STYLE_BOLD };
    else if (under) /* on a label, which must stay readable */
        under->style ^= STYLE_REVERSE;
}

struct short_text axis_format(const struct time_axis *axis, int64_t time_ns)
{
    return format_time(time_ns, (axis->view.to_ns - axis->view.from_ns) / (int64_t)cell_count(axis));
}
