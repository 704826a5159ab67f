/* One thread's memory of how events spelled their lanes, signatures and shapes. Looking them up here happens in
 * parallel, and leaves only the first of each spelling to be decoded while committing, which is serial. */
#pragma once

#include "base/arena.h"
#include "base/idmap.h"
#include "input/json/event.h"

/* The raw text of some fields of an event. */
struct spelling {
    struct spelling *successors[2]; /* the last two that followed it, newest first: traces repeat themselves */
    uint32_t fields;
    /* For the committer to fill in. */
    uint32_t id; /* NO_ID at first */
    uint32_t name;
    bool has_bad_string;
    char texts[]; /* for each field, a 32-bit length and the bytes */
};

/* All zeroes is empty. */
struct spellings {
    struct arena arena;
    struct spelling_slot *slots;
    struct spelling *latest;
    size_t count, slot_count;
};

/* FIELDS has a bit for each field that counts, and all of them are present. Valid until the table is emptied. */
struct spelling *spellings_find(struct spellings *spellings, const struct event *event, uint32_t fields);
void spellings_empty(struct spellings *spellings);
void spellings_free(struct spellings *spellings);
void spelling_read(const struct spelling *spelling, struct event *event);
