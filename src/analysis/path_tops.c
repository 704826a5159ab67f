/* The sums of only the paths near the top, found with no index. A call is not looked into if all the calls of its name
 * together are too short for a row of theirs to be open at first. */
#include "analysis/path_sums.h"

#include "base/progress.h"
#include "store/nesting.h"

struct label_times {
    const struct selection *selection;
    int64_t *of_part[MAX_WORKERS], self_ns[MAX_WORKERS];
};

static void add_times(void *context, const struct span_batch *batch, size_t part)
{
    struct label_times *times = context;
    const struct lane lane = times->selection->profile->lanes.items[batch->lane];
    const int64_t *self = lane_self_column(&lane);
    int64_t *of_label = times->of_part[part], self_ns = 0;
    for (uint32_t k = 0, i = batch->first, count = batch->count; k < count; k++, i++) {
        int64_t mask = -(int64_t)(batch->rows[k] != NO_ID);
        of_label[lane.label[i]] += lane.dur[i] & mask;
        self_ns += self[i] & mask;
    }
    times->self_ns[part] += self_ns;
}

/* By label. The roots last at least as long as all the self time under them. */
static uint8_t *find_short_labels(const struct selection *selection, int64_t share)
{
    size_t label_count = selection->profile->labels.count, part_count = selection_part_count(selection, label_count);
    struct label_times times = { .selection = selection };
    for (size_t part = 0; part < part_count; part++)
        times.of_part[part] = mem_zeroed_apart(label_count, sizeof(int64_t));
    selection_share_out(selection, part_count, add_times, &times);
    int64_t *of_name = NEW_ARRAY(int64_t, naming_string_count(selection->naming)), whole_ns = 0;
    for (size_t part = 0; part < part_count; part++) {
        for (uint32_t label = 0; label < label_count; label++)
            of_name[path_name(selection, label)] += times.of_part[part][label];
        whole_ns += times.self_ns[part];
        mem_free(times.of_part[part]);
    }
    uint8_t *is_short = NEW_UNCLEARED(uint8_t, label_count);
    for (uint32_t label = 0; label < label_count; label++)
        is_short[label] = of_name[path_name(selection, label)] < whole_ns / share;
    mem_free(of_name);
    return is_short;
}

struct open_span {
    uint32_t span, path;
};

struct walk {
    const struct selection *selection;
    struct call_paths *paths;
    const uint8_t *is_short;
    VEC(struct path_sum) sums;
    VEC(uint8_t) is_cut;
    VEC(struct open_span) stack;
};

/* NO_ID if its parent is not among the spans around the one before it, as in Spark's stats. */
static inline uint32_t enter(struct walk *walk, const struct lane *lane, uint32_t i)
{
    uint32_t parent = lane_parent(lane, i);
    while (walk->stack.count && VEC_LAST(walk->stack).span != parent)
        walk->stack.count--;
    if (parent != NO_ID && !walk->stack.count)
        return NO_ID;
    uint32_t path = call_paths_extend(walk->paths, parent == NO_ID ? NO_ID : VEC_LAST(walk->stack).path, lane, i);
    while (path >= walk->sums.count) {
        VEC_PUSH(walk->sums, (struct path_sum){ 0 });
        VEC_PUSH(walk->is_cut, false);
    }
    VEC_PUSH(walk->stack, (struct open_span){ i, path });
    return path;
}

static void enter_holders(struct walk *walk, const struct lane *lane, uint32_t first)
{
    uint32_t *holders = lane_holders(lane, first);
    walk->stack.count = 0;
    for (const uint32_t *holder = holders; *holder != NO_ID; holder++)
        enter(walk, lane, *holder);
    mem_free(holders);
}

static bool walk_lane(struct walk *walk, uint32_t l)
{
    const struct lane lane = walk->selection->profile->lanes.items[l];
    struct lane_range range = walk->selection->lanes[l];
    if (!range.kept || range.first == range.end)
        return true;
    enter_holders(walk, &lane, range.first);
    bool is_kept = false;
    for (uint32_t i = range.first, next; i < range.end; i = next) {
        uint32_t path = enter(walk, &lane, i);
        if (path == NO_ID || cancel_requested())
            return false;
        bool is_folded = lane_has_flag(&lane, i, SPAN_FOLDED);
        is_kept = is_folded ? is_kept : selection_group_of(walk->selection, (struct span_ref){ l, i }) != NO_ID;
        next = i + 1;
        if (!is_kept)
            continue;
        path_sum_add_span(&walk->sums.items[path], &lane, (struct span_ref){ l, i }, !is_folded);
        if (!walk->is_short[lane.label[i]] || next == range.end || lane_has_flag(&lane, next, SPAN_FOLDED))
            continue;
        while (next < range.end && lane_parent(&lane, next) - i < next - i)
            next++;
        walk->is_cut.items[path] |= next > i + 1;
    }
    return true;
}

struct path_sums *path_sums_of_tops(const struct query *query, int64_t share, struct error *err)
{
    struct selection *selection = selection_new(query, 1U << SIDE_HOST, err);
    if (!selection)
        return NULL;
    uint8_t *is_short = find_short_labels(selection, share);
    struct walk walk = { selection, call_paths_empty(query->naming), .is_short = is_short };
    bool is_whole = true;
    for (uint32_t l = 0; l < query->profile->lanes.count && is_whole; l++)
        is_whole = walk_lane(&walk, l);
    mem_free(is_short);
    VEC_FREE(walk.stack);
    struct path_sums *sums = NEW(struct path_sums);
    *sums = (struct path_sums){ selection, walk.paths, walk.paths, walk.sums.items, .is_cut = walk.is_cut.items };
    if (is_whole)
        path_sums_name(sums);
    if (cancel_check(err) && is_whole)
        return sums;
    path_sums_free(sums);
    return NULL;
}
