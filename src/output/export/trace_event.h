/* The text of one exported event, from the comma before it to its closing brace. */
#pragma once

#include "input/saved.h"

void trace_event_open(struct buffer *out, char phase, const char *name, uint32_t pid, uint32_t tid);
/* KEY has its comma, quotes and colon. */
static inline void trace_event_add_time(struct buffer *out, const char *key, int64_t ns)
{
    buffer_add_text(out, key);
    buffer_add_decimal(out, ns, 1000);
}

/* Args that were damaged are passed on as one string, so that the file stays valid. ARGS ends in a NUL, and is padded.
 */
void trace_event_add_args(struct buffer *out, struct slice args);
void trace_event_close(struct buffer *out, const int64_t cells[SAVED_FIELD_COUNT]);
