#include "analysis/timeline/gaps.h"

#include "analysis/lane_merge.h"
#include "base/minmax.h"

static bool comes_before(struct window a, struct window b)
{
    return a.to_ns - a.from_ns != b.to_ns - b.from_ns ? a.to_ns - a.from_ns > b.to_ns - b.from_ns
                                                      : a.from_ns < b.from_ns;
}

/* The lanes of one recording lie together, so a device's other streams are found on either side. */
static struct lane_merge merge_with_fellows(const struct profile *profile, uint32_t l)
{
    const struct lane *own = &profile->lanes.items[l], *lane = own;
    struct lane_merge merge = { 0 };
    while (lane > profile->lanes.items && lane[-1].recording == own->recording)
        lane--;
    for (; lane < profile->lanes.items + profile->lanes.count && lane->recording == own->recording; lane++)
        if (lane == own || (own->side == SIDE_DEVICE && lane->side == SIDE_DEVICE && lane->device == own->device))
            lane_merge_add(&merge, lane);
    return merge;
}

struct window next_idle_gap(const struct timeline *timeline, uint32_t track, struct window within, struct window after)
{
    struct window best = { 0, 0 };
    for (uint32_t t = 0; t < timeline->tracks->list[track].lane_count; t++) {
        struct lane_merge merge = merge_with_fellows(timeline->profile, timeline->tracks->list[track].lanes[t]);
        int64_t busy_until_ns = INT64_MIN;
        uint32_t first, end;
        for (const struct lane *lane; (lane = lane_merge_next(&merge, &first, &end));) {
            for (uint32_t i = first; i < end; i++) {
                struct window gap = { busy_until_ns, lane->start[i] };
                if (gap.from_ns < gap.to_ns && gap.from_ns >= within.from_ns && gap.from_ns < within.to_ns &&
                    comes_before(gap, best) && (after.from_ns == after.to_ns || comes_before(after, gap)))
                    best = gap;
                busy_until_ns = MAX(busy_until_ns, lane_end(lane, i));
            }
        }
    }
    return best;
}
