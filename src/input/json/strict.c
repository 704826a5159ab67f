#include "input/json/strict.h"

#include "base/text.h"
#include "input/json/tokens.h"

#include <ctype.h>

/* Each of these returns where its token ends, or NULL. */
static const char *pass_string(const char *at)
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

static const char *pass_scalar(const char *at)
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

static const char *copy_scalar(const char *at, struct buffer *out)
{
    const char *end = pass_scalar(at);
    if (end)
        buffer_add(out, at, (size_t)(end - at));
    return end ? json_skip_space(end) : NULL;
}

static const char *copy_mark(const char *at, struct buffer *out)
{
    buffer_add_char(out, *at);
    return json_skip_space(at + 1);
}

static const char *copy_value(const char *at, int depth, struct buffer *out)
{
    if (*at != '{' && *at != '[')
        return copy_scalar(at, out);
    char closer = (char)(*at + 2);
    if (depth == JSON_NESTING_LIMIT)
        return NULL;
    at = copy_mark(at, out);
    for (bool more = *at != closer; more;) {
        if (closer == '}') {
            at = *at == '"' ? copy_scalar(at, out) : NULL;
            if (!at || *at != ':')
                return NULL;
            at = copy_mark(at, out);
        }
        at = copy_value(at, depth + 1, out);
        if (!at || (*at != ',' && *at != closer))
            return NULL;
        more = *at == ',';
        at = more ? copy_mark(at, out) : at;
    }
    return copy_mark(at, out);
}

bool json_copy_if_valid(struct slice text, struct buffer *out)
{
    size_t before = out->length;
    const char *end = copy_value(text.bytes, 0, out);
    if (end && end == json_skip_space(text.bytes + text.length))
        return true;
    out->length = before;
    return false;
}
