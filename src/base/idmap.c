#include "base/idmap.h"

#include "base/memory.h"

#include <string.h>

struct idmap_slot {
    uint64_t key;
    uint32_t id;
    bool used;
};

static struct idmap_slot *find_slot(const struct idmap *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t at = ((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> 32 & mask;
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(struct idmap *map)
{
    struct idmap old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = mem_zeroed_now(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    mem_free(old.slots);
}

uint32_t idmap_get(const struct idmap *map, uint64_t key)
{
    const struct idmap_slot *slot = map->capacity ? find_slot(map, key) : NULL;
    return slot && slot->used ? slot->id : NO_ID;
}

uint32_t *idmap_at(struct idmap *map, uint64_t key)
{
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
    struct idmap_slot *slot = find_slot(map, key);
    if (!slot->used) {
        *slot = (struct idmap_slot){ key, NO_ID, true };
        map->count++;
    }
    return &slot->id;
}

void idmap_free(struct idmap *map)
{
    mem_free(map->slots);
    *map = (struct idmap){ 0 };
}

uint32_t *ids_new(size_t count)
{
    return memset(NEW_UNCLEARED(uint32_t, count), 0xFF, count * sizeof(uint32_t));
}
