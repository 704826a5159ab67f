#include "store/strings.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t hash_of(struct slice text)
{
    return XXH3_64bits(text.bytes, text.length);
}

static uint32_t id_bits(const struct strings *strings)
{
    return (uint32_t)(strings->slot_count - 1);
}

static uint32_t tag_of(const struct strings *strings, uint64_t hash)
{
    return (uint32_t)(hash >> 32) & ~id_bits(strings);
}

static inline uint32_t *find_slot(const struct strings *strings, struct slice text, uint64_t hash)
{
    uint32_t tag = tag_of(strings, hash);
    for (size_t at = hash;; at++) {
        uint32_t *slot = &strings->slots[at & (strings->slot_count - 1)];
        if (!*slot)
            return slot;
        if ((*slot & ~id_bits(strings)) != tag)
            continue;
        if (slices_are_equal(strings_slice(strings, *slot - tag), text))
            return slot;
    }
}

void strings_drop_index(struct strings *strings)
{
    mem_free(strings->slots);
    strings->slots = NULL;
    strings->slot_count = 0;
}

static void build_index(struct strings *strings)
{
    enum { FEWEST_SLOTS = 64, SMALL_INDEX = 1 << 16, AHEAD = 16 };
    strings_drop_index(strings);
    for (strings->slot_count = FEWEST_SLOTS; strings->slot_count <= strings->texts.count * 2;)
        strings->slot_count *= strings->slot_count < SMALL_INDEX ? 4 : 2; /* room is cheap while it is small */
    strings->slots = mem_zeroed_now(strings->slot_count, sizeof *strings->slots);
    uint64_t hashes[AHEAD] = { 0 }; /* of texts whose slots are on their way from memory */
    for (uint32_t id = 1; id < strings_count(strings) + AHEAD; id++) {
        uint64_t *hash = &hashes[id % AHEAD];
        if (id > AHEAD)
            *find_slot(strings, strings_slice(strings, id - AHEAD), *hash) = tag_of(strings, *hash) + id - AHEAD;
        if (id < strings_count(strings)) {
            *hash = hash_of(strings_slice(strings, id));
            __builtin_prefetch(&strings->slots[*hash & (strings->slot_count - 1)]);
        }
    }
}

static const char *keep_text(struct arena *arena, struct slice text)
{
    bool is_long = text.length >= LONG_STRING;
    char *copy = arena_alloc(arena, (is_long ? sizeof text.length : 0) + 1 + text.length + 1, 1, 1);
    if (is_long)
        copy = mempcpy(copy, &text.length, sizeof text.length);
    *copy++ = (char)(is_long ? LONG_STRING : text.length);
    return memcpy(copy, text.bytes, text.length);
}

uint32_t strings_intern(struct strings *strings, struct slice text)
{
    if (!text.length)
        return 0;
    if (strings->texts.count * 2 >= strings->slot_count)
        build_index(strings);
    uint64_t hash = hash_of(text);
    uint32_t *slot = find_slot(strings, text, hash);
    if (!*slot)
        *slot = tag_of(strings, hash) + (uint32_t)VEC_PUSH(strings->texts, keep_text(&strings->arena, text)) + 1;
    return *slot & id_bits(strings);
}

void strings_prefetch(const struct strings *strings, struct slice text)
{
    if (strings->slot_count)
        __builtin_prefetch(&strings->slots[hash_of(text) & (strings->slot_count - 1)], 1);
}

uint32_t strings_find(const struct strings *strings, struct slice text)
{
    if (!text.length)
        return 0;
    uint32_t id = strings_count(strings) - 1;
    if (strings->slot_count)
        id = *find_slot(strings, text, hash_of(text)) & id_bits(strings);
    else
        while (id && !slices_are_equal(strings_slice(strings, id), text))
            id--;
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
    VEC_FREE(strings->texts);
    strings_drop_index(strings);
}
