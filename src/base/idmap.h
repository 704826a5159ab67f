/* A hash map from 64-bit keys to 32-bit ids. All zeroes is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define NO_ID UINT32_MAX

struct idmap {
    struct idmap_slot *slots;
    size_t count, capacity;
};

static inline uint64_t id_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

uint32_t idmap_get(const struct idmap *map, uint64_t key); /* NO_ID if absent */
/* The key's id, valid until the next call. It is NO_ID for a new key, and the caller must then set it. */
uint32_t *idmap_at(struct idmap *map, uint64_t key);
void idmap_free(struct idmap *map);
/* COUNT ids, all NO_ID. Free with mem_free. */
uint32_t *ids_new(size_t count);
