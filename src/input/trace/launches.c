#include "input/trace/launches.h"

#include "base/sort.h"

struct launch {
    struct span_ref span;
    uint32_t owner; /* on the same lane: the op, else the annotation, around it; else itself */
    bool has_work;
};

struct linker {
    struct profile *profile;
    const struct dialect *dialect;
    VEC(struct launch) launches;
    /* By place: the keys ascend, and launches with equal keys are in time order. */
    int64_t *keys, *starts;
    uint32_t *order;  /* from a place to an index in `launches` */
    uint32_t **calls; /* by host lane and owner */
    uint32_t *hints;  /* one for each node, since nodes recur; or one for all correlation ids, since they rise */
    struct idmap labels_by_op;
};

static int64_t key_of(const struct linker *linker, const struct lane *lane, uint32_t index)
{
    if (linker->dialect->launches == LAUNCHES_BY_NODE)
        return profile_label(linker->profile, lane, index)->name;
    return lane->correlation ? lane->correlation[index] : ABSENT;
}

/* For each span, the innermost op that holds it or is it; failing that, the innermost annotation; else NO_ID. */
static uint32_t *find_owners(const struct profile *profile, const struct lane *lane)
{
    uint32_t *owners = NEW_UNCLEARED(uint32_t, lane->count);
    for (uint32_t i = 0; i < lane->count; i++) {
        uint32_t parent = lane_parent(lane, i), above = parent == NO_ID ? NO_ID : owners[parent];
        enum kind kind = profile_label(profile, lane, i)->kind;
        bool takes_over = kind == KIND_OP || (kind == KIND_SCOPE &&
                                              (above == NO_ID || profile_label(profile, lane, above)->kind != KIND_OP));
        owners[i] = takes_over && !lane_has_flag(lane, i, SPAN_FOLDED) ? i : above;
    }
    return owners;
}

static void gather_launches(struct linker *linker)
{
    for (uint32_t l = 0; l < linker->profile->lanes.count; l++) {
        const struct lane *lane = &linker->profile->lanes.items[l];
        if (lane->side != SIDE_HOST || (!lane->correlation && linker->dialect->launches != LAUNCHES_BY_NODE))
            continue;
        uint32_t *owners = find_owners(linker->profile, lane);
        for (uint32_t i = 0; i < lane->count; i++)
            if (key_of(linker, lane, i) != ABSENT)
                VEC_PUSH(linker->launches, (struct launch){ { l, i }, owners[i] == NO_ID ? i : owners[i], false });
        mem_free(owners);
    }
}

static void sort_equal_keys(void *context, size_t first, size_t end)
{
    const struct linker *linker = context;
    sort_by_keys(linker->starts + first, linker->order + first, end - first);
}

static void sort_launches(struct linker *linker)
{
    size_t count = linker->launches.count;
    linker->keys = NEW_UNCLEARED(int64_t, count);
    linker->order = order_new(count);
    for (size_t i = 0; i < count; i++) {
        struct span_ref span = linker->launches.items[i].span;
        linker->keys[i] = key_of(linker, profile_lane(linker->profile, span), span.index);
    }
    sort_by_keys(linker->keys, linker->order, count);
    linker->starts = NEW_UNCLEARED(int64_t, count);
    for (size_t i = 0; i < count; i++) {
        struct span_ref span = linker->launches.items[linker->order[i]].span;
        linker->starts[i] = profile_lane(linker->profile, span)->start[span.index];
    }
    each_tie(linker->keys, count, count, sort_equal_keys, linker);
}

static bool comes_by(const struct linker *linker, size_t place, int64_t key, int64_t start_ns)
{
    return linker->keys[place] != key ? linker->keys[place] < key : linker->starts[place] <= start_ns;
}

/* The latest launch with the key that starts no later. *HINT is where the last search ended. */
static struct launch *find_launch(const struct linker *linker, int64_t key, int64_t start_ns, uint32_t *hint)
{
    enum { NEARBY = 8 };
    size_t count = linker->launches.count, low = 0, high = count;
    if (*hint && comes_by(linker, *hint - 1, key, start_ns))
        low = *hint;
    if (low + NEARBY < count && !comes_by(linker, low + NEARBY, key, start_ns))
        high = low + NEARBY;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (comes_by(linker, middle, key, start_ns))
            low = middle + 1;
        else
            high = middle;
    }
    *hint = (uint32_t)low;
    if (low && linker->keys[low - 1] == key)
        return &linker->launches.items[linker->order[low - 1]];
    /* Host and device clocks drift, so a correlation id holds even if the work seems to come first. */
    bool has_later = low < count && linker->keys[low] == key && linker->dialect->launches != LAUNCHES_BY_NODE;
    return has_later ? &linker->launches.items[linker->order[low]] : NULL;
}

static uint32_t label_with_op(struct linker *linker, uint32_t index, uint32_t op)
{
    uint32_t *known = idmap_at(&linker->labels_by_op, id_pair(index, op));
    if (*known == NO_ID) {
        struct label label = linker->profile->labels.items[index];
        label.op = op;
        *known = profile_add_label(linker->profile, label);
    }
    return *known;
}

static uint32_t call_of(struct linker *linker, const struct launch *launch)
{
    uint32_t **calls = &linker->calls[launch->span.lane];
    if (!*calls)
        *calls = ids_new(profile_lane(linker->profile, launch->span)->count);
    if ((*calls)[launch->owner] == NO_ID)
        (*calls)[launch->owner] = linker->profile->call_count++;
    return (*calls)[launch->owner];
}

/* Returns how many of its spans have no launch. */
static int64_t link_lane(struct linker *linker, struct lane *lane)
{
    struct profile *profile = linker->profile;
    enum launch_style style = linker->dialect->launches;
    uint32_t no_launch = style == LAUNCHES_NAME_THE_OP ? strings_add(&profile->strings, "(no launch)") : 0;
    int64_t unlinked = 0;

    lane_add_column(lane, LANE_launch);
    if (style != LAUNCHES_BY_CORRELATION)
        lane_add_column(lane, LANE_call);
    for (uint32_t i = 0; i < lane->count; i++) {
        int64_t key = key_of(linker, lane, i);
        uint32_t *hint = &linker->hints[style == LAUNCHES_BY_NODE ? key : 0];
        struct launch *launch = key == ABSENT ? NULL : find_launch(linker, key, lane->start[i], hint);
        if (!launch) {
            unlinked++;
            if (no_launch)
                lane->label[i] = label_with_op(linker, lane->label[i], no_launch);
            continue;
        }
        struct lane *host = &profile->lanes.items[launch->span.lane];
        if (!host->device_ns)
            lane_add_column(host, LANE_device_ns);
        host->device_ns[launch->span.index] += lane->dur[i];
        launch->has_work = true;
        lane->launch[i] = launch->span;
        if (host->shape && host->shape[launch->owner] && !(lane->shape && lane->shape[i]))
            LANE_SET(lane, shape, i, host->shape[launch->owner]);
        if (lane->call) {
            lane->call[i] = call_of(linker, launch);
            lane->label[i] = label_with_op(linker, lane->label[i], profile_label(profile, host, launch->owner)->op);
        }
    }
    return unlinked;
}

static void report_lost_kernels(const struct linker *linker, const struct label_marks *marks)
{
    int64_t expected = 0, lost = 0;
    VEC_EACH(launch, linker->launches) {
        uint32_t label = profile_lane(linker->profile, launch->span)->label[launch->span.index];
        bool needs_work = marks->by_label.items[label] & LAUNCHES_KERNEL;
        expected += needs_work;
        lost += needs_work && !launch->has_work;
    }
    struct buffer what = { 0 };
    buffer_printf(&what, "%s of %s kernel launches have no kernel, so device time may be too low",
                  format_count(lost).text, format_count(expected).text);
    profile_add_doubt(linker->profile, buffer_text(&what), NULL, lost > 0);
    buffer_free(&what);
}

void link_launches(struct profile *profile, const struct dialect *dialect, const struct label_marks *marks)
{
    struct linker linker = { .profile = profile, .dialect = dialect };
    linker.calls = NEW_ARRAY(uint32_t *, profile->lanes.count);
    if (dialect->launches == LAUNCHES_NAME_THE_OP || (dialect->launches && profile_span_count(profile, SIDE_DEVICE))) {
        gather_launches(&linker);
        sort_launches(&linker);
        linker.hints = NEW_ARRAY(uint32_t, strings_count(&profile->strings));
        int64_t unlinked = 0;
        VEC_EACH(lane, profile->lanes)
            unlinked += lane->side == SIDE_DEVICE ? link_lane(&linker, lane) : 0;
        if (unlinked)
            profile_add_fact(profile, "no launch", "%s", format_plural(unlinked, "device span").text);
        report_lost_kernels(&linker, marks);
    }
    for (size_t l = 0; l < profile->lanes.count; l++) {
        struct lane *lane = &profile->lanes.items[l];
        for (uint32_t i = lane->device_ns && lane->parent ? lane->count : 0; i--;)
            if (lane->parent[i] != NO_ID)
                lane->device_ns[lane->parent[i]] += lane->device_ns[i];
        lane_drop_column(lane, LANE_correlation);
        mem_free(linker.calls[l]);
    }
    mem_free(linker.calls);
    mem_free(linker.order);
    mem_free(linker.hints);
    VEC_FREE(linker.launches);
    mem_free(linker.keys);
    mem_free(linker.starts);
    idmap_free(&linker.labels_by_op);
}
