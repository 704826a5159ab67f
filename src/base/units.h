/* Quantities as people read and type them. */
#pragma once

#include "base/error.h"

#include <stdint.h>

#define ABSENT INT64_MIN /* an integer that is not there, which is never the same as 0 */

enum { NS_PER_MS = 1000000 };

/* Returned by value, so that format_ns(x).text can be an argument. It lasts to the end of that statement. */
struct short_text {
    char text[48];
};

struct short_text format_ns(double ns); /* 1.23 ms */
struct short_text format_time(int64_t ns,
                              int64_t step_ns);  /* a point in time, with digits enough to tell steps apart */
struct short_text format_bytes(double bytes);    /* 3.00 GiB */
struct short_text format_count(int64_t count);   /* 12,345 */
struct short_text format_digits(int64_t number); /* 1234 */
struct short_text format_tenths(double number);  /* 12.3 */
struct short_text format_real(double value);     /* 4 significant digits, or a whole number in full */
/* "1 step", "6 steps". */
struct short_text format_plural(int64_t count, const char *noun);

bool parse_duration(const char *text, int64_t *ns, struct error *err); /* 1.5s, 200ms, 40us */
bool parse_size(const char *text, int64_t *bytes, struct error *err);  /* 512M, 4GiB */
bool parse_count(const char *text, int64_t low, int64_t high, int64_t *count, struct error *err);
