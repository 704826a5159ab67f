/* What finding an end of a list of calls needs at hand. It serves every scope and naming. */
#pragma once

#include "analysis/call_columns.h"

enum { STRETCH_SPANS = 256, EXTREME_COUNT = 3 };

/* Of one column in one stretch of a lane: the lowest cell, the highest, and an absent one if there is any.
 * However the calls are sorted, one of these spans comes first. */
struct extremes {
    int64_t cells[EXTREME_COUNT];
    uint8_t places[EXTREME_COUNT];
};

struct call_index {
    struct depths *depths;
    size_t *first_stretches;    /* by lane, and one more: how many stretches the lanes before it have */
    struct extremes **extremes; /* by column and stretch; NULL for a column that a label or a lane decides */
};

/* By the id of a text: equal for equal texts, and 0 for an empty one. Free with mem_free. */
uint32_t *call_text_ranks(const struct naming *naming);
/* NULL if cancelled. */
struct call_index *call_index_new(const struct naming *naming, const uint32_t *text_ranks, struct error *err);
void call_index_free(struct call_index *index);
