/* One trace event as the scanner leaves it: the raw text of the fields that anything reads. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

enum field {
    /* Together these are an event's signature, from which a dialect makes its label. */
    FIELD_NAME,
    FIELD_CAT,
    FIELD_CATEGORIES,
    FIELD_ARG_NAME,
    FIELD_ARG_OP,
    FIELD_HLO_OP,
    FIELD_LONG_NAME,
    FIELD_DETAIL,
    FIELD_SIGNATURE_COUNT,

    FIELD_PH = FIELD_SIGNATURE_COUNT,
    FIELD_TS,
    FIELD_DUR,
    FIELD_PID,
    FIELD_TID,
    FIELD_ID,
    FIELD_ID2,
    FIELD_ARGS,
    FIELD_SAVED,
    FIELD_CORRELATION,
    FIELD_STEP_NUM,
    FIELD_GROUP_ID,
    FIELD_SHAPE,
    FIELD_BEGIN_NS,
    FIELD_END_NS,
    FIELD_SORT_INDEX,
    FIELD_BYTES,
    FIELD_ALLOCATED,
    FIELD_RESERVED,
    FIELD_DEVICE_TYPE,
    FIELD_DEVICE_ID,
    FIELD_UNREAD, /* any other key */
    FIELD_COUNT
};

enum nesting_level { IN_EVENT, IN_ARGS };

struct event {
    uint32_t present; /* a bit per field; the text of any other is stale */
    struct slice field[FIELD_COUNT];
    const char *start; /* its opening brace, for a reader to set; NULL if it was repaired */
};

/* Loops over the fields whose bits are set. */
#define EACH_FIELD(field, fields) \
    for (uint32_t rest = (fields), field; rest && ((field) = (uint32_t)__builtin_ctz(rest), true); rest &= rest - 1)

enum field field_named(enum nesting_level level, struct slice key);
/* Whether TEXT, which is at an opening brace, looks like the start of an event. */
bool looks_like_event(const char *text);

static inline bool event_has(const struct event *event, enum field field)
{
    return event->present >> field & 1;
}

static inline void event_set(struct event *event, enum field field, struct slice text)
{
    event->present |= 1U << field;
    event->field[field] = text;
}
