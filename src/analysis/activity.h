/* What the devices and the data loader of one recording do in given windows of time. */
#pragma once

#include "analysis/chart.h"
#include "analysis/selection.h"

/* The first four after the wall add up to it. */
struct activity {
    int64_t wall_ns, compute_ns, exposed_comm_ns, exposed_copy_ns, idle_ns, comm_ns;
};

struct lane_set {
    VEC(const struct lane *) lanes;
};

/* Fills one activity for each window. Work is clipped to the windows, which are in order and do not overlap. */
void measure_activity(const struct selection *selection, const struct lane_set *device_lanes,
                      const struct window *windows, size_t count, struct activity *activities);
/* The time in each window under spans whose label is marked in LABELS. Free with mem_free. */
int64_t *measure_labels(const struct lane_set *lanes, const uint8_t *labels, const struct window *windows,
                        size_t count);
void activity_add(struct activity *sum, const struct activity *more, int64_t divisor);
/* A bar that is SCALE_NS long when full. */
struct chart *activity_chart(struct arena *arena, const struct activity *activity, int64_t scale_ns);
