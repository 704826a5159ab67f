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
    struct path_sum *of_path;
    struct trie names;
    uint32_t *names_of_path; /* the node that its labels spell after rules; NO_ID if it leads to no span in scope */
};

/* Marks the paths that lead to a span in scope whose label is kept, or to any for NULL. Free with mem_free. */
uint8_t *path_sums_needed(const struct path_sums *sums, const uint8_t *labels_kept);
/* Of the host's calls, unless the scope asks for the device. It borrows PATHS. NULL on error. */
struct path_sums *path_sums_new(const struct query *query, const struct call_paths *paths, struct error *err);
void path_sums_free(struct path_sums *sums);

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
    if (more->outlasts_ns > sum->outlasts_ns ||
        id_pair(more->slowest.lane, more->slowest.index) < id_pair(sum->slowest.lane, sum->slowest.index)) {
        sum->outlasts_ns = more->outlasts_ns;
        sum->slowest = more->slowest;
    }
}
