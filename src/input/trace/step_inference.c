#include "input/trace/step_inference.h"

#include "base/minmax.h"
#include "base/sort.h"

struct name_use {
    uint32_t count;
    int64_t first_ns;
};

typedef VEC(int64_t) time_list;

static struct name_use *count_names(const struct profile *profile)
{
    struct name_use *uses = NEW_ARRAY(struct name_use, strings_count(&profile->strings));
    VEC_EACH(lane, profile->lanes) {
        for (uint32_t i = 0; lane->side == SIDE_HOST && i < lane->count; i++) {
            struct name_use *use = &uses[profile_label(profile, lane, i)->name];
            use->first_ns = use->count++ ? MIN(use->first_ns, lane->start[i]) : lane->start[i];
        }
    }
    return uses;
}

/* The earliest of the names with the commonest count, or NO_ID. */
static uint32_t choose_anchor(const struct profile *profile)
{
    struct name_use *uses = count_names(profile);
    struct idmap names_with_count = { 0 };
    uint32_t steps = 0, votes = 0, anchor = NO_ID, string_count = strings_count(&profile->strings);
    for (uint32_t name = 0; name < string_count; name++) {
        uint32_t count = uses[name].count;
        uint32_t names = count ? ++*idmap_at(&names_with_count, count) + 1 : 0; /* NO_ID wraps to 0 */
        if (names > votes || (names == votes && count > steps)) {
            votes = names;
            steps = count;
        }
    }
    for (uint32_t name = 0; steps && name < string_count; name++)
        if (uses[name].count == steps && (anchor == NO_ID || uses[name].first_ns < uses[anchor].first_ns))
            anchor = name;
    idmap_free(&names_with_count);
    mem_free(uses);
    return anchor;
}

static time_list starts_of(const struct profile *profile, uint32_t name)
{
    time_list starts = { 0 };
    VEC_EACH(lane, profile->lanes)
        for (uint32_t i = 0; name != NO_ID && lane->side == SIDE_HOST && i < lane->count; i++)
            if (profile_label(profile, lane, i)->name == name)
                VEC_PUSH(starts, lane->start[i]);
    uint32_t *order = order_new(starts.count);
    sort_by_keys(starts.items, order, starts.count);
    mem_free(order);
    return starts;
}

void infer_steps(struct profile *profile, const char *opener)
{
    time_list anchors = starts_of(profile, choose_anchor(profile));
    time_list openers = starts_of(profile, opener ? strings_find(&profile->strings, slice_of(opener)) : NO_ID);
    for (size_t i = 0; i < anchors.count; i++) {
        int64_t start = anchors.items[i];
        int64_t halfway = i ? anchors.items[i - 1] / 2 + start / 2 + 1 : start;
        size_t next = lower_bound(openers.items, openers.count, halfway);
        if (next < openers.count)
            start = MIN(start, openers.items[next]);
        VEC_PUSH(profile->steps, (struct step){ (int64_t)i, 0, start, start });
    }
    profile->steps_inferred = anchors.count > 0;
    VEC_FREE(anchors);
    VEC_FREE(openers);
}
