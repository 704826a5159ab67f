/* The spans of one thread or stream, as columns. A finished lane is sorted by start, longest first, and all of its
 * spans are on one side. */
#pragma once

#include "base/idmap.h"
#include "store/kind.h"

struct span_ref {
    uint32_t lane, index;
};

#define NO_SPAN ((struct span_ref){ NO_ID, NO_ID })

/* In the store's order: by lane, then by index. */
static inline bool span_comes_before(struct span_ref a, struct span_ref b)
{
    return id_pair(a.lane, a.index) < id_pair(b.lane, b.index);
}

/* A place in a file's text: the offset of a span's args, with their length in the bits below it. For args that are
 * longer or damaged, it is the offset of their event, with a length of 0. */
enum { ARGS_LENGTH_BITS = 12, LONGEST_PLACED_ARGS = (1 << ARGS_LENGTH_BITS) - 1 };
#define NO_ARGS UINT64_MAX

enum span_flag {
    SPAN_FOLDED = 1,     /* belongs to the call of the span before it, its parent */
    SPAN_UNFINISHED = 2, /* never ended: it is drawn to the end of its recording */
};

/* Each column, once: its type, its name, and its value where a reader gave none. The first three always exist; any
 * other is NULL on a lane that has no use for it. */
#define LANE_COLUMNS(X)                                                                       \
    X(int64_t, start, 0)                /* ns from the start of the profile */                \
    X(int64_t, dur, 0)                  /* ns */                                              \
    X(uint32_t, label, 0)               /* index into the profile's labels */                 \
    X(uint8_t, flags, 0)                /* enum span_flag */                                  \
    X(uint32_t, shape, 0)               /* a string id */                                     \
    X(int64_t, value, INT64_MIN)        /* Spark's example or partition count */              \
    X(uint64_t, args, NO_ARGS)          /* where to fetch them from */                        \
    X(int64_t, correlation, INT64_MIN)  /* only while loading */                              \
    X(uint32_t, step, NO_ID)            /* index into the profile's steps */                  \
    X(uint32_t, parent, NO_ID)          /* on lanes that nest */                              \
    X(int64_t, self, 0)                 /* ns; on lanes that nest */                          \
    X(int64_t, device_ns, 0)            /* host: device work launched from inside the span */ \
    X(struct span_ref, launch, NO_SPAN) /* device: the host span that launched it */          \
    X(uint32_t, call, NO_ID)            /* device: numbers the host call around that launch */

enum lane_column {
#define X(type, name, none) LANE_##name,
    LANE_COLUMNS(X)
#undef X
};

struct lane {
    uint32_t recording;
    uint32_t process, thread; /* string ids of the names shown */
    uint32_t device;          /* "GPU 0" on a device lane, else 0 */
    uint32_t own_ids;         /* Spark: its machine, JVM and thread ids as written, a line each; else 0 */
    enum side side;
    bool nests;
    uint32_t count, capacity;
#define X(type, name, none) type *name;
    LANE_COLUMNS(X)
#undef X
};

/* Makes a column exist. Spans that are already there get its empty value. */
void lane_add_column(struct lane *lane, enum lane_column column);
void lane_drop_column(struct lane *lane, enum lane_column column);
void lane_reserve(struct lane *lane, size_t capacity);
void lane_grow(struct lane *lane);
void lane_trim(struct lane *lane); /* gives back spare room, and columns added later take none */
/* Appends a copy of a span of FROM, with every column that it has. */
void lane_append_copy(struct lane *lane, const struct lane *from, uint32_t index);
/* Keeps COUNT spans: the i-th is the one that was at ORDER[i]. Nothing may refer to a span yet. */
void lane_reorder(struct lane *lane, const uint32_t *order, uint32_t count);
/* By start, then longest first, then as they came. Nothing may refer to a span yet. */
void lane_sort(struct lane *lane);
void lane_free(struct lane *lane);

/* Returns the new span's index. Its other columns hold their empty values. */
static inline uint32_t lane_append(struct lane *lane, int64_t start, int64_t dur, uint32_t label)
{
    uint32_t index = lane->count;
    if (index == lane->capacity)
        lane_grow(lane);
#define X(type, name, none)                     \
    if (LANE_##name > LANE_label && lane->name) \
        lane->name[index] = none;
    LANE_COLUMNS(X)
#undef X
    lane->start[index] = start;
    lane->dur[index] = dur;
    lane->label[index] = label;
    return lane->count++;
}

/* Hints that an append will follow: the first well ahead of it, and the second once that has had its effect.
 * Unless they are inlined, gcc takes them for calls that do nothing. */
static inline __attribute__((always_inline)) void lane_prefetch(const struct lane *lane)
{
    __builtin_prefetch(&lane->count, 1);
    __builtin_prefetch(&lane->args);
    __builtin_prefetch(&lane->call);
}

static inline __attribute__((always_inline)) void lane_prefetch_ends(const struct lane *lane)
{
    if (!lane->count)
        return;
    __builtin_prefetch(lane->start + lane->count, 1);
    __builtin_prefetch(lane->dur + lane->count, 1);
    __builtin_prefetch(lane->label + lane->count, 1);
}

/* Sets a cell of a column that may not exist yet. */
#define LANE_SET(lane, column, index, cell)         \
    do {                                            \
        if (!(lane)->column)                        \
            lane_add_column((lane), LANE_##column); \
        (lane)->column[index] = (cell);             \
    } while (0)

static inline int64_t lane_end(const struct lane *lane, size_t index)
{
    return lane->start[index] + lane->dur[index];
}

static inline const int64_t *lane_self_column(const struct lane *lane)
{
    return lane->self ? lane->self : lane->dur;
}

static inline uint32_t lane_parent(const struct lane *lane, size_t index)
{
    return lane->parent ? lane->parent[index] : NO_ID;
}

static inline uint32_t lane_step(const struct lane *lane, size_t index)
{
    return lane->step ? lane->step[index] : NO_ID;
}

static inline struct span_ref lane_launch(const struct lane *lane, size_t index)
{
    return lane->launch ? lane->launch[index] : NO_SPAN;
}

static inline bool lane_has_flag(const struct lane *lane, size_t index, enum span_flag flag)
{
    return lane->flags && lane->flags[index] & flag;
}

/* The span that stands for the whole call that this one belongs to. */
static inline uint32_t lane_call_head(const struct lane *lane, uint32_t index)
{
    while (lane_has_flag(lane, index, SPAN_FOLDED))
        index--;
    return index;
}
