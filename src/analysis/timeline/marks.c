#include "analysis/timeline/marks.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"

static size_t word_count(uint32_t count)
{
    return count / 64 + 1;
}

static bool has_bit(const uint64_t *bits, uint32_t index)
{
    return bits && bits[index / 64] >> index % 64 & 1;
}

static void set_bit(struct mark_set *set, uint32_t index, uint32_t count, struct arena *arena)
{
    if (!set->bits)
        set->bits = ARENA_NEW(arena, uint64_t, word_count(count));
    set->bits[index / 64] |= 1ULL << index % 64;
}

static int64_t reach_of(const struct timeline_row *row, uint32_t place)
{
    return MAX(row_full_end(row, place), row_start(row, place) + 1);
}

static void find_reaches(struct mark_set *set, const struct timeline_row *row, struct arena *arena)
{
    int64_t reach_ns = INT64_MIN;
    set->reach_ns = set->bits ? ARENA_NEW(arena, int64_t, word_count(row->count)) : NULL;
    for (uint32_t word = 0; set->bits && word < word_count(row->count); word++) {
        set->reach_ns[word] = reach_ns;
        uint64_t bits = set->bits[word];
        if (bits && row->spans) /* in a row, the last to start is the last to be drawn */
            bits = 1ULL << (63 - __builtin_clzll(bits));
        for (; bits; bits &= bits - 1)
            reach_ns = MAX(reach_ns, reach_of(row, word * 64 + (uint32_t)__builtin_ctzll(bits)));
    }
}

static void mark_lane(struct marks *marks, const struct timeline *timeline, const struct selection *selection,
                      uint32_t group, uint32_t l)
{
    struct lane_marks *lane = &marks->lanes[l];
    const struct timeline_lane *packed = &timeline->lanes[l];
    struct timeline_row whole = packed->rows[0];
    whole.spans = NULL;
    whole.count = whole.lane->count;
    struct span_batch batch;
    EACH_BATCH(batch, selection, l)
        for (uint32_t k = 0; k < batch.count; k++)
            if (group == NO_ID ? batch.rows[k] != NO_ID : batch.rows[k] == group)
                set_bit(&lane->whole, batch.first + k, whole.count, &marks->arena);
    if (!lane->whole.bits)
        return;
    find_reaches(&lane->whole, &whole, &marks->arena);
    lane->rows = ARENA_NEW(&marks->arena, struct mark_set, packed->row_count);
    lane->rows[0] = packed->row_count == 1 ? lane->whole : lane->rows[0];
    for (uint32_t r = 0; packed->row_count > 1 && r < packed->row_count && !cancel_requested(); r++) {
        const struct timeline_row *row = &packed->rows[r];
        for (uint32_t place = 0; place < row->count; place++)
            if (has_bit(lane->whole.bits, row->spans[place]))
                set_bit(&lane->rows[r], place, row->count, &marks->arena);
        find_reaches(&lane->rows[r], row, &marks->arena);
    }
}

struct marks *marks_new(const struct timeline *timeline, const struct selection *selection, uint32_t group)
{
    struct marks *marks = NEW(struct marks);
    marks->lanes = ARENA_NEW(&marks->arena, struct lane_marks, timeline->profile->lanes.count);
    for (uint32_t l = 0; l < timeline->profile->lanes.count; l++)
        mark_lane(marks, timeline, selection, group, l);
    return marks;
}

void marks_free(struct marks *marks)
{
    if (marks)
        arena_free(&marks->arena);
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
        if (reach_of(row, place - place % 64 + last) > time_ns)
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
