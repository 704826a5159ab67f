/* The slow path, for an event that is not valid JSON: keeps the fields that are certain and finds the next event. */
#pragma once

#include "input/json/scanner.h"

enum repair_outcome {
    REPAIR_NEEDS_MORE, /* the answer depends on text beyond END */
    REPAIR_CUT,        /* the input ends inside the event */
    REPAIR_DONE,
};

struct repair {
    enum repair_outcome outcome;
    const char *end;
    bool bad_string, bad_syntax;
};

/* TEXT is at the opening brace. FINAL says that the input ends at END. */
struct repair repair_event(struct scanner *scanner, const char *text, const char *end, bool final, struct event *event);
