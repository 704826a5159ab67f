#include "analysis/timeline/marks.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"

#include <endian.h>

static size_t word_count(uint32_t count)
{
    return count / 64 + 1;
}

struct marking {
    const struct timeline *timeline;
    struct marks *marks;
    uint32_t group;
};

static inline uint64_t bits_of_rows(const uint32_t *rows, size_t count, uint32_t group)
{
    uint8_t is_marked[64] = { 0 };
    bool takes_all = group == NO_ID;
    for (size_t k = 0; k < count; k++)
        is_marked[k] = (rows[k] == group) != takes_all;
    uint64_t bits = 0, eight;
    for (size_t k = 0; k < sizeof is_marked; k += 8) {
        memcpy(&eight, is_marked + k, sizeof eight);
        bits |= le64toh(eight) * 0x0102040810204080U >> 56 << k; /* the product gathers a bit from each byte */
    }
    return bits;
}

/* Two parts may meet inside a word. */
static void mark_batch(void *context, const struct span_batch *batch, size_t part)
{
    const struct marking *marking = context;
    uint64_t *words = marking->marks->lanes[batch->lane].whole.bits;
    (void)part;
    for (uint32_t k = 0, count; k < batch->count; k += count) {
        uint32_t index = batch->first + k;
        count = MIN(64 - index % 64, batch->count - k);
        /* A known length lets the compiler use vectors. */
        uint64_t bits = count == 64 ? bits_of_rows(batch->rows + k, 64, marking->group)
                                    : bits_of_rows(batch->rows + k, count, marking->group);
        if (count == 64)
            words[index / 64] = bits;
        else
            __atomic_fetch_or(&words[index / 64], bits << index % 64, __ATOMIC_RELAXED);
    }
}

static bool has_any(const uint64_t *words, uint32_t count)
{
    size_t word = 0;
    while (word < word_count(count) && !words[word])
        word++;
    return word < word_count(count);
}

_Static_assert(REACH_BLOCK == 64, "a block is a word of marks");

/* FURTHEST is the lane's if the row is the whole lane, and else NULL. */
static void find_reaches(struct mark_set *set, struct timeline_row row, const uint8_t *furthest, struct arena *arena)
{
    const struct lane lane = *row.lane;
    int64_t reach_ns = INT64_MIN;
    row.lane = &lane;
    set->reach_ns = ARENA_NEW(arena, int64_t, word_count(row.count));
    for (uint32_t word = 0; word < word_count(row.count); word++) {
        set->reach_ns[word] = reach_ns;
        uint64_t bits = set->bits[word];
        if (bits && row.spans) /* in a row, the last to start is the last to be drawn */
            bits = 1ULL << (63 - __builtin_clzll(bits));
        else if (furthest && bits >> furthest[word] & 1)
            bits = 1ULL << furthest[word];
        for (; bits; bits &= bits - 1) {
            int64_t own_ns = row_reach(&row, word * 64 + (uint32_t)__builtin_ctzll(bits));
            reach_ns = MAX(reach_ns, own_ns);
        }
    }
}

static void mark_row(struct mark_set *set, const struct timeline_row *row, const uint64_t *of_lane, struct arena *arena)
{
    const uint32_t *spans = row->spans;
    for (uint32_t first = 0; first < row->count; first += 64) {
        uint64_t bits = 0;
#pragma GCC unroll 4
        for (size_t place = MIN(first + 64, row->count); place-- > first;)
            bits = 2 * bits + (of_lane[spans[place] / 64] >> spans[place] % 64 & 1);
        if (bits && !set->bits)
            set->bits = ARENA_NEW(arena, uint64_t, word_count(row->count));
        if (bits)
            set->bits[first / 64] = bits;
    }
    if (set->bits)
        find_reaches(set, *row, NULL, arena);
}

/* Each lane is two tasks, since one lane often has most of the spans. */
static void finish_lane(void *context, size_t task, size_t worker)
{
    const struct marking *marking = context;
    struct lane_marks *lane = &marking->marks->lanes[task / 2];
    const struct timeline_lane *packed = &marking->timeline->lanes[task / 2];
    struct arena *arena = &marking->marks->arenas[worker];
    if (!lane->whole.bits || cancel_requested())
        return;
    if (task % 2) {
        for (uint32_t r = 0; packed->row_count > 1 && r < packed->row_count && !cancel_requested(); r++)
            mark_row(&lane->rows[r], &packed->rows[r], lane->whole.bits, arena);
        return;
    }
    struct timeline_row whole = packed->rows[0];
    whole.spans = NULL;
    whole.count = whole.lane->count;
    find_reaches(&lane->whole, whole, packed->furthest, arena);
}

struct marks *marks_new(const struct timeline *timeline, const struct selection *selection, uint32_t group)
{
    const struct profile *profile = timeline->profile;
    struct marks *marks = NEW(struct marks);
    struct marking marking = { timeline, marks, group };
    marks->lanes = ARENA_NEW(marks->arenas, struct lane_marks, profile->lanes.count);
    for (size_t l = 0; l < profile->lanes.count; l++)
        if (selection->lanes[l].kept)
            marks->lanes[l].whole.bits = ARENA_NEW(marks->arenas, uint64_t, word_count(profile->lanes.items[l].count));
    selection_share_out(selection, selection_part_count(selection, 0), mark_batch, &marking);
    for (size_t l = 0; l < profile->lanes.count; l++) {
        struct lane_marks *lane = &marks->lanes[l];
        uint32_t row_count = timeline->lanes[l].row_count;
        if (lane->whole.bits && has_any(lane->whole.bits, profile->lanes.items[l].count))
            lane->rows = row_count == 1 ? &lane->whole : ARENA_NEW(marks->arenas, struct mark_set, row_count);
        else
            lane->whole.bits = NULL;
    }
    parallel_run(profile_workers(profile), 2 * profile->lanes.count, finish_lane, &marking);
    return marks;
}

void marks_free(struct marks *marks)
{
    for (size_t worker = 0; marks && worker < MAX_WORKERS; worker++)
        arena_free(&marks->arenas[worker]);
    mem_free(marks);
}

bool mark_set_reaches(const struct mark_set *set, const struct timeline_row *row, uint32_t place, int64_t time_ns)
{
    if (!set || !set->bits)
        return false;
    if (set->reach_ns[place / 64] > time_ns)
        return true;
    for (uint64_t bits = set->bits[place / 64] & ((1ULL << place % 64) - 1); bits;) {
        uint32_t last = 63 - (uint32_t)__builtin_clzll(bits);
        if (row_reach(row, place - place % 64 + last) > time_ns)
            return true;
        bits = row->spans ? 0 : bits ^ 1ULL << last;
    }
    return false;
}

/* The first marked index from INDEX on, or the last before it. NO_ID if there is none. */
static uint32_t nearest_bit(const uint64_t *bits, uint32_t count, uint32_t index, bool forward)
{
    uint64_t below = (1ULL << index % 64) - 1, found = bits[index / 64] & (forward ? ~below : below);
    for (size_t word = index / 64;; found = bits[word]) {
        if (found)
            return (uint32_t)word * 64 + (uint32_t)(forward ? __builtin_ctzll(found) : 63 - __builtin_clzll(found));
        word = forward ? word + 1 : word - 1;
        if (word >= word_count(count))
            return NO_ID;
    }
}

struct span_ref marks_next(const struct marks *marks, const struct profile *profile, struct span_ref from,
                           int64_t time_ns, bool forward)
{
    struct span_ref best = NO_SPAN;
    int64_t best_ns = 0;
    if (from.lane != NO_ID)
        time_ns = profile_lane(profile, from)->start[from.index];
    for (uint32_t l = 0; l < profile->lanes.count; l++) {
        const struct lane *lane = &profile->lanes.items[l];
        if (!marks->lanes[l].whole.bits)
            continue;
        uint32_t index = l == from.lane ? from.index + forward
                                        : (uint32_t)lower_bound(lane->start, lane->count,
                                                                time_ns + (from.lane != NO_ID && l < from.lane));
        index = nearest_bit(marks->lanes[l].whole.bits, lane->count, index, forward);
        if (index != NO_ID &&
            (best.lane == NO_ID || (forward ? lane->start[index] < best_ns : lane->start[index] >= best_ns))) {
            best = (struct span_ref){ l, index };
            best_ns = lane->start[index];
        }
    }
    return best;
}
