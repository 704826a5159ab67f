/* Decimal digits to an integer, eight at a time: timestamps are long, and there are millions. */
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
