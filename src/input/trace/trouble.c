#include "input/trace/trouble.h"

static const char *const wording[TROUBLE_COUNT] = {
    [TROUBLE_CUT_EVENT] = "the file ends inside an event, which was dropped",
    [TROUBLE_CUT_DOCUMENT] = "the file is cut short; its whole events were kept",
    [TROUBLE_SYNTAX] = "an event is not valid JSON; its readable fields were kept",
    [TROUBLE_STRING] = "a string has raw quotes, control bytes, bad escapes or bad UTF-8; it was kept as written",
    [TROUBLE_COMMA] = "a comma or bracket between events is missing or stray",
    [TROUBLE_JUNK] = "text that is no event was skipped",
    [TROUBLE_TYPE] = "a name or args has an unexpected type",
    [TROUBLE_NO_PHASE] = "an event with no phase (ph) was dropped",
    [TROUBLE_NO_TIME] = "an event with no readable time (ts) was dropped",
    [TROUBLE_NO_DURATION] = "a span with no readable duration was set aside",
    [TROUBLE_NEGATIVE_DURATION] = "a span with a negative duration was set aside",
    [TROUBLE_ZERO_TIME] = "a span at time 0, far from all others, was set aside",
    [TROUBLE_NEVER_ENDED] = "a span that never ends was set aside",
    [TROUBLE_NEVER_BEGAN] = "an end event with no beginning was dropped",
};

static void tally(struct troubles *troubles, enum trouble trouble, int64_t count, uint64_t byte)
{
    if (!troubles->count[trouble] || byte < troubles->first_byte[trouble])
        troubles->first_byte[trouble] = byte;
    troubles->count[trouble] += count;
}

void troubles_note(struct troubles *troubles, enum trouble trouble, uint64_t byte)
{
    tally(troubles, trouble, 1, byte);
}

void troubles_add(struct troubles *troubles, const struct troubles *more)
{
    for (enum trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++)
        if (more->count[trouble])
            tally(troubles, trouble, more->count[trouble], more->first_byte[trouble]);
}

void troubles_report(const struct troubles *troubles, struct profile *profile)
{
    for (enum trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++) {
        uint64_t byte = troubles->first_byte[trouble];
        profile_add_damage(profile, wording[trouble], troubles->count[trouble],
                           byte == UNKNOWN_BYTE ? ABSENT : (int64_t)byte);
    }
}
