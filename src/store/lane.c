#include "store/lane.h"

#include "base/memory.h"
#include "base/sort.h"

enum { FEWEST_SPANS = 3, SMALL_LANE = 1024 };

void lane_add_column(struct lane *lane, enum lane_column column)
{
#define X(type, name, none)                                            \
    if (column == LANE_##name && !lane->name) {                        \
        __typeof__(type) *cells = NEW_UNCLEARED(type, lane->capacity); \
        for (size_t i = 0, end = lane->count; i < end; i++)            \
            cells[i] = none;                                           \
        lane->name = cells;                                            \
    }
    LANE_COLUMNS(X)
#undef X
}

void lane_drop_column(struct lane *lane, enum lane_column column)
{
#define X(type, name, none)      \
    if (column == LANE_##name) { \
        mem_free(lane->name);    \
        lane->name = NULL;       \
    }
    LANE_COLUMNS(X)
#undef X
}

static void resize(struct lane *lane, size_t capacity)
{
    if (capacity >= NO_ID)
        capacity = SIZE_MAX; /* indexes have 32 bits: let the allocator refuse */
#define X(type, name, none)                      \
    if (lane->name || LANE_##name <= LANE_label) \
        lane->name = mem_resize(lane->name, capacity, sizeof(type));
    LANE_COLUMNS(X)
#undef X
    lane->capacity = (uint32_t)capacity;
}

void lane_reserve(struct lane *lane, size_t capacity)
{
    if (capacity > lane->capacity)
        resize(lane, capacity);
}

void lane_trim(struct lane *lane)
{
    if (lane->count > SMALL_LANE)
        resize(lane, lane->count);
    lane->capacity = lane->count;
}

/* Small lanes double, since there may be thousands and each step moves all their columns. */
void lane_grow(struct lane *lane)
{
    size_t count = lane->count;
    lane_reserve(lane, count < SMALL_LANE ? 2 * count + FEWEST_SPANS : count + count / 2);
}

void lane_append_copy(struct lane *lane, const struct lane *from, uint32_t index)
{
    uint32_t copy = lane_append(lane, 0, 0, 0);
#define X(type, name, none)                     \
    if (from->name) {                           \
        if (!lane->name)                        \
            lane_add_column(lane, LANE_##name); \
        lane->name[copy] = from->name[index];   \
    }
    LANE_COLUMNS(X)
#undef X
}

void lane_reorder(struct lane *lane, const uint32_t *order, uint32_t count)
{
    void *spare = NEW_UNCLEARED(int64_t, count); /* as wide as any column */
#define X(type, name, none)                              \
    if (lane->name) {                                    \
        for (size_t i = 0; i < count; i++)               \
            ((type *)spare)[i] = lane->name[order[i]];   \
        memcpy(lane->name, spare, count * sizeof(type)); \
    }
    LANE_COLUMNS(X)
#undef X
    mem_free(spare);
    lane->count = count;
}

static bool starts_before(const void *context, uint32_t a, uint32_t b)
{
    const struct lane *lane = context;
    return lane->start[a] != lane->start[b] ? lane->start[a] < lane->start[b] : lane->dur[a] > lane->dur[b];
}

static void reverse(struct lane *lane)
{
#define X(type, name, none)                                                                 \
    for (size_t low = 0, high = lane->count - 1; lane->name && low < high; low++, high--) { \
        type cell = lane->name[low];                                                        \
        lane->name[low] = lane->name[high];                                                 \
        lane->name[high] = cell;                                                            \
    }
    LANE_COLUMNS(X)
#undef X
}

/* A lane that is one run, rising or falling, needs no more memory. */
void lane_sort(struct lane *lane)
{
    bool falls = lane->count > 1 && starts_before(lane, 1, 0);
    uint32_t run = 1;
    while (run < lane->count && starts_before(lane, run, run - 1) == falls)
        run++;
    if (run >= lane->count) {
        if (falls)
            reverse(lane);
        return;
    }
    uint32_t *order = order_new(lane->count);
    sort_order(order, lane->count, starts_before, lane);
    lane_reorder(lane, order, lane->count);
    mem_free(order);
}

void lane_free(struct lane *lane)
{
#define X(type, name, none) \
    if (lane->name)         \
        lane_drop_column(lane, LANE_##name);
    LANE_COLUMNS(X)
#undef X
    lane->count = lane->capacity = 0;
}
