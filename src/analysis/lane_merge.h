/* The spans of several lanes, in start order. */
#pragma once

#include "store/profile.h"

struct merge_cursor {
    int64_t start_ns;
    const struct lane *lane;
    uint32_t index;
};

/* All zeroes is empty. */
struct lane_merge {
    VEC(struct merge_cursor) heap;
};

void lane_merge_add(struct lane_merge *merge, const struct lane *lane);
/* The next spans that all lie on one lane: from *FIRST up to *END. NULL when there are no more, and MERGE is then
 * freed. */
const struct lane *lane_merge_next(struct lane_merge *merge, uint32_t *first, uint32_t *end);
