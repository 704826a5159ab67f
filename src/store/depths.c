#include "store/depths.h"

#include "base/parallel.h"
#include "base/progress.h"

enum { SPANS_PER_MARK = 64 };

struct depths {
    const struct profile *profile;
    size_t lane_count;
    uint32_t **marks; /* by lane; NULL for one with no parents */
};

static void mark_lane(void *context, size_t l, size_t worker)
{
    struct depths *depths = context;
    const struct lane *lane = &depths->profile->lanes.items[l];
    (void)worker;
    if (!lane->parent)
        return;
    depths->marks[l] = NEW_ARRAY(uint32_t, lane->count / SPANS_PER_MARK + 1);
    for (size_t i = SPANS_PER_MARK; i < lane->count && !cancel_requested(); i += SPANS_PER_MARK)
        depths->marks[l][i / SPANS_PER_MARK] = depths_get(depths, (struct span_ref){ (uint32_t)l, (uint32_t)i });
}

struct depths *depths_new(const struct profile *profile)
{
    struct depths *depths = NEW(struct depths);
    *depths = (struct depths){ profile, profile->lanes.count, NEW_ARRAY(uint32_t *, profile->lanes.count) };
    parallel_run(profile_workers(profile), depths->lane_count, mark_lane, depths);
    return depths;
}

void depths_free(struct depths *depths)
{
    if (!depths)
        return;
    for (size_t l = 0; l < depths->lane_count; l++)
        mem_free(depths->marks[l]);
    mem_free(depths->marks);
    mem_free(depths);
}

/* The span and the last marked one before it both climb, until they meet. */
uint32_t depths_get(const struct depths *depths, struct span_ref span)
{
    const struct lane *lane = profile_lane(depths->profile, span);
    uint32_t index = span.index;
    if (lane_parent(lane, index) == NO_ID)
        return 0;
    uint32_t marked = (index - 1) / SPANS_PER_MARK * SPANS_PER_MARK;
    uint32_t depth = depths->marks[span.lane][marked / SPANS_PER_MARK];
    while (index != marked) {
        if (index + 1 > marked + 1) { /* NO_ID comes before all */
            index = lane->parent[index];
            depth++;
        } else {
            marked = lane->parent[marked];
            depth--;
        }
    }
    return depth;
}

void depths_read(const struct depths *depths, struct span_ref first, uint32_t count, int64_t *out)
{
    const uint32_t *parents = profile_lane(depths->profile, first)->parent;
    uint32_t outer_parent = NO_ID, outer_depth = 0; /* of the latest span whose parent is not among these */
    for (uint32_t k = 0; k < count; k++) {
        uint32_t parent = parents ? parents[first.index + k] : NO_ID;
        if (parent - first.index < k) {
            out[k] = out[parent - first.index] + 1;
            continue;
        }
        if (parent != outer_parent)
            outer_depth = depths_get(depths, (struct span_ref){ first.lane, first.index + k });
        outer_parent = parent;
        out[k] = outer_depth;
    }
}
