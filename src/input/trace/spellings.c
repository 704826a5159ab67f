#include "input/trace/spellings.h"

#include "base/bytemask.h"
#include "base/memory.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct spelling_slot {
    struct spelling *spelling;
    uint64_t hash;
};

static inline struct slice next_text(const char **at)
{
    uint32_t length;
    memcpy(&length, *at, sizeof length);
    *at += sizeof length + length;
    return (struct slice){ *at - length, length };
}

/* Both are padded, so a short text needs no call. */
static inline bool same_bytes(struct slice a, struct slice b)
{
    if (a.length != b.length)
        return false;
    if (a.length < MASK_BYTES)
        return !(~BYTE_MASK_WITH(a.bytes, b.bytes, c == other) & ((1U << a.length) - 1));
    return memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool spells(const struct spelling *spelling, const struct event *event, uint32_t fields)
{
    if (spelling->fields != fields)
        return false;
    const char *at = spelling->texts;
    EACH_FIELD(field, fields)
        if (!same_bytes(next_text(&at), event->field[field]))
            return false;
    return true;
}

static struct spelling *copy_fields(struct arena *arena, const struct event *event, uint32_t fields)
{
    size_t size = sizeof(struct spelling) + MASK_BYTES;
    EACH_FIELD(field, fields)
        size += sizeof(uint32_t) + event->field[field].length;
    struct spelling *spelling = arena_alloc(arena, 1, size, _Alignof(struct spelling));
    *spelling = (struct spelling){ .successors = { spelling, spelling }, .fields = fields, .id = NO_ID };
    char *out = spelling->texts;
    EACH_FIELD(field, fields) {
        uint32_t length = (uint32_t)event->field[field].length;
        out = mempcpy(mempcpy(out, &length, sizeof length), event->field[field].bytes, length);
    }
    return spelling;
}

static void grow(struct spellings *spellings)
{
    size_t count = spellings->slot_count ? spellings->slot_count * 2 : 64;
    struct spelling_slot *slots = mem_zeroed_now(count, sizeof *slots);
    for (size_t i = 0; i < spellings->slot_count; i++) {
        if (!spellings->slots[i].spelling)
            continue;
        size_t at = spellings->slots[i].hash;
        while (slots[at & (count - 1)].spelling)
            at++;
        slots[at & (count - 1)] = spellings->slots[i];
    }
    mem_free(spellings->slots);
    spellings->slots = slots;
    spellings->slot_count = count;
}

static __attribute__((noinline)) struct spelling *find_by_hash(struct spellings *spellings, const struct event *event,
                                                               uint32_t fields)
{
    if (spellings->count * 2 >= spellings->slot_count)
        grow(spellings);
    uint64_t hash = fields;
    EACH_FIELD(field, fields)
        hash = hash * 31 + XXH3_64bits(event->field[field].bytes, event->field[field].length);
    for (size_t at = hash;; at++) {
        struct spelling_slot *slot = &spellings->slots[at & (spellings->slot_count - 1)];
        if (!slot->spelling) {
            spellings->count++;
            *slot = (struct spelling_slot){ copy_fields(&spellings->arena, event, fields), hash };
            return slot->spelling;
        }
        if (slot->hash == hash && spells(slot->spelling, event, fields))
            return slot->spelling;
    }
}

struct spelling *spellings_find(struct spellings *spellings, const struct event *event, uint32_t fields)
{
    struct spelling *latest = spellings->latest;
    if (!latest)
        return spellings->latest = find_by_hash(spellings, event, fields);
    struct spelling *found = latest->successors[0];
    if (!spells(found, event, fields)) {
        found = latest->successors[1];
        if (!spells(found, event, fields))
            found = find_by_hash(spellings, event, fields);
        latest->successors[1] = latest->successors[0];
        latest->successors[0] = found;
    }
    return spellings->latest = found;
}

void spellings_empty(struct spellings *spellings)
{
    arena_reset(&spellings->arena);
    if (spellings->count)
        memset(spellings->slots, 0, spellings->slot_count * sizeof *spellings->slots);
    spellings->latest = NULL;
    spellings->count = 0;
}

void spellings_free(struct spellings *spellings)
{
    arena_free(&spellings->arena);
    mem_free(spellings->slots);
    *spellings = (struct spellings){ 0 };
}

void spelling_read(const struct spelling *spelling, struct event *event)
{
    const char *at = spelling->texts;
    event->present = 0;
    EACH_FIELD(field, spelling->fields)
        event_set(event, field, next_text(&at));
}
