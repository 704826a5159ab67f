#include "input/json/values.h"

#include "base/digits.h"
#include "base/minmax.h"
#include "base/text.h"
#include "base/units.h"
#include "input/json/tokens.h"

#include <math.h>
#include <stdlib.h>

enum { NUL_PICTURE = 0x2400, SAFE_DIGITS = 19 };

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && is_digit(*at))
        at++;
    return at;
}

static int64_t scale_any_number(const char *at, const char *end, int decimals)
{
    bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    const char *point = skip_digits(at, end);
    const char *last = point < end && (*point == '.' || *point == ',') ? skip_digits(point + 1, end) : point;
    int64_t places = point - at + decimals; /* how many of the digits come before the point of the result */
    if (point == at && last <= point + 1)
        return ABSENT;
    if (last < end) {
        const char *digits = last + 1 + (last + 1 < end && (last[1] == '-' || last[1] == '+'));
        if ((*last | 0x20) != 'e' || digits == end || skip_digits(digits, end) != end)
            return ABSENT;
        int64_t exponent = 0;
        for (; digits < end; digits++)
            exponent = MIN(exponent * 10 + (*digits - '0'), 1000);
        places += last[1] == '-' ? -exponent : exponent;
    }
    __int128 value = 0;
    for (; places >= 0 && value <= INT64_MAX; places--) {
        at += at == point && at < last;
        int digit = at < last ? *at++ - '0' : 0;
        value = places ? value * 10 + digit : value + (digit >= 5);
    }
    return value > INT64_MAX ? ABSENT : (int64_t)(negative ? -value : value);
}

int64_t json_scaled(struct slice raw, int decimals)
{
    raw = json_unquoted(raw);
    const char *at = raw.bytes, *end = at + raw.length;
    uint64_t value = 0;
    at = read_digits(at, end, &value);
    bool plain = at > raw.bytes && at - raw.bytes + decimals <= SAFE_DIGITS;
    bool has_fraction = at < end && *at == '.';
    at += has_fraction;
    for (int place = 0; place < decimals; place++)
        value = value * 10 + (at < end && is_digit(*at) ? (uint64_t)(*at++ - '0') : 0);
    if (has_fraction && at < end && is_digit(*at)) {
        value += *at >= '5';
        at = read_digits(at, end, &(uint64_t){ 0 });
    }
    return plain && at == end && value <= INT64_MAX ? (int64_t)value : scale_any_number(raw.bytes, end, decimals);
}

bool json_real(struct slice raw, double *real)
{
    char text[64];
    raw = json_unquoted(raw);
    if (!raw.length || raw.length >= sizeof text)
        return false;
    if (raw.length < 16 && skip_digits(raw.bytes, raw.bytes + raw.length) == raw.bytes + raw.length) {
        *real = (double)json_scaled(raw, 0);
        return true;
    }
    memcpy(text, raw.bytes, raw.length);
    text[raw.length] = '\0';
    char *end = strchr(text, ',');
    if (end)
        *end = '.';
    *real = strtod(text, &end);
    return !*end && !strpbrk(text, "xX") && isfinite(*real);
}

static bool read_code_unit(const char *at, const char *end, uint32_t *unit)
{
    char digits[5] = { 0 };
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return false;
    memcpy(digits, at + 2, 4);
    *unit = (uint32_t)strtoul(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == 4;
}

/* Returns how many bytes the escape at AT takes, or 0 if it is not one. */
static size_t decode_escape(const char *at, const char *end, struct buffer *out)
{
    static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";
    const char *simple = end - at >= 2 && at[1] ? strchr(written, at[1]) : NULL;
    uint32_t unit, low;
    if (simple) {
        buffer_add_char(out, meant[simple - written]);
        return 2;
    }
    if (!read_code_unit(at, end, &unit))
        return 0;
    if (unit < 0xD800 || unit >= 0xE000) {
        utf8_add(out, unit ? unit : NUL_PICTURE);
        return 6;
    }
    if (unit >= 0xDC00 || !read_code_unit(at + 6, end, &low) || low < 0xDC00 || low >= 0xE000)
        return 0;
    utf8_add(out, 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
    return 12;
}

static void add_as_written(struct buffer *out, const char *at, const char *end)
{
    for (const char *nul; (nul = memchr(at, '\0', (size_t)(end - at))); at = nul + 1) {
        buffer_add(out, at, (size_t)(nul - at));
        utf8_add(out, NUL_PICTURE);
    }
    buffer_add(out, at, (size_t)(end - at));
}

bool json_decode(struct slice raw, struct buffer *out)
{
    raw = json_unquoted(raw);
    const char *at = raw.bytes, *end = at + raw.length;
    size_t first = out->length;
    for (const char *escape; (escape = memchr(at, '\\', (size_t)(end - at)));) {
        add_as_written(out, at, escape);
        size_t taken = decode_escape(escape, end, out);
        if (!taken) { /* its writer escaped nothing, so the \n in C:\new\data is no newline either */
            out->length = first;
            add_as_written(out, raw.bytes, end);
            return false;
        }
        at = escape + taken;
    }
    add_as_written(out, at, end);
    return utf8_is_valid(buffer_text(out) + first);
}

bool json_next_member(const char **cursor, struct slice *key, struct slice *value)
{
    const char *at = json_skip_space(*cursor);
    if (*at != '{' && *at != ',')
        return false;
    at = json_skip_space(at + 1);
    struct json_stop stop = *at == '"' ? json_skip_string(at) : (struct json_stop){ at, JSON_BROKEN };
    *key = slice_between(at, stop.at);
    at = json_skip_space(stop.at);
    if (stop.fault || *at != ':')
        return false;
    at = json_skip_space(at + 1);
    stop = json_skip_value(at);
    *value = slice_between(at, stop.at);
    *cursor = stop.at;
    return stop.fault < JSON_BROKEN;
}
