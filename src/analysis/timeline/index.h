/* The timeline's index: each lane's spans packed into rows, with a summary of each row, so that a frame costs what is
 * on screen. It is built once, beside the store, and then only read. */
#pragma once

#include "analysis/scope.h"
#include "base/parallel.h"
#include "store/tracks.h"

enum { ROW_BLOCK = 16, REACH_BLOCK = 64 };

/* Spans in start order. Each is drawn until it ends or the next one starts. */
struct timeline_row {
    const struct lane *lane;
    int64_t end_of_unfinished_ns;
    uint32_t *spans; /* indexes on the lane; NULL if the row is the whole lane */
    uint32_t count;
    int64_t *block_starts, *busy_before_block;
    uint32_t *longest; /* a binary tree over the blocks, of places in the row */
};

struct timeline_lane {
    struct timeline_row *rows;
    uint32_t row_count;
    uint8_t *furthest; /* of each REACH_BLOCK spans of the lane, the place of one that reaches furthest */
};

struct timeline {
    const struct profile *profile;
    const struct tracks *tracks;
    struct timeline_lane *lanes;
    uint32_t *track_rows; /* by track: the most rows of any of its lanes */
    struct arena arenas[MAX_WORKERS];
};

/* It serves any naming of the profile, but borrows the tracks of this one. NULL if cancelled. */
struct timeline *timeline_new(const struct naming *naming);
void timeline_free(struct timeline *timeline);

static inline uint32_t row_span(const struct timeline_row *row, uint32_t place)
{
    return row->spans ? row->spans[place] : place;
}

static inline int64_t row_start(const struct timeline_row *row, uint32_t place)
{
    return row->lane->start[row_span(row, place)];
}

/* As the span has it, or the end of the recording for one that never ended. */
static inline int64_t row_full_end(const struct timeline_row *row, uint32_t place)
{
    uint32_t i = row_span(row, place);
    return lane_has_flag(row->lane, i, SPAN_UNFINISHED) && row->lane->start[i] < row->end_of_unfinished_ns
               ? row->end_of_unfinished_ns
               : lane_end(row->lane, i);
}

/* The same, but a span of no length lasts one nanosecond. */
static inline int64_t row_reach(const struct timeline_row *row, uint32_t place)
{
    int64_t end = row_full_end(row, place);
    return end + (end == row_start(row, place));
}

/* The first place whose span starts at or after a time. */
uint32_t row_find(const struct timeline_row *row, int64_t time_ns);
/* How long the row is busy before a time. PLACE is row_find of that time. */
int64_t row_busy_before(const struct timeline_row *row, uint32_t place, int64_t time_ns);
/* The place of the longest span from FIRST up to END, the earliest of several. FIRST is below END. */
uint32_t row_longest(const struct timeline_row *row, uint32_t first, uint32_t end);
/* The row that holds a span, and its place there. */
uint32_t timeline_locate(const struct timeline *timeline, struct span_ref span, uint32_t *place);
