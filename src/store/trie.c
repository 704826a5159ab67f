#include "store/trie.h"

static inline bool is_at(const struct trie *trie, uint32_t place, struct trie_node node)
{
    return place < trie->nodes.count && trie->nodes.items[place].parent == node.parent &&
           trie->nodes.items[place].id == node.id;
}

uint32_t trie_child(struct trie *trie, uint32_t parent, uint32_t id)
{
    struct trie_node node = { parent, id };
    if (is_at(trie, trie->latest + 1, node)) /* a step usually repeats the first, which made the nodes */
        return ++trie->latest;
    for (uint32_t attempt = 0;; attempt++) {
        uint32_t *place = tuple_index_at(&trie->index, id, &node, sizeof node, attempt);
        if (*place == NO_ID)
            *place = (uint32_t)VEC_PUSH(trie->nodes, node);
        if (is_at(trie, *place, node))
            return trie->latest = *place;
    }
}

void trie_free(struct trie *trie)
{
    VEC_FREE(trie->nodes);
    tuple_index_free(&trie->index);
}
