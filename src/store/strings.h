/* Interned strings: equal bytes get equal 32-bit ids. Id 0 is the empty string. All zeroes is an empty table. */
#pragma once

#include "base/arena.h"
#include "base/idmap.h"
#include "base/vector.h"

struct strings {
    struct arena arena;
    VEC(struct slice) texts; /* id - 1; the bytes never move, and end in a NUL */
    struct string_slot *slots;
    size_t slot_count;
};

uint32_t strings_intern(struct strings *strings, struct slice text);
uint32_t strings_find(const struct strings *strings, struct slice text); /* NO_ID if absent */
/* Interns every string of FROM, and returns their new ids. Free with mem_free. */
uint32_t *strings_absorb(struct strings *strings, const struct strings *from);
void strings_free(struct strings *strings);

static inline uint32_t strings_add(struct strings *strings, const char *text)
{
    return strings_intern(strings, slice_of(text));
}

static inline struct slice strings_slice(const struct strings *strings, uint32_t id)
{
    return id ? strings->texts.items[id - 1] : slice_of("");
}

static inline const char *strings_text(const struct strings *strings, uint32_t id)
{
    return strings_slice(strings, id).bytes;
}

/* One more than the highest id. */
static inline uint32_t strings_count(const struct strings *strings)
{
    return (uint32_t)strings->texts.count + 1;
}
