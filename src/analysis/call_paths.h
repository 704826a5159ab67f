/* The tree's index: the chain of labels that leads to each span. The scope does not change it, and nor do rules that
 * only fold more names together, so it is seldom built twice. */
#pragma once

#include "match/naming.h"
#include "store/trie.h"

struct call_paths {
    uint32_t *stand_ins; /* by label: the first that rules made alike, or each step would have paths of its own */
    struct trie labels;
    uint32_t **of_span; /* by lane and span: a node. Device work hangs under its launch */
    size_t lane_count;
};

/* NULL if cancelled. */
struct call_paths *call_paths_new(const struct naming *naming, struct error *err);
/* One that has no paths yet, and will know no span's. */
struct call_paths *call_paths_empty(const struct naming *naming);
/* Whether it serves for another naming of its profile too. A huge one does not, since other rules may shrink it. */
bool call_paths_fit(const struct call_paths *paths, const struct naming *naming);
void call_paths_free(struct call_paths *paths);

/* The path of a span whose caller has the path CALLER, or NO_ID. */
static inline uint32_t call_paths_extend(struct call_paths *paths, uint32_t caller, const struct lane *lane, uint32_t i)
{
    return lane_has_flag(lane, i, SPAN_FOLDED) ? caller
                                               : trie_child(&paths->labels, caller, paths->stand_ins[lane->label[i]]);
}
