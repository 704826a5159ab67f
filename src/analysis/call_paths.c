#include "analysis/call_paths.h"

#include "base/progress.h"

enum { SPANS_BETWEEN_CHECKS = 1 << 16 };

static uint32_t path_of(struct call_paths *paths, const struct profile *profile, size_t l, uint32_t i)
{
    const struct lane *lane = &profile->lanes.items[l];
    if (lane->side == SIDE_DEVICE) {
        struct span_ref launch = lane_launch(lane, i);
        bool has_caller = launch.lane != NO_ID && profile_lane(profile, launch)->side != SIDE_DEVICE;
        uint32_t caller = has_caller ? paths->of_span[launch.lane][launch.index] : NO_ID;
        return trie_child(&paths->labels, caller, lane->label[i]);
    }
    uint32_t parent = lane_parent(lane, i), caller = parent == NO_ID ? NO_ID : paths->of_span[l][parent];
    return lane_has_flag(lane, i, SPAN_FOLDED) ? caller : trie_child(&paths->labels, caller, lane->label[i]);
}

static void add_lanes(struct call_paths *paths, const struct profile *profile, bool of_device)
{
    for (size_t l = 0; l < profile->lanes.count && !cancel_requested(); l++) {
        const struct lane *lane = &profile->lanes.items[l];
        if ((lane->side == SIDE_DEVICE) != of_device)
            continue;
        uint32_t *of_span = paths->of_span[l] = NEW_UNCLEARED(uint32_t, lane->count);
        for (uint32_t i = 0; i < lane->count && (i % SPANS_BETWEEN_CHECKS || !cancel_requested()); i++)
            of_span[i] = path_of(paths, profile, l, i);
    }
}

struct call_paths *call_paths_new(const struct profile *profile, struct error *err)
{
    struct call_paths *paths = NEW(struct call_paths);
    paths->lane_count = profile->lanes.count;
    paths->of_span = NEW_ARRAY(uint32_t *, paths->lane_count);
    add_lanes(paths, profile, false);
    add_lanes(paths, profile, true);
    tuple_index_free(&paths->labels.index);
    if (cancel_check(err))
        return paths;
    call_paths_free(paths);
    return NULL;
}

void call_paths_free(struct call_paths *paths)
{
    if (!paths)
        return;
    for (size_t l = 0; l < paths->lane_count; l++)
        mem_free(paths->of_span[l]);
    mem_free(paths->of_span);
    trie_free(&paths->labels);
    mem_free(paths);
}
