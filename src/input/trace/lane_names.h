/* What a trace's lanes are called, and the order in which they are shown. */
#pragma once

#include "input/dialect/dialect.h"

struct described_lane {
    uint32_t index; /* in the trace */
    struct lane_description about;
};

/* The lanes that have spans, in order. No two have the same process and thread name. */
const struct described_lane *describe_lanes(struct trace *trace, const struct dialect *dialect, struct arena *arena,
                                            size_t *count);
