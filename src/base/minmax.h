/* Small generic helpers. The macros evaluate their arguments more than once. */
#pragma once

#include <stdint.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Stops at the limits, and never gives INT64_MIN, which means absent. */
static inline int64_t saturating_sum(int64_t a, int64_t b)
{
    return (int64_t)CLAMP((__int128)a + b, INT64_MIN + 1, INT64_MAX);
}
