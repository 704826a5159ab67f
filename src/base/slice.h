/* Borrowed bytes with a length, and the few tests that readers make on them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct slice {
    const char *bytes;
    size_t length;
};

static inline struct slice slice_of(const char *text)
{
    return (struct slice){ text, strlen(text) };
}

static inline struct slice slice_between(const char *first, const char *end)
{
    return (struct slice){ first, (size_t)(end - first) };
}

static inline bool slices_are_equal(struct slice a, struct slice b)
{
    return a.length == b.length && (!b.length || memcmp(a.bytes, b.bytes, b.length) == 0);
}

static inline bool slice_is(struct slice slice, const char *text)
{
    return slices_are_equal(slice, slice_of(text));
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

static inline bool same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}
