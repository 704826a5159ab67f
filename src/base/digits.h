/* Decimal digits to an integer and back, eight at a time: timestamps are long, and there are millions. */
#pragma once

#include "base/slice.h"

#include <endian.h>
#include <stdint.h>

static inline bool read_eight_digits(const char *at, uint64_t *value)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word = le64toh(word) ^ 0x3030303030303030U;
    if ((word | (word + 0x0606060606060606U)) & 0xF0F0F0F0F0F0F0F0U)
        return false;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    *value = *value * 100000000 + ((word * 10000 + (word >> 32)) & 0xFFFFFFFFU);
    return true;
}

/* Appends the digits at AT to *VALUE, which wraps past 19 of them. Returns where they end. */
static inline const char *read_digits(const char *at, const char *end, uint64_t *value)
{
    while (end - at >= 8 && read_eight_digits(at, value))
        at += 8;
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

/* VALUE is below 10^8. Its first digit is in the lowest byte. Each step halves every field of the word at once. */
static inline uint64_t eight_digits_of(uint64_t value)
{
    uint64_t word = value / 10000 | value % 10000 << 32, high = word * 10486 >> 20 & 0x0000007F0000007FU;
    word = high | (word - high * 100) << 16;
    high = word * 103 >> 10 & 0x000F000F000F000FU;
    return high | (word - high * 10) << 8;
}

static inline char *write_digits(char *out, uint64_t digits, int skipped)
{
    uint64_t word = htole64(digits >> 8 * skipped | 0x3030303030303030U);
    return (char *)memcpy(out, &word, sizeof word) + sizeof word - skipped; /* mempcpy is a real call in strict C */
}

/* VALUE is from 1 to 10^8 - 1. Known before the digits are, so that what is written next need not wait for them. */
static inline int leading_zeroes_of(uint64_t value)
{
    static const uint32_t powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000 };
    int fewest_digits = (64 - __builtin_clzll(value)) * 1233 >> 12;
    return 8 - fewest_digits - (value >= powers[fewest_digits]);
}

enum { INTEGER_ROOM = 28 }; /* it writes a little past the last digit */

/* Returns where it ends. */
static inline char *write_integer(char *out, int64_t value)
{
    if ((uint64_t)value < 10) {
        *out = (char)('0' + value);
        return out + 1;
    }
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value, groups[2];
    int count = 0;
    *out = '-';
    for (; rest >= 100000000; rest /= 100000000)
        groups[count++] = rest % 100000000;
    out = write_digits(out + (value < 0), eight_digits_of(rest), leading_zeroes_of(rest));
    while (count)
        out = write_digits(out, eight_digits_of(groups[--count]), 0);
    return out;
}
