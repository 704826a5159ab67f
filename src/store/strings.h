/* Interned strings: equal bytes get equal 32-bit ids. Id 0 is the empty string. All zeroes is an empty table. */
#pragma once

#include "base/arena.h"
#include "base/idmap.h"
#include "base/vector.h"

struct strings {
    struct arena arena;
    VEC(const char *) texts; /* id - 1; the bytes never move, follow their length, and end in a NUL */
    uint32_t *slots;         /* an id, and a part of its hash in the bits that are left; 0 if free */
    size_t slot_count;
};

/* A length is one byte. If that is this value, a size_t before it has the real one. */
enum { LONG_STRING = UINT8_MAX };

uint32_t strings_intern(struct strings *strings, struct slice text);
void strings_prefetch(const struct strings *strings, struct slice text); /* hints that it will be interned soon */
uint32_t strings_find(const struct strings *strings, struct slice text); /* NO_ID if absent */
/* Interns every string of FROM, and returns their new ids. Free with mem_free. */
uint32_t *strings_absorb(struct strings *strings, const struct strings *from);
/* Saves memory in a table that is complete. Finding then reads every string, and interning builds the index again. */
void strings_drop_index(struct strings *strings);
void strings_free(struct strings *strings);

static inline uint32_t strings_add(struct strings *strings, const char *text)
{
    return strings_intern(strings, slice_of(text));
}

static inline struct slice strings_slice(const struct strings *strings, uint32_t id)
{
    if (!id)
        return slice_of("");
    const char *bytes = strings->texts.items[id - 1];
    size_t length = (uint8_t)bytes[-1];
    if (length == LONG_STRING)
        memcpy(&length, bytes - 1 - sizeof length, sizeof length);
    return (struct slice){ bytes, length };
}

static inline const char *strings_text(const struct strings *strings, uint32_t id)
{
    return id ? strings->texts.items[id - 1] : "";
}

/* One more than the highest id. */
static inline uint32_t strings_count(const struct strings *strings)
{
    return (uint32_t)strings->texts.count + 1;
}
