#include "store/packed.h"

#include "base/minmax.h"
#include "base/units.h"

static void widen_range(const int64_t *values, size_t count, int64_t *min, int64_t *max, bool *has_absent)
{
    int64_t low = *min, high = *max;
    bool absent = false;
    for (size_t i = 0; i < count; i++) {
        absent |= values[i] == ABSENT;
        low = values[i] != ABSENT && values[i] < low ? values[i] : low;
        high = MAX(high, values[i]);
    }
    *min = low;
    *max = high;
    *has_absent = absent;
}

#define EACH_WIDTH(width_bytes, DO) \
    switch (width_bytes) {          \
    case 1:                         \
        DO(uint8_t);                \
        break;                      \
    case 2:                         \
        DO(uint16_t);               \
        break;                      \
    case 4:                         \
        DO(uint32_t);               \
        break;                      \
    default:                        \
        DO(uint64_t);               \
    }

/* A code is the distance from the minimum. The highest code of the width stands for ABSENT. */
static void add_block(struct packed *packed, const int64_t *values)
{
    struct packed_block block = { .min = values[0], .max = values[0] };
    if (values[0] == ABSENT || memcmp(values, values + 1, (PACKED_BLOCK - 1) * sizeof *values) != 0) {
        block.min = INT64_MAX;
        widen_range(values, PACKED_BLOCK, &block.min, &block.max, &block.has_absent);
    }
    if (block.min < block.max || (block.min == block.max && block.has_absent)) {
        uint64_t base = (uint64_t)block.min, spread = (uint64_t)block.max - base;
        block.width_bytes = spread < UINT8_MAX ? 1 : spread < UINT16_MAX ? 2 : spread < UINT32_MAX ? 4 : 8;
        void *codes = arena_alloc(&packed->arena, PACKED_BLOCK, block.width_bytes, block.width_bytes);
#define ENCODE(type)                          \
    for (size_t i = 0; i < PACKED_BLOCK; i++) \
    ((type *)codes)[i] = (type)(values[i] == ABSENT ? UINT64_MAX : (uint64_t)values[i] - base)
        EACH_WIDTH(block.width_bytes, ENCODE)
        block.codes = codes;
    }
    VEC_PUSH(packed->blocks, block);
}

static inline __attribute__((always_inline)) void read_block(const struct packed_block *block, size_t first,
                                                             size_t count, int64_t *out)
{
    if (!block->codes) {
        for (size_t i = 0; i < count; i++)
            out[i] = block->max;
        return;
    }
    uint64_t base = (uint64_t)block->min;
#define DECODE(type)                                                                                     \
    for (const type *code = (const type *)block->codes + first, *end = code + count; code < end; code++) \
    *out++ = *code == (type)UINT64_MAX ? ABSENT : (int64_t)(base + *code)
    EACH_WIDTH(block->width_bytes, DECODE)
}

void packed_add(struct packed *packed, int64_t value)
{
    packed->count++;
    VEC_PUSH(packed->tail, value);
    if (packed->tail.count == PACKED_BLOCK) {
        add_block(packed, packed->tail.items);
        packed->tail.count = 0;
    }
}

void packed_add_all(struct packed *packed, const int64_t *values, size_t count)
{
    for (size_t done = 0; done < count;) {
        if (packed->tail.count || count - done < PACKED_BLOCK) {
            packed_add(packed, values[done++]);
            continue;
        }
        add_block(packed, values + done);
        packed->count += PACKED_BLOCK;
        done += PACKED_BLOCK;
    }
}

void packed_read(const struct packed *packed, size_t first, size_t count, int64_t *out)
{
    while (count) {
        size_t block = first / PACKED_BLOCK, skip = first % PACKED_BLOCK, taken = MIN(count, PACKED_BLOCK - skip);
        if (block < packed->blocks.count)
            read_block(&packed->blocks.items[block], skip, taken, out);
        else
            memcpy(out, packed->tail.items + skip, taken * sizeof *out);
        first += taken;
        out += taken;
        count -= taken;
    }
}

int64_t packed_get(const struct packed *packed, size_t index)
{
    int64_t value;
    if (index / PACKED_BLOCK >= packed->blocks.count)
        return packed->tail.items[index % PACKED_BLOCK];
    read_block(&packed->blocks.items[index / PACKED_BLOCK], index % PACKED_BLOCK, 1, &value);
    return value;
}

int64_t *packed_read_all(const struct packed *packed)
{
    int64_t *values = NEW_UNCLEARED(int64_t, packed->count);
    packed_read(packed, 0, packed->count, values);
    return values;
}

void packed_range(const struct packed *packed, size_t first, size_t end, int64_t *min, int64_t *max)
{
    for (size_t taken; first < end; first += taken) {
        taken = MIN(end - first, PACKED_BLOCK - first % PACKED_BLOCK);
        if (taken == PACKED_BLOCK) {
            *min = MIN(*min, packed->blocks.items[first / PACKED_BLOCK].min);
            *max = MAX(*max, packed->blocks.items[first / PACKED_BLOCK].max);
        } else {
            int64_t values[PACKED_BLOCK];
            bool has_absent;
            packed_read(packed, first, taken, values);
            widen_range(values, taken, min, max, &has_absent);
        }
    }
}

bool packed_ascends(const struct packed *packed)
{
    int64_t values[PACKED_BLOCK], last = INT64_MIN;
    for (size_t first = 0; first < packed->count; first += PACKED_BLOCK) {
        size_t count = MIN(packed->count - first, PACKED_BLOCK);
        packed_read(packed, first, count, values);
        for (size_t i = 0; i < count; last = values[i++])
            if (values[i] < last)
                return false;
    }
    return true;
}

size_t packed_lower_bound(const struct packed *packed, int64_t wanted)
{
    size_t low = 0;
    for (size_t high = packed->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (packed_get(packed, middle) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void packed_reorder(struct packed *packed, const uint32_t *order)
{
    size_t count = packed->count;
    int64_t *values = packed_read_all(packed);
    packed_free(packed);
    for (size_t i = 0; i < count; i++)
        packed_add(packed, values[order[i]]);
    mem_free(values);
}

void packed_free(struct packed *packed)
{
    VEC_FREE(packed->blocks);
    VEC_FREE(packed->tail);
    arena_free(&packed->arena);
    packed->count = 0;
}
