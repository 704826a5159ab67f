/* The tree's index: the chain of labels that leads to each span. Neither rules nor the scope change it, so it is built
 * once, beside the store, and then only read. */
#pragma once

#include "store/profile.h"
#include "store/trie.h"

struct call_paths {
    struct trie labels;
    uint32_t **of_span; /* by lane and span: a node. Device work hangs under its launch */
    size_t lane_count;
};

/* NULL if cancelled. */
struct call_paths *call_paths_new(const struct profile *profile, struct error *err);
void call_paths_free(struct call_paths *paths);
