/* Numbers chains of ids, each of which is an earlier chain and one id more. All zeroes is empty. */
#pragma once

#include "store/tuple_index.h"

struct trie_node {
    uint32_t parent; /* NO_ID at the top */
    uint32_t id;
};

struct trie {
    VEC(struct trie_node) nodes;
    struct tuple_index index;
    uint32_t latest; /* the node found last */
};

uint32_t trie_child(struct trie *trie, uint32_t parent, uint32_t id); /* adds it if it is new */
void trie_free(struct trie *trie);
