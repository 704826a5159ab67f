#include "analysis/timeline/index.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"
#include "store/nesting.h"

/* A span looks this many rows down for room, and is then drawn over others, so that packing stays linear. */
enum { DEEPEST_SEARCH = 64 };

static int64_t drawn_length(const struct timeline_row *row, uint32_t place)
{
    int64_t end = row_full_end(row, place);
    return (place + 1 < row->count ? MIN(end, row_start(row, place + 1)) : end) - row_start(row, place);
}

static uint32_t longer(const struct timeline_row *row, uint32_t a, uint32_t b)
{
    int64_t first = row_full_end(row, a) - row_start(row, a), second = row_full_end(row, b) - row_start(row, b);
    return first > second || (first == second && a < b) ? a : b;
}

static uint32_t block_count(const struct timeline_row *row)
{
    return (row->count + ROW_BLOCK - 1) / ROW_BLOCK;
}

static void summarise(struct timeline_row *row, struct arena *arena)
{
    size_t blocks = block_count(row);
    row->block_starts = ARENA_NEW(arena, int64_t, blocks);
    row->busy_before_block = ARENA_NEW(arena, int64_t, blocks);
    row->longest = ARENA_NEW(arena, uint32_t, 2 * blocks);
    int64_t busy_ns = 0;
    for (uint32_t block = 0, place = 0; block < blocks; block++) {
        int64_t longest_ns = -1;
        row->block_starts[block] = row_start(row, place);
        row->busy_before_block[block] = busy_ns;
        for (uint32_t end = MIN(place + ROW_BLOCK, row->count); place < end; place++) {
            int64_t length_ns = row_full_end(row, place) - row_start(row, place);
            busy_ns += drawn_length(row, place);
            row->longest[blocks + block] = length_ns > longest_ns ? place : row->longest[blocks + block];
            longest_ns = MAX(longest_ns, length_ns);
        }
    }
    for (size_t node = blocks; node-- > 1;)
        row->longest[node] = longer(row, row->longest[2 * node], row->longest[2 * node + 1]);
}

/* Each span goes below its parent, on the first row that is free. Rounding may make neighbours overlap a little. */
static void pack(struct timeline_lane *packed, struct timeline_row whole, struct arena *arena)
{
    const struct lane *lane = whole.lane;
    uint32_t *row_of = NEW_UNCLEARED(uint32_t, lane->count);
    VEC(int64_t) free_from = { 0 };
    VEC(uint32_t) counts = { 0 };
    for (uint32_t i = 0; i < lane->count; i++) {
        uint32_t parent = lane_parent(lane, i), row = parent == NO_ID ? 0 : row_of[parent] + 1;
        for (uint32_t deepest = row + DEEPEST_SEARCH - 1;
             row < MIN(counts.count, deepest) && free_from.items[row] > lane->start[i];)
            row++;
        while (row >= free_from.count) {
            VEC_PUSH(counts, 0);
            VEC_PUSH(free_from, 0);
        }
        free_from.items[row] = row_full_end(&whole, i) - OVERHANG_NS;
        counts.items[row]++;
        row_of[i] = row;
    }
    packed->row_count = (uint32_t)counts.count;
    packed->rows = ARENA_NEW(arena, struct timeline_row, counts.count);
    uint32_t *spans = counts.count > 1 ? ARENA_NEW(arena, uint32_t, lane->count) : NULL;
    for (size_t row = 0, used = 0; row < counts.count; used += counts.items[row++]) {
        packed->rows[row] = whole;
        packed->rows[row].spans = spans ? spans + used : NULL;
        packed->rows[row].count = spans ? 0 : lane->count;
    }
    for (uint32_t i = 0; spans && i < lane->count; i++)
        packed->rows[row_of[i]].spans[packed->rows[row_of[i]].count++] = i;
    mem_free(row_of);
    VEC_FREE(free_from);
    VEC_FREE(counts);
}

static void keep_whole(struct timeline_lane *packed, struct timeline_row whole, struct arena *arena)
{
    whole.count = whole.lane->count;
    packed->row_count = 1;
    packed->rows = memcpy(ARENA_NEW(arena, struct timeline_row, 1), &whole, sizeof whole);
}

static void find_furthest(struct timeline_lane *packed, struct timeline_row whole, struct arena *arena)
{
    packed->furthest = ARENA_NEW(arena, uint8_t, whole.lane->count / REACH_BLOCK + 1);
    for (uint32_t first = 0; first < whole.lane->count; first += REACH_BLOCK) {
        int64_t furthest_ns = INT64_MIN;
        uint8_t furthest = 0;
        for (uint8_t k = 0, count = (uint8_t)MIN(whole.lane->count - first, REACH_BLOCK); k < count; k++) {
            int64_t reach_ns = row_reach(&whole, first + k);
            furthest = reach_ns > furthest_ns ? k : furthest;
            furthest_ns = MAX(furthest_ns, reach_ns);
        }
        packed->furthest[first / REACH_BLOCK] = furthest;
    }
}

static void index_lane(void *context, size_t index, size_t worker)
{
    struct timeline *timeline = context;
    const struct lane *lane = &timeline->profile->lanes.items[index];
    struct timeline_lane *packed = &timeline->lanes[index];
    struct arena *arena = &timeline->arenas[worker];
    struct timeline_row whole = { .lane = lane,
                                  .end_of_unfinished_ns = lane_recording(timeline->profile, lane)->end_ns };
    if (cancel_requested())
        return;
    if (lane->count && !lane->parent && lane->side != SIDE_NEITHER && lane_is_in_single_file(lane))
        keep_whole(packed, whole, arena);
    else
        pack(packed, whole, arena);
    find_furthest(packed, whole, arena);
    for (uint32_t row = 0; row < packed->row_count && !cancel_requested(); row++)
        summarise(&packed->rows[row], arena);
}

struct timeline *timeline_new(const struct naming *naming)
{
    const struct profile *profile = naming->profile;
    struct timeline *timeline = NEW(struct timeline);
    timeline->profile = profile;
    timeline->lanes = NEW_ARRAY(struct timeline_lane, profile->lanes.count);
    timeline->tracks = &naming->tracks;
    parallel_run(profile_workers(profile), profile->lanes.count, index_lane, timeline);
    timeline->track_rows = NEW_ARRAY(uint32_t, timeline->tracks->count);
    for (size_t l = 0; l < profile->lanes.count; l++) {
        uint32_t *rows = &timeline->track_rows[timeline->tracks->of_lane[l]];
        *rows = MAX(*rows, timeline->lanes[l].row_count);
    }
    if (!cancel_requested())
        return timeline;
    timeline_free(timeline);
    return NULL;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        arena_free(&timeline->arenas[worker]);
    mem_free(timeline->lanes);
    mem_free(timeline->track_rows);
    mem_free(timeline);
}

uint32_t row_find(const struct timeline_row *row, int64_t time_ns)
{
    uint32_t block = (uint32_t)lower_bound(row->block_starts, block_count(row), time_ns);
    uint32_t place = block ? (block - 1) * ROW_BLOCK + 1 : 0;
    while (place < row->count && row_start(row, place) < time_ns)
        place++;
    return place;
}

int64_t row_busy_before(const struct timeline_row *row, uint32_t place, int64_t time_ns)
{
    if (!place--)
        return 0;
    int64_t busy_ns = row->busy_before_block[place / ROW_BLOCK];
    for (uint32_t at = place - place % ROW_BLOCK; at < place; at++)
        busy_ns += drawn_length(row, at);
    return busy_ns + MIN(row_full_end(row, place), time_ns) - row_start(row, place);
}

uint32_t row_longest(const struct timeline_row *row, uint32_t first, uint32_t end)
{
    uint32_t best = first;
    while (first < end && first % ROW_BLOCK)
        best = longer(row, best, first++);
    while (first < end && end % ROW_BLOCK)
        best = longer(row, best, --end);
    for (uint32_t low = block_count(row) + first / ROW_BLOCK, high = block_count(row) + end / ROW_BLOCK; low < high;
         low /= 2, high /= 2) {
        if (low % 2)
            best = longer(row, best, row->longest[low++]);
        if (high % 2)
            best = longer(row, best, row->longest[--high]);
    }
    return best;
}

uint32_t timeline_locate(const struct timeline *timeline, struct span_ref span, uint32_t *place)
{
    const struct timeline_lane *lane = &timeline->lanes[span.lane];
    for (uint32_t index = 0; index < lane->row_count; index++) {
        const struct timeline_row *row = &lane->rows[index];
        *place = row_find(row, row->lane->start[span.index]);
        while (*place < row->count && row_span(row, *place) < span.index)
            ++*place;
        if (*place < row->count && row_span(row, *place) == span.index)
            return index;
    }
    return *place = 0;
}
