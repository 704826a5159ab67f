/* Series on the timeline's axis: a sparkline for each and, when the pane is alone, a tall chart of the selected one. */
#include "tui/explorer.h"

#include "analysis/memory.h"
#include "base/minmax.h"
#include "draw/chart.h"
#include "draw/glyphs.h"
#include "draw/timeline.h"
#include "tui/axis.h"

enum { WIDEST_LABEL = 54, PEAK_WIDTH = 10 };
enum { SLOT_ALL, SLOT_SHOWN };

struct memory_pane {
    struct pane pane;
    size_t cursor, top;
    bool has_placed_cursor;
    int label_width, list_y, row_height;
};

static bool answer(struct task *task, struct error *err)
{
    struct table *table = memory_table(&task->query, 0, err);
    task->result->table = table ? page_own(&task->result->page, table) : NULL;
    return table != NULL;
}

static bool narrow(struct task *task, struct error *err)
{
    const struct table *all = task->need.source->table;
    uint8_t *kept = table_rows_matching(all, task->filter, err);
    if (!kept)
        return false;
    struct table *table = table_new(all->columns, all->row_count, all->row_size);
    task->result->table = page_own(&task->result->page, table);
    table->row_count = 0;
    for (size_t row = 0; row < all->row_count; row++)
        if (kept[row])
            *TABLE_ROW(table, struct memory_row, table->row_count++) = *TABLE_ROW(all, struct memory_row, row);
    mem_free(kept);
    return true;
}

static const struct table *shown_table(const struct pane *pane)
{
    return pane->slots[SLOT_SHOWN] ? pane->slots[SLOT_SHOWN]->table : NULL;
}

static const struct memory_row *selected_row(struct memory_pane *pane)
{
    const struct table *table = shown_table(&pane->pane);
    if (!table || !table->row_count)
        return NULL;
    pane->cursor = MIN(pane->cursor, table->row_count - 1);
    return TABLE_ROW(table, struct memory_row, pane->cursor);
}

/* Beside the op table, the filter is meant for ops. */
static bool need(struct pane *base, struct need *need)
{
    struct memory_pane *pane = (struct memory_pane *)base;
    struct result **slots = base->slots;
    if (lacks(need, (struct need){ &slots[SLOT_ALL], explorer_stamp(base->explorer, ON_NAMES), answer,
                                   .unfiltered = true }) ||
        lacks(need, (struct need){ &slots[SLOT_SHOWN],
                                   explorer_stamp(base->explorer, ON_NAMES | (base->is_alone ? ON_FILTER : 0)), narrow,
                                   slots[SLOT_ALL], .unfiltered = !base->is_alone }))
        return true;
    if (!pane->has_placed_cursor && selected_row(pane) && explorer_focused_pane(base->explorer) == base) {
        axis_move_cursor(base->explorer, selected_row(pane)->peak_at_ns);
        pane->has_placed_cursor = true;
    }
    return false;
}

struct sample_ref {
    const struct series *series; /* NULL if there is no such sample */
    size_t index;
};

/* The last sample at or before a time, or the first after it. */
static struct sample_ref sample_near(const struct profile *profile, const struct memory_row *row, int64_t time_ns,
                                     bool after)
{
    struct sample_ref found = { 0 };
    for (const struct memory_piece *piece = row->pieces; piece && !(after && found.series); piece = piece->next) {
        size_t index = series_find(&profile->series, piece->series, time_ns + 1) - !after;
        if (index < piece->series->values.count)
            found = (struct sample_ref){ piece->series, index };
    }
    return found;
}

static void draw_status(const struct memory_pane *pane, const struct memory_row *row, struct canvas canvas, int x)
{
    const struct explorer *explorer = pane->pane.explorer;
    struct query query = explorer_query(explorer);
    bool at_peak = explorer->axis.cursor_ns == row->peak_at_ns || explorer_focused_pane(explorer) != &pane->pane;
    struct sample_ref sample = sample_near(query.profile, row, explorer->axis.cursor_ns, false);
    struct value level = at_peak         ? row->max
                         : sample.series ? series_value(sample.series, packed_get(&sample.series->values, sample.index))
                                         : value_integer(ABSENT, UNIT_NUMBER);
    const char *op = at_peak         ? row->peak_op
                     : sample.series ? op_name_at_sample(&query, sample.series, sample.index, &(size_t){ 0 })
                                     : NULL;
    struct short_text room;
    struct buffer text = { 0 };
    buffer_printf(&text, "%s%s at %s%s%.200s", at_peak ? "peak " : "", value_format(level, &room),
                  axis_format(&explorer->axis, at_peak ? row->peak_at_ns : explorer->axis.cursor_ns).text,
                  op ? " in " : "", op ? op : "");
    x = draw_caption(canvas, x, buffer_text(&text), 0);
    x = draw_caption(canvas, x, row->note, COLOUR_YELLOW);
    draw_caption(canvas, x, row->pieces->series->is_relative ? "relative" : NULL, STYLE_DIM);
    buffer_free(&text);
}

static void mark_cursor(const struct memory_pane *pane, struct canvas plot)
{
    const struct explorer *explorer = pane->pane.explorer;
    for (int y = 0; y < plot.height && explorer_focused_pane(explorer)->type != &ops_pane; y++) {
        struct cell *cell = canvas_cell(plot, axis_column(&explorer->axis, explorer->axis.cursor_ns), y);
        if (cell)
            *cell = (struct cell){ cell->character == ' ' ? glyph(VERTICAL, '|') : cell->character, 0,
                                   COLOUR_YELLOW | STYLE_BOLD };
    }
}

/* AXIS has no width for a sparkline. */
static void draw_series(const struct memory_pane *pane, const struct memory_row *row, struct canvas axis,
                        struct canvas plot)
{
    const struct explorer *explorer = pane->pane.explorer;
    struct arena arena = { 0 };
    if (plot.width > 0 && plot.height > 0)
        draw_levels(axis, plot,
                    memory_chart(explorer_profile(explorer), row, explorer->axis.view, (size_t)plot.width, &arena));
    mark_cursor(pane, plot);
    arena_free(&arena);
}

static void draw_row(const struct memory_pane *pane, const struct table *table, size_t index, struct canvas canvas)
{
    const struct memory_row *row = TABLE_ROW(table, struct memory_row, index);
    bool focused = explorer_focused_pane(pane->pane.explorer) == &pane->pane,
         has_peak_column = pane->pane.is_alone && canvas.height == 1;
    struct short_text room;
    const char *peak = value_format(row->max, &room);
    canvas_fit_text(canvas, 1, 0, pane->label_width - 2 - (has_peak_column ? PEAK_WIDTH : 0), row->name,
                    row->note ? COLOUR_YELLOW : 0, NULL);
    if (has_peak_column)
        canvas_text(canvas, pane->label_width - 1 - text_width(peak), 0, peak, 0);
    else
        canvas_text(canvas, canvas_text(canvas, 1, 1, "peak ", STYLE_DIM), 1, peak, STYLE_DIM);
    if (index == pane->cursor && (focused || table->row_count > 1)) {
        canvas_put(canvas, 0, 0, glyph(POINTER, '>'), 0);
        canvas_restyle(canvas, 0, 0, pane->label_width - 1, 0, focused ? STYLE_REVERSE : STYLE_BOLD);
    }
    draw_series(pane, row, canvas_part(canvas, 0, 0, 0, 0),
                canvas_part(canvas, pane->label_width, 0, canvas.width, canvas.height));
}

/* Series that are always 0 come last, and are not worth room beside other panes. */
static int wanted_height(struct pane *pane)
{
    enum { MOST_WANTED = 100 };
    const struct table *table = shown_table(pane);
    int count = 1;
    while (table && (size_t)count < MIN(table->row_count, MOST_WANTED) &&
           TABLE_ROW(table, struct memory_row, count)->max.integer)
        count++;
    return 1 + 2 * count;
}

static int own_label_width(const struct table *table, int width)
{
    int widest = 0;
    for (size_t i = 0; i < MIN(table->row_count, 200); i++)
        widest = MAX(widest, text_width(TABLE_ROW(table, struct memory_row, i)->name));
    return MIN(MIN(widest + 2 + PEAK_WIDTH, WIDEST_LABEL), width / 2);
}

static void draw(struct pane *base, struct canvas canvas, int x)
{
    struct memory_pane *pane = (struct memory_pane *)base;
    const struct memory_row *row = selected_row(pane);
    if (!row) {
        const char *why =
            base->is_alone && base->explorer->filter ? "no series matches the filter" : "no series in scope";
        draw_caption(canvas, x, base->slots[SLOT_SHOWN] ? why : NULL, STYLE_DIM);
        return;
    }
    const struct table *table = base->slots[SLOT_SHOWN]->table;
    pane->label_width = base->is_alone ? own_label_width(table, canvas.width) : timeline_label_width(canvas.width);
    pane->list_y = 1;
    if (base->is_alone) {
        int chart_rows = MAX(canvas.height - 2 - (int)MIN(table->row_count, (size_t)canvas.height * 2 / 5), 0);
        axis_draw_ruler(base->explorer, canvas_part(canvas, pane->label_width, 1 + chart_rows, canvas.width, 1), true);
        draw_series(pane, row, canvas_part(canvas, 0, 1, pane->label_width, chart_rows),
                    canvas_part(canvas, pane->label_width, 1, canvas.width, chart_rows));
        canvas_text(canvas, pane->label_width - 1 - text_width("peak"), 1 + chart_rows, "peak", STYLE_DIM);
        pane->list_y += chart_rows + 1;
        x = draw_caption(canvas, x, row->name, STYLE_BOLD);
    }
    draw_status(pane, row, canvas, x);
    pane->row_height = !base->is_alone && wanted_height(base) <= canvas.height ? 2 : 1;
    int rows = (canvas.height - pane->list_y) / pane->row_height;
    scroll_to_cursor(&pane->top, pane->cursor, table->row_count, rows);
    for (int i = 0; i < rows && pane->top + (size_t)i < table->row_count; i++)
        draw_row(pane, table, pane->top + (size_t)i,
                 canvas_part(canvas, 0, pane->list_y + i * pane->row_height, canvas.width, pane->row_height));
}

static bool act(struct pane *base, enum action action)
{
    struct memory_pane *pane = (struct memory_pane *)base;
    struct explorer *explorer = base->explorer;
    const struct profile *profile = explorer_profile(explorer);
    const struct memory_row *row = selected_row(pane);
    if (!row || axis_act(explorer, action))
        return row != NULL;
    bool was_at_peak = explorer->axis.cursor_ns == row->peak_at_ns;
    struct sample_ref sample =
        sample_near(profile, row, explorer->axis.cursor_ns - (action == ACT_PREVIOUS), action == ACT_NEXT);
    struct span_ref op = action == ACT_ENTER && sample.series
                             ? op_running_at_sample(profile, sample.series, sample.index, &(size_t){ 0 })
                             : NO_SPAN;
    if (action == ACT_FIT ||
        (move_cursor(&pane->cursor, base->slots[SLOT_SHOWN]->table->row_count, base->height / 3, action) &&
         was_at_peak))
        axis_move_cursor(explorer, selected_row(pane)->peak_at_ns);
    else if ((action == ACT_NEXT || action == ACT_PREVIOUS) && sample.series)
        axis_move_cursor(explorer, series_time(&profile->series, sample.series, sample.index));
    else if (op.lane != NO_ID)
        explorer_set_subject(explorer, (struct subject){ .kind = SUBJECT_SPAN, .span = op });
    else if (action == ACT_ENTER)
        explorer_say(explorer, "No op is known to run here");
    return true;
}

static void click(struct pane *base, int x, int y)
{
    struct memory_pane *pane = (struct memory_pane *)base;
    if (pane->row_height && y >= pane->list_y)
        pane->cursor = pane->top + (size_t)((y - pane->list_y) / pane->row_height);
    if (x >= pane->label_width)
        axis_move_cursor(base->explorer, axis_time(&base->explorer->axis, x - pane->label_width));
}

static const char *selected_text(struct pane *pane)
{
    const struct memory_row *row = selected_row((struct memory_pane *)pane);
    return row ? row->name : NULL;
}

static bool table(struct pane *pane, struct table_view *view)
{
    const struct table *series = shown_table(pane);
    if (series)
        *view = (struct table_view){ .table = series, .count = series->row_count, .sort = SIZE_MAX };
    return series != NULL;
}

static bool offers(struct pane *pane, enum action action)
{
    return action != ACT_ENTER || explorer_profile(pane->explorer)->lanes.count;
}

static bool has_data(const struct explorer *explorer)
{
    return explorer_profile(explorer)->series.list.count > 0;
}

const struct pane_type memory_pane = {
    .title = "Memory",
    .size = sizeof(struct memory_pane),
    .keys = { &memory_keys, &axis_keys, &moving_keys },
    .has_data = has_data,
    .need = need,
    .draw = draw,
    .act = act,
    .click = click,
    .offers = offers,
    .wanted_height = wanted_height,
    .selected_text = selected_text,
    .table = table,
};
