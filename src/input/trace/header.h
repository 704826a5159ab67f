/* Everything outside the event array. It may be huge or damaged, so it is followed a byte at a time, and only the few
 * members that we read are kept. */
#pragma once

#include "base/buffer.h"
#include "store/strings.h"

struct header {
    struct strings keys;                    /* of the top-level members */
    int64_t rank, world_size, base_time_ns; /* or ABSENT */
    struct buffer saved;                    /* the "proftop" member of our own exports */
    bool seen_events;
    size_t depth;

    bool in_string, escaped;
    size_t matched;       /* how much of "traceEvents":[ has just gone by */
    struct buffer member; /* the top-level member so far */
    size_t member_limit;
};

void header_init(struct header *header);
void header_free(struct header *header);
/* Takes one byte. True if the event array starts after it. */
bool header_take(struct header *header, char c);
/* Whether an opening brace here would stand where no JSON value may, or at the very top. */
bool header_is_between_members(const struct header *header);
bool header_has(const struct header *header, const char *key);
