#include "analysis/call_paths.h"

#include "base/progress.h"

enum { SPANS_BETWEEN_CHECKS = 1 << 16, MOST_PATHS_KEPT = 300000 };

static bool are_alike(const struct naming *naming, uint32_t first, uint32_t second)
{
    struct named_label a = naming_label(naming, first), b = naming_label(naming, second);
    return a.name == b.name && a.op == b.op && kind_side(a.kind) == kind_side(b.kind);
}

static uint32_t *find_stand_ins(const struct naming *naming)
{
    uint32_t *stand_ins = ids_new(naming->profile->labels.count);
    struct tuple_index index = { 0 };
    for (uint32_t i = 0; i < naming->profile->labels.count; i++) {
        struct named_label label = naming_label(naming, i);
        for (uint32_t attempt = 0, key[2] = { label.name, label.op }; stand_ins[i] == NO_ID; attempt++) {
            uint32_t *first = tuple_index_at(&index, label.name, key, sizeof key, attempt);
            *first = *first == NO_ID ? i : *first;
            stand_ins[i] = are_alike(naming, *first, i) ? *first : NO_ID;
        }
    }
    tuple_index_free(&index);
    return stand_ins;
}

bool call_paths_fit(const struct call_paths *paths, const struct naming *naming)
{
    if (paths->labels.nodes.count > MOST_PATHS_KEPT)
        return false;
    for (uint32_t i = 0; i < naming->profile->labels.count; i++)
        if (paths->stand_ins[i] != i && !are_alike(naming, paths->stand_ins[i], i))
            return false;
    return true;
}

static uint32_t caller_of(const struct call_paths *paths, const struct profile *profile, size_t l, uint32_t i)
{
    const struct lane *lane = &profile->lanes.items[l];
    if (lane->side != SIDE_DEVICE)
        return lane_parent(lane, i) == NO_ID ? NO_ID : paths->of_span[l][lane->parent[i]];
    struct span_ref launch = lane_launch(lane, i);
    bool has_caller = launch.lane != NO_ID && profile_lane(profile, launch)->side != SIDE_DEVICE;
    return has_caller ? paths->of_span[launch.lane][launch.index] : NO_ID;
}

static void add_lanes(struct call_paths *paths, const struct profile *profile, bool of_device)
{
    for (size_t l = 0; l < profile->lanes.count && !cancel_requested(); l++) {
        const struct lane *lane = &profile->lanes.items[l];
        if ((lane->side == SIDE_DEVICE) != of_device)
            continue;
        uint32_t *of_span = paths->of_span[l] = NEW_UNCLEARED(uint32_t, lane->count);
        for (uint32_t i = 0; i < lane->count && (i % SPANS_BETWEEN_CHECKS || !cancel_requested()); i++)
            of_span[i] = call_paths_extend(paths, caller_of(paths, profile, l, i), lane, i);
    }
}

struct call_paths *call_paths_empty(const struct naming *naming)
{
    struct call_paths *paths = NEW(struct call_paths);
    paths->stand_ins = find_stand_ins(naming);
    return paths;
}

struct call_paths *call_paths_new(const struct naming *naming, struct error *err)
{
    const struct profile *profile = naming->profile;
    struct call_paths *paths = call_paths_empty(naming);
    paths->lane_count = profile->lanes.count;
    paths->of_span = NEW_ARRAY(uint32_t *, paths->lane_count);
    add_lanes(paths, profile, false);
    add_lanes(paths, profile, true);
    trie_drop_index(&paths->labels);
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
    mem_free(paths->stand_ins);
    trie_free(&paths->labels);
    mem_free(paths);
}
