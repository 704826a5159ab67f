/* Scans one well-formed event, fast.
 *
 * A profiler writes the same punctuation, spaces and keys between its values millions of times. The scanner
 * remembers each such piece of "glue" and which pieces followed it, so that one vector compare usually replaces
 * skipping spaces, reading a key and looking it up. What it remembers changes only its speed. */
#pragma once

#include "input/json/event.h"
#include "input/json/tokens.h"

struct scanner; /* for one thread */

struct scanner *scanner_new(void);
void scanner_free(struct scanner *scanner);
/* TEXT is at the opening brace. If the event is broken, EVENT has the fields before the break. */
struct json_stop scanner_read(struct scanner *scanner, const char *text, struct event *event);
