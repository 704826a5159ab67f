#include "base/sort.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "base/parallel.h"

#include <string.h>

enum { RADIX_BITS = 11, RADIX = 1 << RADIX_BITS, FEW_ITEMS = 64 };

struct merger {
    sort_before *before;
    const void *context;
    uint32_t *spare;
};

uint32_t *order_new(size_t count)
{
    uint32_t *order = NEW_UNCLEARED(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;
    return order;
}

/* Only the part where the two halves overlap is moved. */
static void merge(const struct merger *merger, uint32_t *order, size_t middle, size_t count)
{
    size_t out = middle, high = middle;
    for (size_t stride = 1; out; stride *= 2) { /* the overlap is usually short */
        out -= MIN(stride, out);
        if (!merger->before(merger->context, order[middle], order[out]))
            break;
        high = out;
    }
    while (out < high) {
        size_t probe = (out + high) / 2;
        if (merger->before(merger->context, order[middle], order[probe]))
            high = probe;
        else
            out = probe + 1;
    }
    size_t left = 0, left_count = middle - out, right = middle;
    memcpy(merger->spare, order + out, left_count * sizeof *order);
    while (left < left_count && right < count) {
        bool take_right = merger->before(merger->context, order[right], merger->spare[left]);
        order[out++] = take_right ? order[right++] : merger->spare[left++];
    }
    memcpy(order + out, merger->spare + left, (left_count - left) * sizeof *order);
}

/* The length of the run at the front of ORDER, which is turned round if it strictly descends. */
static size_t take_run(const struct merger *merger, uint32_t *order, size_t count)
{
    size_t length = MIN(count, 2);
    bool descends = count > 1 && merger->before(merger->context, order[1], order[0]);
    while (length < count && merger->before(merger->context, order[length], order[length - 1]) == descends)
        length++;
    for (size_t low = 0, high = length - 1; descends && low < high; low++, high--) {
        uint32_t item = order[low];
        order[low] = order[high];
        order[high] = item;
    }
    return length;
}

/* Runs are merged as a binary counter carries, so no item takes part in more than log(runs) merges. */
void sort_order(uint32_t *order, size_t count, sort_before *before, const void *context)
{
    struct merger merger = { before, context, NEW_UNCLEARED(uint32_t, count) };
    size_t starts[64], depth = 0;
    for (size_t end = 0, runs = 1; end < count; runs++) {
        starts[depth++] = end;
        end += take_run(&merger, order + end, count - end);
        for (size_t carry = runs; depth > 1 && (carry % 2 == 0 || end == count); carry /= 2, depth--) {
            size_t first = starts[depth - 2];
            merge(&merger, order + first, starts[depth - 1] - first, end - first);
        }
    }
    mem_free(merger.spare);
}

static void insertion_sort(int64_t *keys, uint32_t *order, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        int64_t key = keys[i];
        uint32_t item = order[i];
        size_t at = i;
        for (; at && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            order[at] = order[at - 1];
        }
        keys[at] = key;
        order[at] = item;
    }
}

static inline size_t radix_digit(int64_t key, int64_t lowest, int shift, size_t mask)
{
    return ((uint64_t)key - (uint64_t)lowest) >> shift & mask;
}

static void radix_sort(int64_t *keys, uint32_t *order, size_t count, int64_t lowest)
{
    int64_t *key_arrays[2] = { keys, NEW_UNCLEARED(int64_t, count) };
    uint32_t *order_arrays[2] = { order, NEW_UNCLEARED(uint32_t, count) };
    int from = 0, bits = count < (size_t)4 * RADIX ? 8 : RADIX_BITS;
    size_t mask = ((size_t)1 << bits) - 1, next[RADIX + 1];
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= (uint64_t)keys[i] - (uint64_t)lowest;
    for (int shift = 0; shift < 64 && varying >> shift; shift += bits, from = !from) {
        shift += __builtin_ctzll(varying >> shift);
        const int64_t *source = key_arrays[from];
        memset(next, 0, (mask + 2) * sizeof *next);
        for (size_t i = 0; i < count; i++)
            next[radix_digit(source[i], lowest, shift, mask) + 1]++;
        for (size_t digit = 1; digit <= mask; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++) {
            size_t to = next[radix_digit(source[i], lowest, shift, mask)]++;
            key_arrays[!from][to] = source[i];
            order_arrays[!from][to] = order_arrays[from][i];
        }
    }
    if (from) {
        memcpy(keys, key_arrays[1], count * sizeof *keys);
        memcpy(order, order_arrays[1], count * sizeof *order);
    }
    mem_free(key_arrays[1]);
    mem_free(order_arrays[1]);
}

void sort_by_keys(int64_t *keys, uint32_t *order, size_t count)
{
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        sorted &= keys[i] >= highest;
        lowest = MIN(lowest, keys[i]);
        highest = MAX(highest, keys[i]);
    }
    if (!sorted && count <= FEW_ITEMS)
        insertion_sort(keys, order, count);
    else if (!sorted)
        radix_sort(keys, order, count, lowest);
}

enum { PLACES_PER_TASK = 16384 };

struct ties {
    const int64_t *keys;
    size_t count, wanted;
    tie_body *body;
    void *context;
};

/* Each task takes the runs that start among its places. */
static void visit_ties(void *context, size_t task, size_t worker)
{
    const struct ties *ties = context;
    size_t first = task * PLACES_PER_TASK, beyond = MIN(first + PLACES_PER_TASK, ties->wanted);
    (void)worker;
    while (first && first < beyond && ties->keys[first - 1] == ties->keys[first])
        first++;
    for (size_t end = first; first < beyond; first = end) {
        while (end < ties->count && ties->keys[end] == ties->keys[first])
            end++;
        if (end - first > 1)
            ties->body(ties->context, first, end);
    }
}

void each_tie(const int64_t *keys, size_t count, size_t wanted, tie_body *body, void *context)
{
    parallel_for((wanted + PLACES_PER_TASK - 1) / PLACES_PER_TASK, visit_ties,
                 &(struct ties){ keys, count, wanted, body, context });
}

struct text_sorter {
    const char **texts; /* by place in the order given */
    size_t skipped;
};

static bool text_before(const void *context, uint32_t a, uint32_t b)
{
    const struct text_sorter *sorter = context;
    return strcmp(sorter->texts[a] + sorter->skipped, sorter->texts[b] + sorter->skipped) < 0;
}

/* Eight bytes at a time as an integer key, since comparing a million texts in pairs mostly waits for memory. */
static void sort_from_byte(struct text_sorter sorter, uint32_t *places, int64_t *keys, size_t count)
{
    enum { DEEPEST_BYTE = 256 };
    if (count < 2)
        return;
    if (count == 2 || sorter.skipped >= DEEPEST_BYTE) {
        sort_order(places, count, text_before, &sorter);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        const char *text = sorter.texts[places[i]] + sorter.skipped;
        for (size_t byte = 0; byte < sizeof word; byte++)
            word = word << 8 | (uint8_t)(*text ? *text++ : 0);
        keys[i] = (int64_t)(word ^ 1ULL << 63);
    }
    sort_by_keys(keys, places, count);
    sorter.skipped += sizeof *keys;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] == keys[first])
            end++;
        if (keys[first] & 0xFF) /* the texts go on */
            sort_from_byte(sorter, places + first, keys + first, end - first);
    }
}

void sort_by_texts(uint32_t *order, size_t count, const char *(*text_of)(const void *context, uint32_t item),
                   const void *context)
{
    if (count < 2)
        return;
    struct text_sorter sorter = { NEW_UNCLEARED(const char *, count), 0 };
    uint32_t *places = order_new(count);
    int64_t *keys = NEW_UNCLEARED(int64_t, count);
    for (size_t i = 0; i < count; i++)
        sorter.texts[i] = text_of(context, order[i]);
    sort_from_byte(sorter, places, keys, count);
    for (size_t i = 0; i < count; i++)
        places[i] = order[places[i]];
    memcpy(order, places, count * sizeof *order);
    mem_free(keys);
    mem_free(places);
    mem_free(sorter.texts);
}

size_t lower_bound(const int64_t *values, size_t count, int64_t wanted)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (values[middle] < wanted)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

size_t lower_bound_near(const int64_t *values, size_t count, int64_t wanted, size_t guess)
{
    size_t low = MIN(guess, count), high = low;
    for (size_t stride = 1; low && values[low - 1] >= wanted; stride *= 2) {
        high = low - 1;
        low -= MIN(stride, low);
    }
    for (size_t stride = 1; high < count && values[high] < wanted; stride *= 2) {
        low = high + 1;
        high = MIN(high + stride, count);
    }
    return low + lower_bound(values + low, high - low, wanted);
}

size_t nearest_rank(size_t count, unsigned per_mille)
{
    return MAX((count * per_mille + 999) / 1000, 1) - 1;
}

/* Without a branch on the comparison, which a processor cannot predict. */
static size_t move_below_to_front(int64_t *values, size_t count, int64_t bound)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

static void sort_few(int64_t *values, size_t count)
{
    for (size_t end = 1; end < count; end++) {
        for (size_t i = end; i; i--) {
            int64_t low = MIN(values[i - 1], values[i]), high = MAX(values[i - 1], values[i]);
            values[i - 1] = low;
            values[i] = high;
        }
    }
}

int64_t select_rank(int64_t *values, size_t count, size_t rank)
{
    enum { FEW_VALUES = 8 };
    for (uint64_t random = 0x9E3779B97F4A7C15U; count > FEW_VALUES;) {
        int64_t sample[3];
        for (int i = 0; i < 3; i++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            sample[i] = values[(random >> 32) * count >> 32];
        }
        int64_t pivot = CLAMP(sample[2], MIN(sample[0], sample[1]), MAX(sample[0], sample[1]));
        size_t settled = move_below_to_front(values, count, pivot);
        if (rank < settled) {
            count = settled;
            continue;
        }
        if (settled == 0) { /* the pivot is the minimum: set its copies aside */
            settled = pivot == INT64_MAX ? count : move_below_to_front(values, count, pivot + 1);
            if (rank < settled)
                return pivot;
        }
        values += settled;
        count -= settled;
        rank -= settled;
    }
    sort_few(values, count);
    return values[rank];
}

int64_t select_per_mille(int64_t *values, size_t count, unsigned per_mille)
{
    return select_rank(values, count, nearest_rank(count, per_mille));
}
