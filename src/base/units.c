#include "base/units.h"

#include "base/minmax.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct scale {
    const char *suffix;
    double size;
};

static const struct scale time_scales[] = {
    { "ns", 1 },
    { "µs", 1e3 },
    { "ms", 1e6 },
    { "s", 1e9 },
    { "min", 6e10 },
    { "h", 3.6e12 },
    /* only read */
    { "us", 1e3 },
    { "μs", 1e3 },
    { "m", 6e10 },
};
enum { SHOWN_TIME_SCALES = 6, SECONDS_SCALE = 3 };

static const struct scale byte_scales[] = {
    { "B", 1 },
    { "KiB", 0x1p10 },
    { "MiB", 0x1p20 },
    { "GiB", 0x1p30 },
    { "TiB", 0x1p40 },
    { "PiB", 0x1p50 },
    /* only read */
    { "", 1 },
    { "K", 0x1p10 },
    { "M", 0x1p20 },
    { "G", 0x1p30 },
    { "T", 0x1p40 },
    { "KB", 1e3 },
    { "MB", 1e6 },
    { "GB", 1e9 },
    { "TB", 1e12 },
};
enum { SHOWN_BYTE_SCALES = 6 };

/* SCALED with its last DECIMALS digits after a point. Tables print millions of these, too many for printf. */
static inline struct short_text format_fixed(int64_t scaled, int decimals, bool grouped, const char *suffix)
{
    uint64_t rest = scaled < 0 ? -(uint64_t)scaled : (uint64_t)scaled;
    int digits = 1;
    for (uint64_t power = 10; power <= rest; power *= 10)
        digits++;
    digits = MAX(digits, decimals + 1);
    struct short_text out = { "-" };
    char *end = out.text + (scaled < 0) + digits + (grouped ? (digits - 1) / 3 : decimals > 0), *at = end;
    for (int place = 0, next_mark = grouped ? 3 : decimals ? decimals : -1; place < digits; place++, rest /= 10) {
        if (place == next_mark) {
            *--at = grouped ? ',' : '.';
            next_mark += grouped ? 3 : 0;
        }
        *--at = (char)('0' + rest % 10);
    }
    if (suffix)
        for (*end++ = ' '; *suffix;)
            *end++ = *suffix++;
    return out;
}

/* Three significant digits, in the first unit that keeps the number under 1000. */
static struct short_text format_scaled(double value, const struct scale *scales, size_t count)
{
    static const double powers[] = { 1, 10, 100 };
    size_t unit = 0;
    while (unit + 1 < count && fabs(value) / scales[unit].size >= 999.5)
        unit++;
    double scaled = value / scales[unit].size;
    if (!(fabs(scaled) < 1e15))
        return format_real(value);
    int decimals = unit == 0 || fabs(scaled) >= 99.95 ? 0 : fabs(scaled) >= 9.995 ? 1 : 2;
    return format_fixed(llround(scaled * powers[decimals]), decimals, false, scales[unit].suffix);
}

struct short_text format_digits(int64_t number)
{
    return format_fixed(number, 0, false, NULL);
}

struct short_text format_tenths(double number)
{
    /* The wider type holds the product exactly, so this rounds as printf does. */
    return fabs(number) < 1e15 ? format_fixed(llrintl((long double)number * 10), 1, false, NULL) : format_real(number);
}

struct short_text format_ns(double ns)
{
    return ns == 0 ? (struct short_text){ "0" } : format_scaled(ns, time_scales, SHOWN_TIME_SCALES);
}

struct short_text format_time(int64_t ns, int64_t step_ns)
{
    size_t unit = 0;
    while (unit < SECONDS_SCALE && fmax(fabs((double)ns), (double)step_ns) >= time_scales[unit + 1].size)
        unit++;
    int decimals = 0;
    int64_t digit_ns = (int64_t)time_scales[unit].size;
    for (; digit_ns > MAX(step_ns, 1); digit_ns /= 10)
        decimals++;
    int64_t rounded = ns / digit_ns + ns % digit_ns * 2 / digit_ns;
    return ns ? format_fixed(rounded, decimals, false, time_scales[unit].suffix) : (struct short_text){ "0" };
}

struct short_text format_bytes(double bytes)
{
    return format_scaled(bytes, byte_scales, SHOWN_BYTE_SCALES);
}

struct short_text format_count(int64_t count)
{
    return format_fixed(count, 0, true, NULL);
}

struct short_text format_real(double value)
{
    if (fabs(value) < 1e15 && (value == floor(value) || fabs(value) >= 1000))
        return format_count(llround(value));
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.4g", value);
    return out;
}

struct short_text format_plural(int64_t count, const char *noun)
{
    struct short_text out = format_count(count);
    size_t length = strlen(out.text);
    snprintf(out.text + length, sizeof out.text - length, " %s%s", noun, count == 1 ? "" : "s");
    return out;
}

static bool parse_scaled(const char *text, const struct scale *scales, size_t count, int64_t *out)
{
    char *suffix;
    long double number = strtold(text, &suffix);
    if (suffix == text || !(number >= 0))
        return false;
    suffix += strspn(suffix, " ");
    for (size_t i = 0; i < count; i++) {
        bool fits = strcasecmp(suffix, scales[i].suffix) == 0 || (number == 0 && !*suffix);
        if (fits && number * scales[i].size < 0x1p62L) {
            *out = llroundl(number * scales[i].size);
            return true;
        }
    }
    return false;
}

bool parse_duration(const char *text, int64_t *ns, struct error *err)
{
    return parse_scaled(text, time_scales, COUNT_OF(time_scales), ns) ||
           error_set(err, ERROR_USAGE, "'%s' is not a time; write it with a unit, as in 1.5s, 200ms or 40us", text);
}

bool parse_size(const char *text, int64_t *bytes, struct error *err)
{
    return parse_scaled(text, byte_scales, COUNT_OF(byte_scales), bytes) ||
           error_set(err, ERROR_USAGE, "'%s' is not a size; write it as in 512M or 4G", text);
}

bool parse_count(const char *text, int64_t low, int64_t high, int64_t *count, struct error *err)
{
    char *end;
    errno = 0;
    *count = strtoll(text, &end, 10);
    if (end == text || *end || errno || *count < low || *count > high)
        return error_set(err, ERROR_USAGE, "'%s' is not a whole number from %" PRId64 " to %" PRId64, text, low, high);
    return true;
}
