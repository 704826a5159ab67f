#include "store/nesting.h"

#include "base/minmax.h"
#include "base/vector.h"

bool lane_is_in_single_file(const struct lane *lane)
{
    for (uint32_t i = 1; i < lane->count; i++)
        if (lane->start[i] < lane->start[i - 1] + MAX(lane->dur[i - 1], 1))
            return false;
    return true;
}

void lane_find_parents(struct lane *lane)
{
    const int64_t *start = lane->start, *dur = lane->dur;
    uint32_t *parent = NEW_UNCLEARED(uint32_t, lane->capacity);
    for (uint32_t i = 0, count = lane->count; i < count; i++) {
        int64_t must_outlast = MAX(start[i], start[i] + dur[i] - OVERHANG_NS - 1);
        uint32_t around = i - 1; /* NO_ID for the first */
        while (around != NO_ID && start[around] + dur[around] <= must_outlast)
            around = parent[around];
        parent[i] = around;
    }
    lane->parent = parent;
}

void lane_share_out_time(struct lane *lane)
{
    const int64_t *start = lane->start, *dur = lane->dur;
    int64_t *self = NEW_UNCLEARED(int64_t, lane->capacity);
    VEC(uint32_t) open = { 0 };
    int64_t now = INT64_MIN;
    for (uint32_t i = 0, count = lane->count; i <= count; i++) {
        int64_t until = i < count ? start[i] : INT64_MAX;
        for (; open.count; open.count--) {
            uint32_t top = VEC_LAST(open);
            int64_t end = start[top] + dur[top], stop = MAX(now, MIN(end, until));
            self[top] += stop - now;
            now = stop;
            if (end > until)
                break;
        }
        if (i < count) {
            now = until;
            self[i] = 0;
            VEC_PUSH(open, i);
        }
    }
    VEC_FREE(open);
    lane->self = self;
}

void lane_fold_only_children(struct lane *lane)
{
    lane_add_column(lane, LANE_flags);
    const uint32_t *parent = lane->parent, *label = lane->label;
    uint8_t *flags = lane->flags;
    for (uint32_t i = 1, count = parent ? lane->count : 0; i < count; i++) {
        if (parent[i] == i - 1)
            flags[i] |= label[i] == label[i - 1] ? SPAN_FOLDED : 0;
        else if (parent[i] != NO_ID) /* a later child: the first was not the only one */
            flags[parent[i] + 1] &= (uint8_t)~SPAN_FOLDED;
    }
}

uint32_t *lane_holders(const struct lane *lane, uint32_t index)
{
    size_t count = 0;
    for (uint32_t at = lane_parent(lane, index); at != NO_ID; at = lane->parent[at])
        count++;
    uint32_t *holders = ids_new(count + 1);
    while (count)
        holders[--count] = index = lane->parent[index];
    return holders;
}
