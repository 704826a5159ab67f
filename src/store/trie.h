/* Numbers chains of ids, each of which is an earlier chain and one id more. All zeroes is empty. */
#pragma once

#include "base/idmap.h"
#include "base/vector.h"

struct trie_node {
    uint32_t parent; /* NO_ID at the top */
    uint32_t id;
};

struct trie {
    VEC(struct trie_node) nodes;
    VEC(uint32_t) first_with_id; /* by id: a node, or NO_ID. Only the later ones are hashed */
    uint32_t *slots;             /* a node plus 1; 0 if free */
    size_t hashed_count;
    int slot_bits;
    uint32_t latest; /* the node found last */
};

uint32_t trie_child(struct trie *trie, uint32_t parent, uint32_t id);      /* adds it if it is new */
uint32_t trie_find(const struct trie *trie, uint32_t parent, uint32_t id); /* NO_ID if absent */
void trie_drop_index(struct trie *trie); /* saves memory in one that is only read from now on, by its nodes */
void trie_free(struct trie *trie);
