/* Finds where JSON values end. The text must be followed by BLOCK_PADDING zeroes, at which everything here stops. */
#pragma once

#include "base/bytemask.h"

#include <stdbool.h>

enum { JSON_NESTING_LIMIT = 512 };

enum json_fault {
    JSON_SOUND,
    JSON_BARE_WORD, /* NaN, inf and the like: the value was passed over all the same */
    JSON_BROKEN,
    JSON_TOO_DEEP,
};

/* A place in the text: just after a value, or where it went wrong. */
struct json_stop {
    const char *at;
    enum json_fault fault;
};

static inline bool json_is_space(char c)
{
    return (unsigned char)c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r');
}

static inline const char *json_skip_space(const char *text)
{
    while (json_is_space(*text))
        text++;
    return text;
}

static inline struct json_stop json_skip_string(const char *text)
{
    for (text++;;) {
        uint32_t special = BYTE_MASK(text, (c == '"') | (c == '\\') | (c <= 0x1F));
        if (!special) {
            text += MASK_BYTES;
            continue;
        }
        text += __builtin_ctz(special);
        if (__builtin_expect(*text == '"', 1))
            return (struct json_stop){ text + 1, JSON_SOUND };
        if (*text != '\\' || !*++text)
            return (struct json_stop){ text, JSON_BROKEN };
        text++;
    }
}

struct json_stop json_skip_word(const char *text);
struct json_stop json_skip_nested(const char *text);

static inline struct json_stop json_skip_value(const char *text)
{
    if (*text == '"')
        return json_skip_string(text);
    if ((*text | 0x20) == '{')
        return json_skip_nested(text);
    uint32_t beyond = ~BYTE_MASK(text, WRAPPED(c - '-') <= '9' - '-');
    const char *end = text + __builtin_ctz(beyond | 1U << (MASK_BYTES - 1));
    if (end > text && (*end == ',' || *end == '}' || json_is_space(*end)))
        return (struct json_stop){ end, JSON_SOUND };
    return json_skip_word(text);
}
