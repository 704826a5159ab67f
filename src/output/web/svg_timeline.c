#include "output/web/svg_timeline.h"

#include "base/minmax.h"
#include "base/text.h"
#include "draw/ticks.h"
#include "output/web/svg.h"

enum {
    LABEL_WIDTH = 200,
    PLOT_WIDTH = SVG_WIDTH - LABEL_WIDTH - 20,
    BAR_HEIGHT = SVG_LINE - 3,
    FAINT = OP_COLOURS,
    NARROWEST_BAR = 2
};

struct painter {
    struct buffer *out;
    const struct timeline_view *view;
    size_t *bars_left;
    struct timeline_cell cells[PLOT_WIDTH];
    struct buffer paths[OP_COLOURS + 1]; /* the spans that are drawn together, by colour */
    struct buffer tooltip;
};

static size_t colour_of(const struct timeline_view *view, struct timeline_cell cell)
{
    const struct lane *lane = profile_lane(view->timeline->profile, cell.span);
    uint32_t label = lane->label[cell.span.index];
    return cell_is_faint(view, cell) ? FAINT : view->colours[label];
}

static const char *colour_text(size_t colour)
{
    return colour == FAINT ? "#b4b8bf" : svg_colour(colour);
}

static void add_bar(struct painter *painter, int first, int end, int y)
{
    struct span_ref span = painter->cells[first].span;
    const struct lane *lane = profile_lane(painter->view->timeline->profile, span);
    const struct naming *naming = painter->view->naming;
    const char *name = naming_text(naming, naming_label(naming, lane->label[span.index]).name);
    painter->tooltip.length = 0;
    buffer_printf(&painter->tooltip, "%s at %s: %.*s",
                  lane_has_flag(lane, span.index, SPAN_UNFINISHED) ? "never ended"
                                                                   : format_ns((double)lane->dur[span.index]).text,
                  format_ns((double)lane->start[span.index]).text, LONGEST_TOOLTIP, name);
    svg_box(painter->out, LABEL_WIDTH + first, y, end - first - 0.5, BAR_HEIGHT,
            colour_text(colour_of(painter->view, painter->cells[first])), buffer_text(&painter->tooltip));
    int room = (end - first - 6) / SVG_CHARACTER;
    if (room >= 4) {
        buffer_add_text(painter->out, "<g fill=\"#14171a\" pointer-events=\"none\">");
        svg_text(painter->out, LABEL_WIDTH + first + 3, y + 12, "start", bar_label(painter->view, span),
                 (size_t)room - 1);
        buffer_add_text(painter->out, "</g>");
    }
    --*painter->bars_left;
}

static int height_of(struct timeline_cell cell)
{
    return BAR_HEIGHT * (int)CLAMP(ceilf(cell.busy * 3), 1, 3) / 3;
}

static void add_line(struct painter *painter, int y, size_t narrowest_bar)
{
    const struct timeline_cell *cells = painter->cells;
    for (int first = 0, end = 0; first < PLOT_WIDTH; first = end) {
        struct span_ref span = cells[first].span;
        while (end < PLOT_WIDTH && cells[end].span.lane == span.lane && cells[end].span.index == span.index)
            end++;
        if (span.lane == NO_ID)
            continue;
        if ((size_t)(end - first) >= narrowest_bar && *painter->bars_left) {
            add_bar(painter, first, end, y);
            continue;
        }
        int height = end - first > 2 ? BAR_HEIGHT : height_of(cells[first]);
        buffer_printf(&painter->paths[colour_of(painter->view, cells[first])], "M%d %dh%dv-%dh-%dz",
                      LABEL_WIDTH + first, y + BAR_HEIGHT, end - first, height, end - first);
    }
}

static void add_name(struct buffer *out, const struct timeline_view *view, struct timeline_line line, int y)
{
    const struct track *track = &view->timeline->tracks->list[line.track];
    bool has_heading = *track->thread && *track->group;
    if (line.row == GROUP_HEADING) {
        buffer_add_text(out, "<g font-weight=\"600\">");
        svg_text(out, 0, y + 13, "start", track->group, SVG_WIDTH / SVG_CHARACTER);
        buffer_add_text(out, "</g>");
    } else if (line.row == 0 || line.row == FOLDED_ROW) {
        svg_text(out, has_heading ? 12 : 0, y + 12, "start", has_heading ? track->thread : track->name,
                 LABEL_WIDTH / SVG_CHARACTER - 2);
    }
}

/* Ops such as autograd's differ only at the end, so a long one loses its middle. */
static void add_key_text(struct buffer *out, int x, int y, const char *op, size_t most_characters)
{
    struct buffer text = { 0 };
    size_t count = 0, head = most_characters / 3;
    for (const char *at = op; *at; count++)
        utf8_next(&at);
    for (size_t i = 0; *op; i++) {
        const char *first = op;
        utf8_next(&op);
        if (count <= most_characters || i < head || count - i < most_characters - head)
            buffer_add(&text, first, (size_t)(op - first));
        else if (i == head)
            buffer_add_text(&text, "…");
    }
    svg_text(out, x, y, "start", buffer_text(&text), most_characters);
    buffer_free(&text);
}

static int add_legend(struct buffer *out, struct legend *legend, int y)
{
    enum { WIDEST_KEY = 36, MOST_KEYS = 18 };
    int x = 0;
    legend_sort(legend);
    for (size_t i = 0; i < MIN(legend->entries.count, MOST_KEYS); i++) {
        const struct legend_entry *entry = &legend->entries.items[i];
        int width = 30 + SVG_CHARACTER * MIN(text_width(entry->op), WIDEST_KEY);
        if (x + width > SVG_WIDTH) {
            x = 0;
            y += SVG_LINE;
        }
        svg_box(out, x, y + 3, 10, 10, svg_colour(entry->colour), NULL);
        add_key_text(out, x + 14, y + 12, entry->op, WIDEST_KEY);
        x += width;
    }
    return y + SVG_LINE + 8;
}

int svg_timeline(struct buffer *out, const struct timeline_view *view, size_t *bars_left)
{
    struct painter *painter = NEW(struct painter);
    struct legend legend = { 0 };
    painter->out = out;
    painter->view = view;
    painter->bars_left = bars_left;
    int y = SVG_LINE + 6;
    struct ticks ticks =
        fitting_ticks((double)view->window.from_ns, (double)view->window.to_ns, UNIT_TIME, PLOT_WIDTH, SVG_CHARACTER);
    for (size_t i = 0; i < ticks.count; i++) {
        svg_grid_line(out, LABEL_WIDTH + PLOT_WIDTH * ticks.share[i], SVG_LINE, 0,
                      (double)view->line_count * SVG_LINE + 6);
        svg_text(out, LABEL_WIDTH + PLOT_WIDTH * ticks.share[i], 13, ticks.share[i] > 0.96 ? "end" : "middle",
                 ticks.label[i].text, SIZE_MAX);
    }
    for (size_t i = 0; i < view->line_count; i++, y += SVG_LINE) {
        add_name(out, view, view->lines[i], y);
        timeline_fill_cells(view, view->lines[i], PLOT_WIDTH, painter->cells);
        legend_add_cells(&legend, view, painter->cells, PLOT_WIDTH);
        /* Wide enough that the lines still to come cannot run out. */
        add_line(painter, y, MAX(NARROWEST_BAR, (view->line_count - i) * PLOT_WIDTH / (4 * *bars_left + 1)));
    }
    for (size_t colour = 0; colour < COUNT_OF(painter->paths); colour++) {
        if (painter->paths[colour].length)
            buffer_printf(out, "<path fill=\"%s\" d=\"%s\"/>", colour_text(colour),
                          buffer_text(&painter->paths[colour]));
        buffer_free(&painter->paths[colour]);
    }
    y = add_legend(out, &legend, y + 8);
    legend_free(&legend);
    buffer_free(&painter->tooltip);
    mem_free(painter);
    return y;
}
