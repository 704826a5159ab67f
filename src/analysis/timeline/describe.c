#include "analysis/timeline/describe.h"

#include "analysis/coverage.h"
#include "base/progress.h"

struct lane_row {
    const char *name, *side;
    int64_t spans, first_ns, last_ns, busy_ns;
};

#define LANE(member) FIELD(struct lane_row, member)
static const struct column columns[] = {
    { "lane", "Lane", UNIT_TEXT, COLUMN_MAIN, "Its name, as --lane matches it", LANE(name) },
    { "side", "Side", UNIT_TEXT, COLUMN_MAIN, "host, device or aside", LANE(side) },
    { "spans", "Spans", UNIT_COUNT, COLUMN_MAIN, "Spans in scope", LANE(spans) },
    { "first_ns", "First", UNIT_TIME, COLUMN_MAIN | COLUMN_ASCENDING, "When the first of them starts", LANE(first_ns) },
    { "last_ns", "Last", UNIT_TIME, COLUMN_MAIN | COLUMN_ASCENDING, "When the last of them ends", LANE(last_ns) },
    { "busy_ns", "Busy", UNIT_NS, COLUMN_MAIN, "Time under at least one of them", LANE(busy_ns) },
};
const struct columns lane_columns = COLUMNS(columns);

/* The context of the lane table, which keeps alive what the pictures refer to. */
struct pictures {
    struct selection *selection;
    struct timeline *timeline;
    struct marks *kept;
    uint8_t *colours;
    line_list lines;
};

static void pictures_free(void *context)
{
    struct pictures *pictures = context;
    selection_free(pictures->selection);
    timeline_free(pictures->timeline);
    marks_free(pictures->kept);
    mem_free(pictures->colours);
    VEC_FREE(pictures->lines);
    mem_free(pictures);
}

static void measure_lane(const struct selection *selection, uint32_t l, struct lane_row *row)
{
    const struct lane *lane = &selection->profile->lanes.items[l];
    struct window always = { INT64_MIN, INT64_MAX };
    struct coverage busy = { &always, 1, 0, INT64_MIN, &row->busy_ns };
    struct span_batch batch;
    EACH_BATCH(batch, selection, l) {
        for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
            if (batch.rows[k] == NO_ID)
                continue;
            row->first_ns = row->spans++ ? MIN(row->first_ns, lane->start[i]) : lane->start[i];
            row->last_ns = MAX(row->last_ns, lane_end(lane, i));
            coverage_add(&busy, lane->start[i], lane_end(lane, i));
        }
    }
}

static void fill_lanes(struct table *table, const struct selection *selection)
{
    table->row_count = 0;
    for (uint32_t t = 0; t < selection->naming->tracks.count; t++) {
        const struct track *track = &selection->naming->tracks.list[t];
        struct lane_row row = { .name = track->name, .side = side_names[track->side], .last_ns = ABSENT };
        for (uint32_t i = 0; i < track->lane_count; i++)
            measure_lane(selection, track->lanes[i], &row);
        if (row.spans)
            *TABLE_ROW(table, struct lane_row, table->row_count++) = row;
    }
}

/* Shows fewer rows of each lane, and at last fewer lanes, until the lines fit. */
static void choose_lines(struct pictures *pictures, uint32_t depth, size_t most_lines, struct page *page)
{
    uint32_t *shown = tracks_in_selection(pictures->selection), deepest = 0;
    for (;; depth = (depth + 1) / 2) {
        for (uint32_t t = 0; t < pictures->timeline->tracks->count; t++) {
            shown[t] = shown[t] ? depth : 0;
            deepest = shown[t] ? MAX(deepest, pictures->timeline->track_rows[t]) : deepest;
        }
        timeline_lay_out(pictures->timeline, shown, true, &pictures->lines);
        if (pictures->lines.count <= most_lines || depth == 1)
            break;
    }
    if (deepest > depth)
        page_line(page, TONE_DIM, "Up to %s of a lane, of %u; --depth sets how many", format_plural(depth, "row").text,
                  deepest);
    if (pictures->lines.count > most_lines)
        page_line(page, TONE_DIM, "%s left out; choose lanes with --lane or --rank",
                  format_plural((int64_t)(pictures->lines.count - most_lines), "more line").text);
    pictures->lines.count = MIN(pictures->lines.count, most_lines);
    mem_free(shown);
}

static void add_pictures(const struct query *query, const struct timeline_request *request, struct pictures *pictures,
                         struct page *page)
{
    enum { MOST_PICTURES = 24 };
    struct window extent = scope_extent(query);
    int64_t length_ns = extent.to_ns - extent.from_ns,
            page_ns = request->page_ns ? MIN(request->page_ns, length_ns) : length_ns;
    if ((length_ns - 1) / page_ns >= MOST_PICTURES) {
        page_ns = (length_ns - 1) / MOST_PICTURES + 1;
        page_line(page, TONE_DIM, "Pages are %s long, so that there are no more than %d",
                  format_ns((double)page_ns).text, MOST_PICTURES);
    }
    size_t count = (size_t)MAX((length_ns - 2) / page_ns + 1, 1); /* the extent reaches one past the end */
    choose_lines(pictures, request->depth, request->most_lines ? MAX(request->most_lines / count, 1) : SIZE_MAX, page);
    pictures->colours = op_colours(query->naming);
    if (scope_has_filter(query->scope) || query->scope->steps.count)
        pictures->kept = marks_new(pictures->timeline, pictures->selection, NO_ID);
    for (size_t i = 0; i < count && pictures->lines.count; i++) {
        struct timeline_view *view = ARENA_NEW(&page->arena, struct timeline_view, 1);
        int64_t from_ns = extent.from_ns + (int64_t)i * page_ns;
        *view = (struct timeline_view){
            pictures->timeline, query->naming,         pictures->colours,    { from_ns, from_ns + page_ns }, NULL,
            pictures->kept,     pictures->lines.items, pictures->lines.count
        };
        VEC_PUSH(page->parts, (struct part){ .kind = PART_TIMELINE, .timeline = view });
    }
    if (!pictures->lines.count)
        page_line(page, TONE_DIM, "No lanes in scope");
}

bool timeline_describe(const struct query *query, const struct timeline_request *request, struct page *page,
                       struct error *err)
{
    struct selection *selection = selection_new(query, ALL_SIDES, err);
    if (!selection)
        return false;
    struct pictures *pictures = NEW(struct pictures);
    struct table *table =
        page_own(page, table_new(&lane_columns, selection->naming->tracks.count, sizeof(struct lane_row)));
    pictures->selection = selection;
    table->context = pictures;
    table->free_context = pictures_free;
    page->data = table;
    fill_lanes(table, selection);
    pictures->timeline = request->with_pictures ? timeline_new(query->naming) : NULL;
    if (pictures->timeline)
        add_pictures(query, request, pictures, page);
    return cancel_check(err);
}
