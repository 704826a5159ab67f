/* A growing column of integers, stored in blocks at the narrowest width that each block needs: none at all where
 * nothing changes. Each block knows its range, which makes it the summary that charts zoom over. All zeroes is empty.
 */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

#include <stdint.h>

enum { PACKED_BLOCK = 256 };

struct packed_block {
    int64_t min, max; /* ABSENT values are left out; min > max if there are no others */
    const void *codes;
    uint8_t width_bytes;
    bool has_absent;
};

struct packed {
    size_t count;
    VEC(struct packed_block) blocks;
    VEC(int64_t) tail; /* the values after the last full block */
    struct arena arena;
};

void packed_add(struct packed *packed, int64_t value);
void packed_add_all(struct packed *packed, const int64_t *values, size_t count);
int64_t packed_get(const struct packed *packed, size_t index);
void packed_read(const struct packed *packed, size_t first, size_t count, int64_t *out);
int64_t *packed_read_all(const struct packed *packed); /* free with mem_free */
/* Widens [*MIN, *MAX] to hold the values from FIRST up to END. */
void packed_range(const struct packed *packed, size_t first, size_t end, int64_t *min, int64_t *max);
bool packed_ascends(const struct packed *packed);
/* For an ascending column: the index of the first value that is not below WANTED. */
size_t packed_lower_bound(const struct packed *packed, int64_t wanted);
/* The i-th value becomes the one that was at ORDER[i]. */
void packed_reorder(struct packed *packed, const uint32_t *order);
void packed_free(struct packed *packed);

/* Reals are packed as integers that sort the same way. */
static inline int64_t packed_from_real(double real)
{
    int64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits < 0 ? -(bits & INT64_MAX) : bits;
}

static inline double packed_to_real(int64_t code)
{
    int64_t bits = code < 0 ? -code | INT64_MIN : code;
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}
