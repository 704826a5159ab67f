/* The kinds of damage that a trace can have, tallied until they become notices. */
#pragma once

#include "store/profile.h"

enum trouble {
    TROUBLE_CUT_EVENT,
    TROUBLE_CUT_DOCUMENT,
    TROUBLE_SYNTAX,
    TROUBLE_STRING,
    TROUBLE_COMMA,
    TROUBLE_JUNK,
    TROUBLE_TYPE,
    TROUBLE_NO_PHASE,
    TROUBLE_NO_TIME,
    TROUBLE_NO_DURATION,
    TROUBLE_NEGATIVE_DURATION,
    TROUBLE_ZERO_TIME,
    TROUBLE_NEVER_ENDED,
    TROUBLE_NEVER_BEGAN,
    TROUBLE_COUNT
};

struct troubles {
    int64_t count[TROUBLE_COUNT];
    uint64_t first_byte[TROUBLE_COUNT];
};

#define UNKNOWN_BYTE UINT64_MAX

void troubles_note(struct troubles *troubles, enum trouble trouble, uint64_t byte);
void troubles_add(struct troubles *troubles, const struct troubles *more);
void troubles_report(const struct troubles *troubles, struct profile *profile);
