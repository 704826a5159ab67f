#include "store/strings.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct string_slot {
    uint32_t hash, id;
};

static uint32_t hash_of(struct slice text)
{
    return (uint32_t)XXH3_64bits(text.bytes, text.length);
}

static inline struct string_slot *find_slot(const struct strings *strings, struct slice text, uint32_t hash)
{
    size_t mask = strings->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        struct string_slot *slot = &strings->slots[at];
        if (!slot->id)
            return slot;
        if (slot->hash != hash)
            continue;
        struct slice held = strings->texts.items[slot->id - 1];
        if (held.length == text.length && memcmp(held.bytes, text.bytes, text.length) == 0)
            return slot;
    }
}

static void grow(struct strings *strings)
{
    size_t count = strings->slot_count ? strings->slot_count * 2 : 64;
    struct string_slot *slots = NEW_ARRAY(struct string_slot, count);
    for (size_t i = 0; i < strings->slot_count; i++) {
        if (!strings->slots[i].id)
            continue;
        size_t at = strings->slots[i].hash & (count - 1);
        while (slots[at].id)
            at = (at + 1) & (count - 1);
        slots[at] = strings->slots[i];
    }
    mem_free(strings->slots);
    strings->slots = slots;
    strings->slot_count = count;
}

uint32_t strings_intern(struct strings *strings, struct slice text)
{
    if (!text.length)
        return 0;
    if (strings->texts.count * 2 >= strings->slot_count)
        grow(strings);
    uint32_t hash = hash_of(text);
    struct string_slot *slot = find_slot(strings, text, hash);
    if (!slot->id) {
        VEC_PUSH(strings->texts, (struct slice){ arena_text(&strings->arena, text), text.length });
        *slot = (struct string_slot){ hash, (uint32_t)strings->texts.count };
    }
    return slot->id;
}

uint32_t strings_find(const struct strings *strings, struct slice text)
{
    if (!text.length)
        return 0;
    uint32_t id = strings->slot_count ? find_slot(strings, text, hash_of(text))->id : 0;
    return id ? id : NO_ID;
}

uint32_t *strings_absorb(struct strings *strings, const struct strings *from)
{
    uint32_t *ids = NEW_UNCLEARED(uint32_t, strings_count(from));
    for (uint32_t id = 0; id < strings_count(from); id++)
        ids[id] = strings_intern(strings, strings_slice(from, id));
    return ids;
}

void strings_free(struct strings *strings)
{
    arena_free(&strings->arena);
    mem_free(strings->texts.items);
    mem_free(strings->slots);
    *strings = (struct strings){ 0 };
}
