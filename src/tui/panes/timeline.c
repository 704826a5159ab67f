#include "tui/panes/timeline.h"

#include "analysis/ops.h"
#include "base/minmax.h"
#include "draw/glyphs.h"
#include "draw/timeline.h"
#include "tui/axis.h"
#include "tui/panes/listing.h"

/* The title and the ruler; a pane that is alone also has a legend. */
enum { TOP_ROWS = 2 };

static bool make_index(struct task *task, struct error *err)
{
    task->result->timeline = timeline_new(task->query.naming);
    return task->result->timeline || error_set(err, ERROR_CANCELLED, "cancelled");
}

/* The timeline shows both sides, whichever the table is on. */
static bool mark_kept(struct task *task, struct error *err)
{
    task->scope.sides = 0;
    task->scope.by = BY_CATEGORY;
    struct selection *selection = selection_new(&task->query, ALL_SIDES, err);
    if (!selection)
        return false;
    task->result->order = tracks_in_selection(selection);
    if (scope_has_filter(&task->scope) || scope_limits_time(&task->scope))
        task->result->marks = marks_new(task->need.source->timeline, selection, NO_ID);
    selection_free(selection);
    return true;
}

static bool mark_lit(struct task *task, struct error *err)
{
    const struct table *table = task->need.borrowed->table;
    (void)err;
    task->result->marks = marks_new(task->need.source->timeline, ((const struct ops *)table->context)->selection,
                                    ops_row(table, task->need.number).group);
    return true;
}

static bool need(struct pane *pane, struct need *need)
{
    struct explorer *explorer = pane->explorer;
    if (lacks(need, (struct need){ &explorer->timeline, explorer->loaded->serial, make_index, .unfiltered = true }) ||
        lacks(need, (struct need){ &pane->slots[SLOT_KEPT], explorer_stamp(explorer, ON_SPANS | ON_FILTER), mark_kept,
                                   .source = explorer->timeline }))
        return true;
    if (explorer->span_to_show.lane != NO_ID)
        timeline_pane_choose((struct timeline_pane *)pane, explorer->span_to_show, true);
    explorer->span_to_show = NO_SPAN;
    struct listing *ops = (struct listing *)explorer->panes[VIEW_OVERVIEW];
    size_t row = listing_selected_row(ops);
    if (row == SIZE_MAX) {
        result_drop(&pane->slots[SLOT_LIT]);
        return false;
    }
    struct result *owner = result_table_owner(listing_shown(ops));
    return lacks(need, (struct need){ &pane->slots[SLOT_LIT], stamp_with(stamp_with(0, owner->serial), row), mark_lit,
                                      explorer->timeline, owner, .unfiltered = true, .number = row });
}

/* As many rows of each lane as let all lanes fit. */
static void unfold_at_first(struct timeline_pane *pane, const struct timeline *timeline)
{
    enum { DEEPEST_AT_FIRST = 40 };
    int room = pane->pane.explorer->height - 9;
    pane->rows_shown = NEW_ARRAY(uint32_t, timeline->tracks->count);
    for (uint32_t depth = DEEPEST_AT_FIRST; depth; depth--) {
        int64_t lines = 0;
        for (uint32_t track = 0; track < timeline->tracks->count; track++) {
            pane->rows_shown[track] = timeline->tracks->list[track].side == SIDE_NEITHER ? 1 : depth;
            lines +=
                MIN(pane->rows_shown[track], timeline->track_rows[track]) +
                (!track || !same_text(timeline->tracks->list[track].group, timeline->tracks->list[track - 1].group));
        }
        if (lines <= room)
            break;
    }
}

/* Beside other panes there is room only for one line of each lane that counts, and for where a job hangs. */
static bool earns_a_line(const struct timeline *timeline, uint32_t track)
{
    const struct track *about = &timeline->tracks->list[track];
    return about->side != SIDE_NEITHER ||
           (timeline->profile->lanes.items[about->lanes[0]].flags && !same_text(about->thread, "async"));
}

static void find_cursor(struct timeline_pane *pane)
{
    pane->cursor = 0;
    for (size_t i = 0; i < pane->lines.count; i++) {
        struct timeline_line line = pane->lines.items[i];
        bool is_nearer = line.track < pane->at.track ||
                         (line.track == pane->at.track && (line.row == FOLDED_ROW || line.row <= pane->at.row));
        if (line.row != GROUP_HEADING && (is_nearer || pane->lines.items[pane->cursor].row == GROUP_HEADING))
            pane->cursor = i;
    }
}

static void lay_out(struct timeline_pane *pane, const struct timeline *timeline, const uint32_t *in_scope)
{
    uint32_t *rows = NEW_UNCLEARED(uint32_t, timeline->tracks->count);
    if (!pane->rows_shown)
        unfold_at_first(pane, timeline);
    for (uint32_t track = 0; track < timeline->tracks->count; track++)
        rows[track] = in_scope && !in_scope[track] ? 0
                      : pane->pane.is_alone        ? pane->rows_shown[track]
                                                   : earns_a_line(timeline, track);
    timeline_lay_out(timeline, rows, pane->pane.is_alone, &pane->lines);
    mem_free(rows);
    find_cursor(pane);
}

bool timeline_pane_view(struct timeline_pane *pane, struct timeline_view *view)
{
    const struct explorer *explorer = pane->pane.explorer;
    const struct result *kept = pane->pane.slots[SLOT_KEPT], *lit = pane->pane.slots[SLOT_LIT];
    if (!explorer->timeline || !explorer->timeline->timeline || !kept)
        return false;
    uint64_t stamp = stamp_with(stamp_with(stamp_with(0, kept->serial), pane->fold_version), pane->pane.is_alone);
    if (stamp != pane->lines_stamp)
        lay_out(pane, explorer->timeline->timeline, kept->order);
    pane->lines_stamp = stamp;
    *view = (struct timeline_view){ explorer->timeline->timeline,
                                    explorer->names->namings[0],
                                    explorer->names->colours,
                                    explorer->axis.view,
                                    lit ? lit->marks : NULL,
                                    kept->marks,
                                    pane->lines.items,
                                    pane->lines.count };
    return pane->lines.count > 0;
}

static void draw_status(struct timeline_pane *pane, const struct timeline_view *view, struct canvas canvas, int x)
{
    const struct time_axis *axis = &pane->pane.explorer->axis;
    struct span_ref span = timeline_pane_selection(pane, view);
    struct buffer text = { 0 };
    if (span.lane == NO_ID) {
        bool in_gap = axis->cursor_ns >= pane->gap.from_ns && axis->cursor_ns < pane->gap.to_ns;
        buffer_printf(&text, "%s%s at %s", in_gap ? "idle for " : "nothing",
                      in_gap ? format_ns((double)(pane->gap.to_ns - pane->gap.from_ns)).text : "",
                      axis_format(axis, in_gap ? pane->gap.from_ns : axis->cursor_ns).text);
    } else {
        const struct lane *lane = profile_lane(view->timeline->profile, span);
        buffer_printf(&text, "%s at %s · %.400s",
                      lane_has_flag(lane, span.index, SPAN_UNFINISHED) ? "never ended"
                                                                       : format_ns((double)lane->dur[span.index]).text,
                      axis_format(axis, lane->start[span.index]).text,
                      naming_text(view->naming, naming_label(view->naming, lane->label[span.index]).name));
    }
    draw_caption(canvas, x, buffer_text(&text), 0);
    buffer_free(&text);
}

static void draw_cursor(struct timeline_pane *pane, const struct timeline_view *view, struct canvas lines,
                        int label_width)
{
    const struct time_axis *axis = &pane->pane.explorer->axis;
    struct span_ref span = timeline_pane_selection(pane, view);
    int y = (int)(pane->cursor - pane->top), column = label_width + axis_column(axis, axis->cursor_ns);
    canvas_restyle(lines, 0, y, label_width - 1, 0, STYLE_REVERSE);
    canvas_put(lines, label_width - 1, y, glyph(POINTER, '>'), STYLE_BOLD);
    for (int row = 0; row < lines.height && pane->top + (size_t)row < view->line_count; row++) {
        const struct cell *cell = canvas_cell(lines, column, row);
        if (cell && cell->character == ' ' && !cell->style && view->lines[pane->top + (size_t)row].row != GROUP_HEADING)
            canvas_put(lines, column, row, glyph(VERTICAL, '|'), row == y ? STYLE_BOLD : STYLE_DIM);
    }
    if (span.lane == NO_ID)
        return;
    const struct lane *lane = profile_lane(view->timeline->profile, span);
    int first = MAX(axis_column(axis, lane->start[span.index]), 0),
        last = axis_column(axis, MAX(lane_end(lane, span.index) - 1, lane->start[span.index]));
    canvas_restyle(lines, label_width + first, y, MAX(last + 1 - first, 1), STYLE_COLOUR | STYLE_DIM,
                   STYLE_BOLD | STYLE_UNDERLINE | (draw_has_colour() ? 0 : STYLE_REVERSE));
}

static void draw(struct pane *base, struct canvas canvas, int x)
{
    struct timeline_pane *pane = (struct timeline_pane *)base;
    struct timeline_view view;
    bool focused = explorer_focused_pane(base->explorer) == base;
    int label_width = timeline_label_width(canvas.width);
    axis_draw_ruler(base->explorer, canvas_part(canvas, label_width, 1, canvas.width, 1),
                    explorer_focused_pane(base->explorer)->type != &ops_pane);
    if (!timeline_pane_view(pane, &view))
        return;
    struct canvas lines = canvas_part(canvas, 0, TOP_ROWS, canvas.width, canvas.height - TOP_ROWS - base->is_alone);
    struct legend legend = { 0 };
    scroll_to_cursor(&pane->top, pane->cursor, view.line_count, lines.height);
    pane->top -=
        pane->top == 1 && pane->cursor == 1 && lines.height > 1 && base->is_alone; /* keep the first heading in sight */
    draw_timeline_lines(lines, &view, pane->top, base->is_alone, &legend);
    if (base->is_alone)
        draw_timeline_legend(canvas_part(canvas, 1, canvas.height - 1, canvas.width, canvas.height > TOP_ROWS), &legend,
                             view.lit != NULL);
    legend_free(&legend);
    if (view.line_count > (size_t)lines.height && lines.height > 0) {
        size_t below = view.line_count - MIN(pane->top + (size_t)lines.height, view.line_count);
        int after = canvas_text(canvas, 1, 1, format_count((int64_t)(below ? below : pane->top)).text, STYLE_DIM);
        canvas_text(canvas_part(canvas, 0, 1, label_width, 1), after, 0, below ? " more below" : " more above",
                    STYLE_DIM);
    }
    if (focused) {
        draw_status(pane, &view, canvas, x);
        draw_cursor(pane, &view, lines, label_width);
    } else if (view.lit) {
        draw_caption(canvas, x, draw_has_colour() ? "the selected row is yellow" : "the selected row is *", STYLE_DIM);
    }
}

static int wanted_height(struct pane *pane)
{
    struct timeline_view view;
    return TOP_ROWS + (timeline_pane_view((struct timeline_pane *)pane, &view) ? (int)MIN(view.line_count, 1000) : 1);
}

static const char *selected_text(struct pane *pane)
{
    struct timeline_view view;
    struct span_ref span = timeline_pane_view((struct timeline_pane *)pane, &view)
                               ? timeline_pane_selection((struct timeline_pane *)pane, &view)
                               : NO_SPAN;
    return span.lane == NO_ID
               ? NULL
               : naming_text(
                     view.naming,
                     naming_label(view.naming, profile_lane(view.timeline->profile, span)->label[span.index]).name);
}

static void forget(struct pane *base)
{
    struct timeline_pane *pane = (struct timeline_pane *)base;
    mem_free(pane->rows_shown);
    VEC_FREE(pane->lines);
    *pane = (struct timeline_pane){ .pane = *base };
}

static bool has_data(const struct explorer *explorer)
{
    return explorer_profile(explorer)->lanes.count > 0;
}

const struct pane_type timeline_pane = {
    .title = "Timeline",
    .size = sizeof(struct timeline_pane),
    .keys = { &timeline_keys, &axis_keys, &span_keys, &moving_keys },
    .has_data = has_data,
    .need = need,
    .draw = draw,
    .act = timeline_pane_act,
    .click = timeline_pane_click,
    .wanted_height = wanted_height,
    .selected_text = selected_text,
    .forget = forget,
};
