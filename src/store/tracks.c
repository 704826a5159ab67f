#include "store/tracks.h"

#include "base/sort.h"

#include <inttypes.h>

static void add_name(struct buffer *name, const char *part)
{
    buffer_add_text(name, name->length && *part ? ", " : "");
    buffer_add_text(name, part);
}

/* What tells a recording from the others: its rank, its file's name, both or neither. */
static const char **name_recordings(const struct profile *profile, struct arena *arena)
{
    size_t count = profile->recordings.count, ranks = profile_rank_count(profile);
    const char **names = ARENA_NEW(arena, const char *, count);
    struct idmap uses = { 0 };
    VEC_EACH(recording, profile->recordings)
        ++*idmap_at(&uses, recording->name); /* from NO_ID, so the first use gives 0 */
    for (size_t i = 0; i < count; i++) {
        const struct recording *recording = &profile->recordings.items[i];
        const char *file = profile_text(profile, idmap_get(&uses, recording->name) ? recording->path : recording->name);
        file = count > 1 && ranks < count && !profile->files_are_steps ? file : "";
        names[i] = ranks > 1 && recording->rank != ABSENT
                       ? arena_printf(arena, "rank %" PRId64 "%s%s", recording->rank, *file ? ", " : "", file)
                       : file;
    }
    idmap_free(&uses);
    return names;
}

struct track_order {
    const struct track *list;
    const uint32_t *group_ids; /* by track: rises with a group's first appearance */
};

/* A later step may bring a new row or stream, which belongs beside its fellows. */
static bool track_before(const void *context, uint32_t a, uint32_t b)
{
    const struct track_order *order = context;
    if (order->list[a].side != order->list[b].side)
        return order->list[a].side < order->list[b].side;
    return order->group_ids[a] < order->group_ids[b];
}

static void regroup(struct tracks *tracks, size_t lane_count)
{
    struct strings groups = { 0 };
    uint32_t *group_ids = NEW_UNCLEARED(uint32_t, tracks->count), *order = order_new(tracks->count);
    for (uint32_t i = 0; i < tracks->count; i++)
        group_ids[i] = strings_add(&groups, tracks->list[i].group);
    sort_order(order, tracks->count, track_before, &(struct track_order){ tracks->list, group_ids });
    struct track *sorted = ARENA_NEW(&tracks->arena, struct track, tracks->count);
    uint32_t *new_places = group_ids;
    for (uint32_t i = 0; i < tracks->count; i++) {
        sorted[i] = tracks->list[order[i]];
        new_places[order[i]] = i;
    }
    for (size_t lane = 0; lane < lane_count; lane++)
        tracks->of_lane[lane] = new_places[tracks->of_lane[lane]];
    tracks->list = sorted;
    strings_free(&groups);
    mem_free(group_ids);
    mem_free(order);
}

static void list_lanes(struct tracks *tracks, size_t lane_count)
{
    uint32_t *lanes = ARENA_NEW(&tracks->arena, uint32_t, lane_count), *next = NEW_UNCLEARED(uint32_t, tracks->count);
    for (uint32_t i = 0, used = 0; i < tracks->count; used += tracks->list[i++].lane_count) {
        tracks->list[i].lanes = lanes + used;
        next[i] = used;
    }
    for (uint32_t lane = 0; lane < lane_count; lane++)
        lanes[next[tracks->of_lane[lane]]++] = lane;
    mem_free(next);
}

void tracks_init(struct tracks *tracks, const struct profile *profile)
{
    *tracks = (struct tracks){ 0 };
    tracks->list = ARENA_NEW(&tracks->arena, struct track, profile->lanes.count);
    tracks->of_lane = ARENA_NEW(&tracks->arena, uint32_t, profile->lanes.count);
    const char **recordings = name_recordings(profile, &tracks->arena);
    struct strings names = { 0 };
    struct idmap by_name = { 0 };
    struct buffer name = { 0 };
    for (size_t i = 0; i < profile->lanes.count; i++) {
        const struct lane *lane = &profile->lanes.items[i];
        name.length = 0;
        add_name(&name, recordings[lane->recording]);
        add_name(&name, profile_text(profile, lane->process));
        size_t group_length = name.length;
        add_name(&name, profile_text(profile, lane->thread));
        uint32_t own = NO_ID;
        uint32_t *index = profile->files_are_steps
                              ? idmap_at(&by_name, id_pair(lane->side, strings_intern(&names, buffer_slice(&name))))
                              : &own;
        if (*index == NO_ID) {
            *index = tracks->count++;
            tracks->list[*index] = (struct track){
                .name = name.length ? arena_text(&tracks->arena, buffer_slice(&name)) : "(no pid)",
                .group = arena_text(&tracks->arena, (struct slice){ name.bytes, group_length }),
                .thread = profile_text(profile, lane->thread),
                .side = lane->side,
            };
        }
        tracks->of_lane[i] = *index;
        tracks->list[*index].lane_count++;
    }
    if (profile->files_are_steps)
        regroup(tracks, profile->lanes.count);
    list_lanes(tracks, profile->lanes.count);
    strings_free(&names);
    idmap_free(&by_name);
    buffer_free(&name);
}

void tracks_free(struct tracks *tracks)
{
    arena_free(&tracks->arena);
}
