/* Moving about in the timeline pane. */
#include "tui/panes/timeline.h"

#include "analysis/span_details.h"
#include "analysis/timeline/gaps.h"
#include "base/minmax.h"
#include "draw/timeline.h"
#include "tui/axis.h"

struct span_ref timeline_pane_selection(struct timeline_pane *pane, const struct timeline_view *view)
{
    const struct time_axis *axis = &pane->pane.explorer->axis;
    if (pane->has_chosen && pane->chosen_cursor_ns == axis->cursor_ns)
        return pane->chosen;
    int column = axis_column(axis, axis->cursor_ns);
    if (column < 0 || column >= axis->width)
        return NO_SPAN;
    struct timeline_cell *cells = NEW_UNCLEARED(struct timeline_cell, (size_t)axis->width);
    timeline_fill_cells(view, view->lines[pane->cursor], (size_t)axis->width, cells);
    struct span_ref span = cells[column].span;
    mem_free(cells);
    return span;
}

/* With as much again on either side, so that its neighbours show. */
static void show_with_margins(struct explorer *explorer, int64_t from_ns, int64_t length_ns)
{
    length_ns = MAX(length_ns, explorer->axis.width);
    from_ns = CLAMP(from_ns, 0, explorer_profile(explorer)->end_ns);
    axis_show(explorer, (struct window){ from_ns - length_ns,
                                         (int64_t)MIN((__int128)from_ns + 2 * (__int128)length_ns, INT64_MAX) });
}

void timeline_pane_choose(struct timeline_pane *pane, struct span_ref span, bool fit)
{
    struct explorer *explorer = pane->pane.explorer;
    struct timeline_view view;
    if (!timeline_pane_view(pane, &view))
        return;
    const struct lane *lane = profile_lane(view.timeline->profile, span);
    uint32_t place, row = timeline_locate(view.timeline, span, &place),
                    track = view.timeline->tracks->of_lane[span.lane];
    pane->rows_shown[track] = MAX(pane->rows_shown[track], row ? row + 2 : 1);
    pane->at = (struct timeline_line){ track, row };
    pane->fold_version++;
    if (fit)
        show_with_margins(explorer, lane->start[span.index], lane->dur[span.index]);
    struct window shown = explorer->axis.view;
    axis_move_cursor(explorer,
                     lane->start[span.index] + MIN(lane->dur[span.index], (shown.to_ns - shown.from_ns) / 2) / 2);
    pane->chosen = span;
    pane->chosen_cursor_ns = explorer->axis.cursor_ns;
    pane->has_chosen = true;
}

static void go_to_line(struct timeline_pane *pane, size_t line, bool downwards)
{
    if (pane->lines.items[line].row == GROUP_HEADING) /* a heading always has a lane below it */
        line = downwards || !line ? line + 1 : line - 1;
    pane->cursor = line;
    pane->at = pane->lines.items[line];
    pane->at.row = pane->at.row == FOLDED_ROW ? 0 : pane->at.row;
    pane->has_chosen = false;
    pane->gap = (struct window){ 0 };
}

static struct span_ref neighbour(struct timeline_pane *pane, const struct timeline_view *view, struct span_ref from,
                                 bool forward)
{
    struct timeline_line line = view->lines[pane->cursor];
    const struct track *track = &view->timeline->tracks->list[line.track];
    uint32_t own_place = 0, r = from.lane != NO_ID       ? timeline_locate(view->timeline, from, &own_place)
                                : line.row == FOLDED_ROW ? 0
                                                         : line.row;
    for (uint32_t i = 0; i < track->lane_count; i++) {
        uint32_t l = track->lanes[forward ? i : track->lane_count - 1 - i];
        if (r >= view->timeline->lanes[l].row_count)
            continue;
        const struct timeline_row *row = &view->timeline->lanes[l].rows[r];
        uint32_t place =
            (l == from.lane ? own_place + forward : row_find(row, pane->pane.explorer->axis.cursor_ns)) - !forward;
        if (place < row->count)
            return (struct span_ref){ l, row_span(row, place) };
    }
    return NO_SPAN;
}

static struct span_ref next_match(struct timeline_pane *pane, const struct timeline_view *view, bool forward)
{
    const struct explorer *explorer = pane->pane.explorer;
    const struct marks *marks = explorer->filter ? view->kept : view->lit;
    bool from_chosen = pane->has_chosen && pane->chosen_cursor_ns == explorer->axis.cursor_ns;
    if (!marks)
        return NO_SPAN;
    struct span_ref next = marks_next(marks, view->timeline->profile, from_chosen ? pane->chosen : NO_SPAN,
                                      explorer->axis.cursor_ns, forward);
    return next.lane != NO_ID
               ? next
               : marks_next(marks, view->timeline->profile, NO_SPAN, forward ? INT64_MIN : INT64_MAX, forward);
}

static uint32_t busiest_device_track(const struct timeline_view *view, uint32_t otherwise)
{
    uint32_t most = 0;
    for (size_t i = 0; i < view->line_count; i++) {
        const struct track *track = &view->timeline->tracks->list[view->lines[i].track];
        uint32_t count = track->side == SIDE_DEVICE ? view->timeline->profile->lanes.items[track->lanes[0]].count : 0;
        otherwise = count > most ? view->lines[i].track : otherwise;
        most = MAX(most, count);
    }
    return otherwise;
}

/* The gaps that matter are a device's, so a user who has not yet picked a lane gets those. */
static void go_to_gap(struct timeline_pane *pane, const struct timeline_view *view)
{
    struct explorer *explorer = pane->pane.explorer;
    struct query query = explorer_query(explorer);
    uint32_t track = view->lines[pane->cursor].track;
    if (!pane->has_moved && view->timeline->tracks->list[track].side != SIDE_DEVICE)
        track = busiest_device_track(view, track);
    struct window gap = next_idle_gap(view->timeline, track, scope_extent(&query), pane->gap);
    if (gap.from_ns == gap.to_ns) {
        explorer_say(explorer, pane->gap.from_ns == pane->gap.to_ns ? "This lane has no idle gap"
                                                                    : "That was the shortest gap; i starts again");
    } else {
        show_with_margins(explorer, gap.from_ns, gap.to_ns - gap.from_ns);
        axis_move_cursor(explorer, gap.from_ns + (gap.to_ns - gap.from_ns) / 2);
        pane->at = (struct timeline_line){ track, 0 };
        pane->fold_version++;
        pane->has_chosen = false;
    }
    pane->gap = gap;
}

static void fold(struct timeline_pane *pane, const struct timeline_view *view)
{
    uint32_t track = view->lines[pane->cursor].track, all = view->timeline->track_rows[track];
    pane->rows_shown[track] = !pane->pane.is_alone || pane->rows_shown[track] < all ? all : 1;
    pane->fold_version++;
    pane->pane.explorer->maximised |= !pane->pane.is_alone;
}

static void choose_or_say(struct timeline_pane *pane, struct span_ref span, bool fit, const char *otherwise)
{
    if (span.lane != NO_ID)
        timeline_pane_choose(pane, span, fit);
    else
        explorer_say(pane->pane.explorer, "%s", otherwise);
}

bool timeline_pane_act(struct pane *base, enum action action)
{
    struct timeline_pane *pane = (struct timeline_pane *)base;
    struct timeline_view view;
    if (!timeline_pane_view(pane, &view))
        return false;
    size_t line = pane->cursor;
    if (move_cursor(&line, view.line_count, base->height - 4, action)) {
        go_to_line(pane, line, line > pane->cursor);
        pane->has_moved = true;
        return true;
    }
    if (axis_act(base->explorer, action))
        return true;
    struct span_ref span = timeline_pane_selection(pane, &view);
    if (action == ACT_ENTER && span.lane != NO_ID)
        explorer_set_subject(base->explorer, (struct subject){ .kind = SUBJECT_SPAN, .span = span });
    else if (action == ACT_ENTER || action == ACT_FIT)
        choose_or_say(pane, span, true, "No span here; . goes to the next");
    else if (action == ACT_NEXT || action == ACT_PREVIOUS)
        choose_or_say(pane, neighbour(pane, &view, span, action == ACT_NEXT), false, "No more spans in this row");
    else if (action == ACT_NEXT_MATCH || action == ACT_PREVIOUS_MATCH)
        choose_or_say(pane, next_match(pane, &view, action == ACT_NEXT_MATCH), false, "Nothing matches; / filters");
    else if (action == ACT_COUNTERPART)
        choose_or_say(pane, span.lane == NO_ID ? NO_SPAN : span_counterpart(view.timeline->profile, span), true,
                      "This span has no launch and no kernel");
    else if (action == ACT_GAP)
        go_to_gap(pane, &view);
    else if (action == ACT_FOLD)
        fold(pane, &view);
    return true;
}

void timeline_pane_click(struct pane *base, int x, int y)
{
    struct timeline_pane *pane = (struct timeline_pane *)base;
    struct timeline_view view;
    int column = x - timeline_label_width(base->explorer->width);
    if (timeline_pane_view(pane, &view) && y >= 2 && pane->top + (size_t)(y - 2) < view.line_count)
        go_to_line(pane, pane->top + (size_t)(y - 2), true);
    if (column >= 0)
        axis_move_cursor(base->explorer, axis_time(&base->explorer->axis, column));
}
