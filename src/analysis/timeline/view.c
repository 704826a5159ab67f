#include "analysis/timeline/view.h"

#include "analysis/levels.h"
#include "base/minmax.h"
#include "base/sort.h"

#include <stdlib.h>

/* A folded lane that does not nest shows this many of its rows, one over the other. */
enum { MOST_ROWS_FOLDED = 4 };
enum { MOST_SPANS_RANKED = 1000000 };

const char *bar_label(const struct timeline_view *view, struct span_ref span)
{
    const struct lane *lane = profile_lane(view->timeline->profile, span);
    struct named_label label = naming_label(view->naming, lane->label[span.index]);
    return naming_text(view->naming, lane->own_ids ? label.op : label.name);
}

bool cell_is_faint(const struct timeline_view *view, struct timeline_cell cell)
{
    const struct lane *lane = profile_lane(view->timeline->profile, cell.span);
    return cell.dimmed || lane->side == SIDE_NEITHER || view->naming->kinds[lane->label[cell.span.index]] == KIND_WAIT;
}

uint8_t *op_colours(const struct naming *naming)
{
    enum { MOST_OPS_RANKED = 1 << 16 };
    const struct profile *profile = naming->profile;
    size_t room = MIN(profile->labels.count, MOST_OPS_RANKED), count = 0;
    int64_t *keys = NEW_ARRAY(int64_t, room);
    uint32_t *places = ids_new(naming_string_count(naming)), *ops = NEW_UNCLEARED(uint32_t, room);
    for (size_t i = 0; i < profile->labels.count && count < room; i++) {
        uint32_t op = naming_label(naming, i).op;
        if (places[op] == NO_ID)
            ops[places[op] = (uint32_t)count++] = op;
    }
    /* Colours need only a rough ranking, and training repeats itself, so the start of each lane is enough. */
    size_t enough = MOST_SPANS_RANKED / MAX(profile->lanes.count, 1) + 1;
    VEC_EACH(lane, profile->lanes) {
        for (uint32_t i = 0; lane->side != SIDE_NEITHER && i < MIN(lane->count, enough); i++) {
            uint32_t place = places[naming_label(naming, lane->label[i]).op];
            if (place != NO_ID)
                keys[place] -= lane->dur[i];
        }
    }
    sort_by_keys(keys, ops, count);
    for (uint32_t i = 0; i < count; i++)
        places[ops[i]] = i;
    uint8_t *colours = NEW_UNCLEARED(uint8_t, profile->labels.count);
    for (size_t i = 0; i < profile->labels.count; i++) {
        uint32_t op = naming_label(naming, i).op;
        colours[i] = (uint8_t)((places[op] == NO_ID ? op : places[op]) % OP_COLOURS);
    }
    mem_free(keys);
    mem_free(places);
    mem_free(ops);
    return colours;
}

void timeline_lay_out(const struct timeline *timeline, const uint32_t *rows_shown, bool headings, line_list *lines)
{
    const struct track *tracks = timeline->tracks->list;
    const char *group = "";
    lines->count = 0;
    for (uint32_t track = 0; track < timeline->tracks->count; track++) {
        if (!rows_shown[track])
            continue;
        if (headings && *tracks[track].thread && !same_text(group, tracks[track].group) && *tracks[track].group)
            VEC_PUSH(*lines, (struct timeline_line){ track, GROUP_HEADING });
        group = tracks[track].group;
        uint32_t rows = MIN(rows_shown[track], timeline->track_rows[track]);
        for (uint32_t row = 0; row < rows; row++)
            VEC_PUSH(*lines, (struct timeline_line){ track, rows == 1 ? FOLDED_ROW : row });
    }
}

uint32_t *tracks_in_selection(const struct selection *selection)
{
    uint32_t *shown = NEW_ARRAY(uint32_t, selection->naming->tracks.count);
    for (size_t l = 0; l < selection->profile->lanes.count; l++) {
        const struct lane *lane = &selection->profile->lanes.items[l];
        const struct recording *recording = lane_recording(selection->profile, lane);
        bool is_out_of_sight = lane->count == 1 && !lane->flags &&
                               (lane->start[0] > recording->end_ns || lane_end(lane, 0) < recording->start_ns);
        shown[selection->naming->tracks.of_lane[l]] |= selection->lanes[l].kept && !is_out_of_sight;
    }
    return shown;
}

struct cell_range {
    size_t first, end;
};

static size_t column_of(struct window window, int64_t time_ns, size_t width)
{
    time_ns = CLAMP(time_ns, window.from_ns, window.to_ns);
    return (size_t)(((__int128)time_ns - window.from_ns) * (__int128)width / ((__int128)window.to_ns - window.from_ns));
}

static void fill_from_row(const struct timeline_view *view, uint32_t l, uint32_t r, struct cell_range range,
                          size_t width, struct timeline_cell *cells)
{
    const struct timeline_row *row = &view->timeline->lanes[l].rows[r];
    int64_t from_ns = window_edge(view->window, range.first, width);
    uint32_t first = row_find(row, from_ns);
    int64_t busy_before = row_busy_before(row, first, from_ns);
    for (size_t x = range.first; x < range.end; x++) {
        int64_t to_ns = window_edge(view->window, x + 1, width);
        uint32_t end = first < row->count && row_start(row, first) < to_ns ? row_find(row, to_ns) : first;
        bool continues = first && row_full_end(row, first - 1) > from_ns;
        if (continues || first < end) {
            int64_t busy_after = row_busy_before(row, end, to_ns);
            float busy = to_ns > from_ns ? (float)(busy_after - busy_before) / (float)(to_ns - from_ns) : 1;
            uint32_t place = row_longest(row, first - continues, end);
            /* A long span that barely reaches into the cell should not hide what fills it. */
            if (continues && first < end && place < first && (row_full_end(row, place) - from_ns) * 2 < to_ns - from_ns)
                place = row_longest(row, first, end);
            if (busy > cells[x].busy || cells[x].span.lane == NO_ID) {
                cells[x].span = (struct span_ref){ l, row_span(row, place) };
                cells[x].busy = busy;
            }
            busy_before = busy_after;
        } else if (first == row->count) {
            break;
        } else { /* the cells before the next span's are empty too */
            x = MAX(x + 1, column_of(view->window, row_start(row, first), width)) - 1;
            to_ns = window_edge(view->window, x + 1, width);
        }
        first = end;
        from_ns = to_ns;
    }
}

static bool is_marked(const struct marks *marks, uint32_t l, uint32_t r, const struct timeline_row *row, uint32_t end,
                      int64_t from_ns)
{
    const struct lane_marks *lane = &marks->lanes[l];
    return lane->rows && mark_set_reaches(r == FOLDED_ROW ? &lane->whole : &lane->rows[r], row, end, from_ns);
}

static void mark_cells(const struct timeline_view *view, uint32_t l, uint32_t r, struct cell_range range, size_t width,
                       struct timeline_cell *cells)
{
    struct timeline_row row = view->timeline->lanes[l].rows[r == FOLDED_ROW ? 0 : r];
    if (!(view->lit && view->lit->lanes[l].rows) && !(view->kept && view->kept->lanes[l].rows))
        return;
    if (r == FOLDED_ROW) {
        row.spans = NULL;
        row.count = row.lane->count;
    }
    for (size_t x = range.first; x < range.end; x++) {
        int64_t from_ns = window_edge(view->window, x, width), to_ns = window_edge(view->window, x + 1, width);
        if (cells[x].span.lane == NO_ID)
            continue;
        uint32_t end =
            r == FOLDED_ROW ? (uint32_t)lower_bound(row.lane->start, row.count, to_ns) : row_find(&row, to_ns);
        cells[x].lit |= view->lit && is_marked(view->lit, l, r, &row, end, from_ns);
        cells[x].dimmed &= !(view->kept && is_marked(view->kept, l, r, &row, end, from_ns));
    }
}

void timeline_fill_cells(const struct timeline_view *view, struct timeline_line line, size_t width,
                         struct timeline_cell *cells)
{
    const struct profile *profile = view->timeline->profile;
    const struct track *track = &view->timeline->tracks->list[line.track];
    for (size_t x = 0; x < width; x++)
        cells[x] = (struct timeline_cell){ .span = NO_SPAN, .dimmed = view->kept != NULL };
    for (uint32_t i = 0; i < track->lane_count && line.row != GROUP_HEADING && width; i++) {
        uint32_t l = track->lanes[i], row_count = view->timeline->lanes[l].row_count;
        const struct lane *lane = &profile->lanes.items[l];
        const struct recording *recording = lane_recording(profile, lane);
        struct cell_range range = { 0, width };
        if (track->lane_count > 1)
            range = (struct cell_range){ column_of(view->window, recording->start_ns, width),
                                         MIN(column_of(view->window, recording->end_ns, width) + 1, width) };
        if (range.first >= range.end || (line.row != FOLDED_ROW && line.row >= row_count))
            continue;
        for (uint32_t r = 0; line.row == FOLDED_ROW && r < (lane->nests ? 1 : MIN(row_count, MOST_ROWS_FOLDED)); r++)
            fill_from_row(view, l, r, range, width, cells);
        if (line.row != FOLDED_ROW)
            fill_from_row(view, l, line.row, range, width, cells);
        mark_cells(view, l, line.row, range, width, cells);
    }
}

void legend_add_cells(struct legend *legend, const struct timeline_view *view, const struct timeline_cell *cells,
                      size_t width)
{
    for (size_t x = 0; x < width; x++) {
        const struct lane *lane =
            cells[x].span.lane == NO_ID ? NULL : profile_lane(view->timeline->profile, cells[x].span);
        if (!lane || lane->side == SIDE_NEITHER || cells[x].dimmed)
            continue;
        uint32_t label = lane->label[cells[x].span.index], op = naming_label(view->naming, label).op,
                 *index = idmap_at(&legend->index, op);
        if (*index == NO_ID)
            *index = (uint32_t)VEC_PUSH(
                legend->entries, (struct legend_entry){ naming_text(view->naming, op), view->colours[label], 0 });
        legend->entries.items[*index].cells += cells[x].busy;
    }
}

static int compare_entries(const void *first, const void *second)
{
    const struct legend_entry *a = first, *b = second;
    return a->cells != b->cells ? COMPARE(b->cells, a->cells) : strcmp(a->op, b->op);
}

void legend_sort(struct legend *legend)
{
    if (legend->entries.count)
        qsort(legend->entries.items, legend->entries.count, sizeof(struct legend_entry), compare_entries);
}

void legend_free(struct legend *legend)
{
    idmap_free(&legend->index);
    VEC_FREE(legend->entries);
}
