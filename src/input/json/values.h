/* Reads JSON values from their text. A number may be in quotes, and may have a decimal comma. */
#pragma once

#include "base/buffer.h"

static inline struct slice json_unquoted(struct slice raw)
{
    return raw.length >= 2 && raw.bytes[0] == '"' ? (struct slice){ raw.bytes + 1, raw.length - 2 } : raw;
}

/* The number times 10^DECIMALS, rounded. Works on the digits, since a double cannot hold epoch nanoseconds.
 * ABSENT if it is not a number or does not fit. */
int64_t json_scaled(struct slice raw, int decimals);
/* False for anything but a finite number. */
bool json_real(struct slice raw, double *real);
/* Appends a value's text. Bad escapes and bad UTF-8 stay as written, and make the result false. */
bool json_decode(struct slice raw, struct buffer *out);
/* Steps through the members of an object's text, and ends at the first thing that is not one.
 * *CURSOR starts at the opening brace. */
bool json_next_member(const char **cursor, struct slice *key, struct slice *value);
