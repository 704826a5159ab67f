/* Walks a stretch of a trace's text: through the header, and from event to event, past any damage. */
#pragma once

#include "input/trace/batch.h"
#include "input/trace/header.h"

enum { EVENT_LIMIT_BYTES = 64 << 20 };

/* Where the walk is. It can be picked up again with more text. */
struct walk {
    bool in_events;
    bool after_event; /* so one comma is due */
    bool in_junk;
    bool one_per_line; /* events with no array around them */
};

struct stretch {
    const char *start, *end; /* END is followed by padding */
    uint64_t offset;         /* of START in the whole text */
    bool final;              /* the text ends at END */
    const char *halt;        /* stop if an event starts exactly here; may be NULL */
};

/* Returns how far it got: to HALT, to END, or to the first thing that needs more text. With no HEADER it also stops
 * where the event array ends. Past a limit it stops there and sets ERR. */
const char *walk_text(struct walk *walk, struct header *header, struct batch *batch, const struct stretch *text,
                      struct error *err);
/* The first place that looks like the start of an event, or NULL. */
const char *guess_event_start(const char *start, const char *end);
