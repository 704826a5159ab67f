/* Values over time: memory levels and counters. A value holds until the next sample. */
#pragma once

#include "base/idmap.h"
#include "store/packed.h"

/* Sample times, shared by the series that are sampled together. */
struct sample_clock {
    struct packed ticks;
    int64_t tick_ns, origin_ns;
};

struct series {
    uint32_t name; /* a string id: "cuda:0/allocated", "COUNTER/KEY" */
    uint32_t recording;
    uint32_t clock;
    bool is_bytes;
    bool is_real;     /* the values are packed reals */
    bool is_relative; /* the file has only changes, so the level starts from 0 */
    struct packed values;
    /* For PyTorch, with each sample: the bytes allocated (freed, if negative), and the lane of the thread, or NO_ID.
     * Otherwise both are empty. */
    struct packed changes, lanes;
    uint32_t first_lane; /* add this to a value in `lanes` */
};

struct series_set {
    VEC(struct sample_clock) clocks;
    VEC(struct series) list;
};

/* Both return the new index. */
uint32_t series_add_clock(struct series_set *set, int64_t tick_ns);
uint32_t series_add(struct series_set *set, struct series series);
/* Call once, when a reader has added everything: drops empty series and puts samples in time order. */
void series_set_finish(struct series_set *set);
/* Widens [*FIRST_NS, *LAST_NS] to hold every sample. */
void series_set_extent(const struct series_set *set, int64_t *first_ns, int64_t *last_ns);
void series_set_shift(struct series_set *set, int64_t by_ns);
/* Moves everything out of FROM. STRING_IDS maps its string ids; its recordings and lanes start at the given indexes. */
void series_set_absorb(struct series_set *set, struct series_set *from, const uint32_t *string_ids,
                       uint32_t first_recording, uint32_t first_lane);
void series_set_free(struct series_set *set);

int64_t series_time(const struct series_set *set, const struct series *series, size_t index);
/* The index of the first sample at or after a time. */
size_t series_find(const struct series_set *set, const struct series *series, int64_t time_ns);

static inline double series_real(const struct series *series, int64_t stored)
{
    return series->is_real ? packed_to_real(stored) : (double)stored;
}
