#include "store/trie.h"

enum { FEWEST_SLOT_BITS = 10 };

static inline bool is_at(const struct trie *trie, uint32_t place, struct trie_node node)
{
    return trie->nodes.items[place].parent == node.parent && trie->nodes.items[place].id == node.id;
}

static inline uint32_t *slot_of(const struct trie *trie, struct trie_node node)
{
    uint64_t hash = id_pair(node.parent, node.id) * 0x9E3779B97F4A7C15U;
    size_t slot = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> (64 - trie->slot_bits);
    while (trie->slots[slot] && !is_at(trie, trie->slots[slot] - 1, node))
        slot = (slot + 1) & (((size_t)1 << trie->slot_bits) - 1);
    return &trie->slots[slot];
}

static void grow(struct trie *trie)
{
    mem_free(trie->slots);
    trie->slot_bits = trie->slot_bits ? trie->slot_bits + 1 : FEWEST_SLOT_BITS;
    trie->slots = mem_zeroed_now((size_t)1 << trie->slot_bits, sizeof *trie->slots);
    for (uint32_t place = 0; place < trie->nodes.count; place++)
        if (trie->first_with_id.items[trie->nodes.items[place].id] != place)
            *slot_of(trie, trie->nodes.items[place]) = place + 1;
}

uint32_t trie_child(struct trie *trie, uint32_t parent, uint32_t id)
{
    struct trie_node node = { parent, id };
    /* A step usually repeats the first, which made the nodes. */
    if (trie->latest + 1 < trie->nodes.count && is_at(trie, trie->latest + 1, node))
        return ++trie->latest;
    while (trie->first_with_id.count <= id)
        VEC_PUSH(trie->first_with_id, NO_ID);
    uint32_t *first = &trie->first_with_id.items[id];
    if (*first == NO_ID)
        *first = (uint32_t)VEC_PUSH(trie->nodes, node);
    if (is_at(trie, *first, node))
        return trie->latest = *first;
    if (!trie->slots || trie->hashed_count * 2 >> trie->slot_bits)
        grow(trie);
    uint32_t *slot = slot_of(trie, node);
    if (!*slot) {
        *slot = (uint32_t)VEC_PUSH(trie->nodes, node) + 1;
        trie->hashed_count++;
    }
    return trie->latest = *slot - 1;
}

uint32_t trie_find(const struct trie *trie, uint32_t parent, uint32_t id)
{
    struct trie_node node = { parent, id };
    uint32_t first = id < trie->first_with_id.count ? trie->first_with_id.items[id] : NO_ID;
    if (first == NO_ID || is_at(trie, first, node))
        return first;
    return trie->slots ? *slot_of(trie, node) - 1 : NO_ID;
}

void trie_drop_index(struct trie *trie)
{
    VEC_FREE(trie->first_with_id);
    mem_free(trie->slots);
    trie->slots = NULL;
}

void trie_free(struct trie *trie)
{
    VEC_FREE(trie->nodes);
    trie_drop_index(trie);
}
