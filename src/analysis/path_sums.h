/* The spans in scope, added up by call path. */
#pragma once

#include "analysis/call_paths.h"
#include "analysis/selection.h"

struct path_sum {
    int64_t count, total_ns, self_ns, device_ns;
    int64_t outlasts_ns;     /* one more than the slowest span's length; 0 if there is no span */
    struct span_ref slowest; /* in a tree, NO_SPAN for a row that is only on the way to others */
};

struct path_sums {
    struct selection *selection;
    const struct call_paths *paths;
    struct call_paths *own_paths; /* or NULL */
    struct path_sum *of_path;
    struct trie names;
    uint32_t *names_of_path; /* the node that its labels spell after rules; NO_ID if it leads to no span in scope */
    uint8_t *is_cut;         /* by path: whether spans under it were left out. NULL if none were */
};

/* Marks the paths that lead to a span in scope whose label is kept, or to any for NULL. Free with mem_free. */
uint8_t *path_sums_needed(const struct path_sums *sums, const uint8_t *labels_kept);
/* Of the host's calls, unless the scope asks for the device. It borrows PATHS. NULL on error. */
struct path_sums *path_sums_new(const struct query *query, const struct call_paths *paths, struct error *err);
/* The host's, but cut short under calls whose name has less than one part in SHARE of the time. It needs no index, and
 * is quicker than making one. NULL on error, on cancel, or where spans do not lie together under their parents. */
struct path_sums *path_sums_of_tops(const struct query *query, int64_t share, struct error *err);
void path_sums_name(struct path_sums *sums); /* the last step of both */
void path_sums_free(struct path_sums *sums);

/* The name that a label has in a tree. */
static inline uint32_t path_name(const struct selection *selection, uint32_t label)
{
    struct named_label named = naming_label(selection->naming, label);
    return selection->by == BY_OP && kind_side(named.kind) != SIDE_DEVICE ? named.op : named.name;
}

static inline bool path_has_spans(const struct path_sums *sums, const uint8_t *labels_kept, size_t path)
{
    return sums->of_path[path].outlasts_ns && (!labels_kept || labels_kept[sums->paths->labels.nodes.items[path].id]);
}

static inline void path_sum_add(struct path_sum *sum, const struct path_sum *more)
{
    sum->count += more->count;
    sum->total_ns += more->total_ns;
    sum->self_ns += more->self_ns;
    sum->device_ns += more->device_ns;
    if (more->outlasts_ns < sum->outlasts_ns)
        return;
    /* Of equals the first stays, in whatever order they are added. */
    if (more->outlasts_ns > sum->outlasts_ns || span_comes_before(more->slowest, sum->slowest)) {
        sum->outlasts_ns = more->outlasts_ns;
        sum->slowest = more->slowest;
    }
}

static inline void path_sum_add_span(struct path_sum *sum, const struct lane *lane, struct span_ref span, bool is_call)
{
    const int64_t *device = lane->side == SIDE_DEVICE ? lane->dur : lane->device_ns;
    bool is_folded = lane_has_flag(lane, span.index, SPAN_FOLDED);
    path_sum_add(sum, &(struct path_sum){ .count = is_call,
                                          .total_ns = is_folded ? 0 : lane->dur[span.index],
                                          .self_ns = lane_self_column(lane)[span.index],
                                          .device_ns = is_folded || !device ? 0 : device[span.index],
                                          .outlasts_ns = lane->dur[span.index] + 1,
                                          .slowest = span });
}
