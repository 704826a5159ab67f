#include "input/json/strict.h"

#include "base/text.h"
#include "input/json/tokens.h"

#include <ctype.h>

/* Each of these returns where its token ends, or NULL. */
static inline __attribute__((always_inline)) const char *pass_string(const char *at)
{
    for (at++;;) {
        uint32_t special = BYTE_MASK(at, (c == '"') | (c == '\\') | (WRAPPED(c - ' ') > 0x7F - ' '));
        at += special ? __builtin_ctz(special) : MASK_BYTES;
        if (!special)
            continue;
        if (*at == '"')
            return at + 1;
        if (*at == '\\') {
            int digits = 0;
            while (at[1] == 'u' && digits < 4 && isxdigit((unsigned char)at[2 + digits]))
                digits++;
            if (digits != 4 && !(at[1] && strchr("\"\\/bfnrt", at[1])))
                return NULL;
            at += 2;
        } else if ((unsigned char)*at < ' ' || utf8_next(&at) == BAD_CODEPOINT) {
            return NULL;
        }
    }
}

static const char *pass_digits(const char *at)
{
    if (!is_digit(*at))
        return NULL;
    while (is_digit(*at))
        at++;
    return at;
}

static inline __attribute__((always_inline)) const char *pass_scalar(const char *at)
{
    if (*at == '"')
        return pass_string(at);
    if (*at == 't' || *at == 'n' || *at == 'f')
        return starts_with(at, "true") || starts_with(at, "null") ? at + 4 : starts_with(at, "false") ? at + 5 : NULL;
    at += *at == '-';
    at = *at == '0' ? at + 1 : pass_digits(at);
    if (at && *at == '.')
        at = pass_digits(at + 1);
    if (at && (*at | 0x20) == 'e')
        at = pass_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    return at;
}

/* The output is never longer than the text, and both are padded, so a short token is copied at a fixed size. */
static inline __attribute__((always_inline)) const char *copy_scalar(const char *at, const char *limit, char **out)
{
    const char *end = pass_scalar(at);
    if (!end || end > limit)
        return NULL;
    if (end - at <= MASK_BYTES)
        memcpy(*out, at, MASK_BYTES);
    else
        memcpy(*out, at, (size_t)(end - at));
    *out += end - at;
    return json_skip_space(end);
}

static inline const char *copy_mark(const char *at, char **out)
{
    *(*out)++ = *at;
    return json_skip_space(at + 1);
}

/* Returns where the copy ends, or NULL. */
static char *copy_value(const char *at, const char *limit, char *out)
{
    char closers[JSON_NESTING_LIMIT];
    for (size_t depth = 0; at && at < limit;) {
        if (depth && closers[depth - 1] == '}') {
            at = *at == '"' ? copy_scalar(at, limit, &out) : NULL;
            if (!at || *at != ':')
                return NULL;
            at = copy_mark(at, &out);
        }
        if (*at != '{' && *at != '[') {
            at = copy_scalar(at, limit, &out);
        } else if (depth == JSON_NESTING_LIMIT) {
            return NULL;
        } else {
            closers[depth++] = (char)(*at + 2);
            at = copy_mark(at, &out);
            if (*at != closers[depth - 1])
                continue;
        }
        for (; at && at < limit && depth && *at == closers[depth - 1]; depth--)
            at = copy_mark(at, &out);
        if (!depth)
            return at == json_skip_space(limit) ? out : NULL;
        at = at && *at == ',' ? copy_mark(at, &out) : NULL;
    }
    return NULL;
}

bool json_copy_if_valid(struct slice text, struct buffer *out)
{
    char *end =
        copy_value(text.bytes, text.bytes + text.length, buffer_reserve(out, text.length + (size_t)2 * MASK_BYTES));
    if (end)
        out->length = (size_t)(end - out->bytes);
    return end != NULL;
}
