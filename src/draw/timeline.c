#include "draw/timeline.h"

#include "base/minmax.h"
#include "draw/chart.h"
#include "draw/glyphs.h"

#include <stdio.h>

enum { NARROWEST_BAR = 3, LIT_STYLE = COLOUR_YELLOW | STYLE_BOLD };

int timeline_label_width(int width)
{
    return MIN(CLAMP(width / 5, 18, 32), width / 2);
}

static unsigned style_of(const struct timeline_view *view, struct timeline_cell cell)
{
    const struct lane *lane = profile_lane(view->timeline->profile, cell.span);
    uint32_t label = lane->label[cell.span.index];
    if (cell.lit)
        return LIT_STYLE;
    if (lane_has_flag(lane, cell.span.index, SPAN_UNFINISHED) && !cell.dimmed)
        return COLOUR_RED;
    return cell_is_faint(view, cell) ? STYLE_DIM : COLOUR_OF_OPS + (unsigned)view->colours[label];
}

static uint32_t shade_of(float busy)
{
    int level = busy >= 0.875F ? 3 : busy >= 0.5F ? 2 : busy >= 0.2F;
    return glyph(level == 3 ? FULL_BLOCK : LIGHT_SHADE + (uint32_t)level, ".:+#"[level]);
}

/* Without colour, the glyph has to say what is lit and what is dimmed. */
static uint32_t plain_or(struct timeline_cell cell, uint32_t otherwise)
{
    return draw_has_colour() ? otherwise : cell.lit ? '*' : cell.dimmed ? '\'' : otherwise;
}

static void draw_span(struct canvas canvas, const struct timeline_view *view, const struct timeline_cell *cells,
                      int first, int end)
{
    const struct lane *lane = profile_lane(view->timeline->profile, cells[first].span);
    uint32_t i = cells[first].span.index;
    bool unfinished = lane_has_flag(lane, i, SPAN_UNFINISHED),
         solid = draw_has_colour() && !cells[first].dimmed && lane->side != SIDE_NEITHER;
    /* A folded lane lights up where its hidden rows do, so the fill goes cell by cell. */
    for (int x = first; x < end; x++)
        canvas_put(canvas, x, 0, solid ? ' ' : plain_or(cells[x], lane->side == SIDE_NEITHER ? '-' : '='), 0);
    canvas_put(canvas, first, 0, lane->start[i] < view->window.from_ns ? '<' : '[', 0);
    canvas_put(canvas, end - 1, 0, unfinished ? '?' : lane_end(lane, i) > view->window.to_ns ? '>' : ']', 0);
    if (end - first > NARROWEST_BAR + 1)
        canvas_fit_text(canvas, first + 1, 0, end - first - 2 - (!draw_has_colour() && cells[first].lit),
                        bar_label(view, cells[first].span), 0, NULL);
    for (int x = first; x < end; x++)
        canvas_restyle(canvas, x, 0, 1, ~0U, style_of(view, cells[x]) | (solid ? STYLE_REVERSE : 0));
}

static void draw_cells(struct canvas canvas, const struct timeline_view *view, const struct timeline_cell *cells)
{
    for (int first = 0, end = 0; first < canvas.width; first = end) {
        struct span_ref span = cells[first].span;
        while (end < canvas.width && cells[end].span.lane == span.lane && cells[end].span.index == span.index)
            end++;
        if (span.lane == NO_ID)
            continue;
        bool is_instant =
            profile_label(view->timeline->profile, profile_lane(view->timeline->profile, span), span.index)->kind ==
            KIND_INSTANT;
        if (end - first >= NARROWEST_BAR)
            draw_span(canvas, view, cells, first, end);
        for (int x = first; end - first < NARROWEST_BAR && x < end; x++)
            canvas_put(canvas, x, 0, is_instant ? glyph(DIAMOND, '!') : plain_or(cells[x], shade_of(cells[x].busy)),
                       style_of(view, cells[x]));
    }
}

static void draw_name(struct canvas canvas, const struct timeline_view *view, size_t index, bool is_top,
                      bool under_headings)
{
    struct timeline_line line = view->lines[index];
    const struct track *track = &view->timeline->tracks->list[line.track];
    bool is_first = line.row == 0 || line.row == FOLDED_ROW,
         has_heading = under_headings && *track->thread && *track->group;
    uint32_t shown = line.row == FOLDED_ROW ? 1 : line.row + 1, rows = view->timeline->track_rows[line.track];
    char hidden[16] = "";
    if (shown < rows && (index + 1 == view->line_count || view->lines[index + 1].track != line.track))
        snprintf(hidden, sizeof hidden, " +%u", rows - shown);
    int room = canvas.width - 1 - (int)strlen(hidden);
    const char *name = has_heading ? track->thread : track->name, *number = strrchr(track->thread, ' ');
    char shorter[64];
    /* Of "PC 2, JVM 3, Thread 48", the numbers matter most. */
    if (!has_heading && *track->group && number && is_digit(number[1]) && text_width(name) > room &&
        snprintf(shorter, sizeof shorter, "%s,%s", track->group, number) < (int)sizeof shorter)
        name = shorter;
    if (is_first || is_top)
        canvas_fit_text(canvas, has_heading, 0, room - has_heading, name, track->side == SIDE_NEITHER ? STYLE_DIM : 0,
                        NULL);
    canvas_text(canvas, room, 0, hidden, STYLE_DIM);
}

void draw_timeline_lines(struct canvas canvas, const struct timeline_view *view, size_t first, bool under_headings,
                         struct legend *legend)
{
    int label_width = timeline_label_width(canvas.width), width = canvas.width - label_width;
    struct timeline_cell *cells = NEW_UNCLEARED(struct timeline_cell, (size_t)width);
    for (int y = 0; y < canvas.height && first + (size_t)y < view->line_count; y++) {
        struct timeline_line line = view->lines[first + (size_t)y];
        if (line.row == GROUP_HEADING) {
            canvas_fit_text(canvas, 0, y, canvas.width, view->timeline->tracks->list[line.track].group, STYLE_BOLD,
                            NULL);
            continue;
        }
        draw_name(canvas_part(canvas, 0, y, label_width, 1), view, first + (size_t)y, y == 0, under_headings);
        timeline_fill_cells(view, line, (size_t)width, cells);
        draw_cells(canvas_part(canvas, label_width, y, width, 1), view, cells);
        legend_add_cells(legend, view, cells, (size_t)width);
    }
    mem_free(cells);
}

static int draw_key(struct canvas canvas, int x, uint32_t character, unsigned style, const char *text)
{
    enum { WIDEST_KEY = 26 };
    int width = MIN(text_width(text), WIDEST_KEY);
    if (x + 2 + width > canvas.width)
        return canvas.width;
    canvas_put(canvas, x, 0, character, style);
    return canvas_fit_text(canvas, x + 2, 0, width, text, 0, NULL) + 2;
}

void draw_timeline_legend(struct canvas canvas, struct legend *legend, bool has_lit)
{
    int x = has_lit ? draw_key(canvas, 0, draw_has_colour() ? glyph(SQUARE, '#') : '*', LIT_STYLE, "selected") : 0;
    if (!draw_has_colour()) {
        x = draw_key(canvas, x, shade_of(0), 0, "under 20% busy");
        x = draw_key(canvas, x, shade_of(0.3F), 0, "under 50%");
        x = draw_key(canvas, x, shade_of(0.6F), 0, "most");
        draw_key(canvas, x, shade_of(1), 0, "all");
        return;
    }
    bool named[256] = { false }; /* ops may share a colour, which then stands for the larger */
    legend_sort(legend);
    VEC_EACH(entry, legend->entries) {
        enum colour colour = COLOUR_OF_OPS + entry->colour;
        if (!named[terminal_colour(colour)])
            x = draw_key(canvas, x, glyph(SQUARE, '#'), colour, entry->op);
        named[terminal_colour(colour)] = true;
    }
}

int timeline_height(const struct timeline_view *view)
{
    return (int)view->line_count + 2;
}

void draw_timeline(struct canvas canvas, const struct timeline_view *view)
{
    int label_width = timeline_label_width(canvas.width);
    struct legend legend = { 0 };
    draw_ruler(canvas_part(canvas, label_width, 0, canvas.width, 1), (double)view->window.from_ns,
               (double)view->window.to_ns, UNIT_TIME, STYLE_DIM);
    draw_timeline_lines(canvas_part(canvas, 0, 1, canvas.width, canvas.height - 2), view, 0, true, &legend);
    draw_timeline_legend(canvas_part(canvas, 0, canvas.height - 1, canvas.width, 1), &legend, false);
    legend_free(&legend);
}
