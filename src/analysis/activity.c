#include "analysis/activity.h"

#include "analysis/coverage.h"
#include "analysis/lane_merge.h"

static struct lane_merge merge_of(const struct lane_set *set)
{
    struct lane_merge merge = { 0 };
    VEC_EACH(lane, set->lanes)
        lane_merge_add(&merge, *lane);
    return merge;
}

void measure_activity(const struct selection *selection, const struct lane_set *device_lanes,
                      const struct window *windows, size_t count, struct activity *activities)
{
    enum { KERNELS, KERNELS_AND_COMM, EVERYTHING, COMM, UNIONS };
    struct coverage unions[UNIONS];
    for (size_t i = 0; i < UNIONS; i++)
        unions[i] = coverage_new(windows, count);
    struct lane_merge merge = merge_of(device_lanes);
    uint32_t first, end;
    for (const struct lane *lane; (lane = lane_merge_next(&merge, &first, &end));) {
        for (uint32_t i = first; i < end; i++) {
            if (selection->label_rows[lane->label[i]] == NO_ID || lane->dur[i] < selection->min_dur_ns)
                continue;
            enum kind kind = selection->naming->kinds[lane->label[i]];
            int64_t start_ns = lane->start[i], end_ns = lane_end(lane, i);
            coverage_add(&unions[EVERYTHING], start_ns, end_ns);
            if (kind == KIND_COPY)
                continue;
            coverage_add(&unions[KERNELS_AND_COMM], start_ns, end_ns);
            coverage_add(&unions[kind == KIND_COMM ? COMM : KERNELS], start_ns, end_ns);
        }
    }
    for (size_t i = 0; i < count; i++) {
        int64_t wall_ns = windows[i].to_ns - windows[i].from_ns;
        activities[i] = (struct activity){
            .wall_ns = wall_ns,
            .compute_ns = unions[KERNELS].covered_ns[i],
            .exposed_comm_ns = unions[KERNELS_AND_COMM].covered_ns[i] - unions[KERNELS].covered_ns[i],
            .exposed_copy_ns = unions[EVERYTHING].covered_ns[i] - unions[KERNELS_AND_COMM].covered_ns[i],
            .idle_ns = wall_ns - unions[EVERYTHING].covered_ns[i],
            .comm_ns = unions[COMM].covered_ns[i],
        };
    }
    for (size_t i = 0; i < UNIONS; i++)
        mem_free(unions[i].covered_ns);
}

int64_t *measure_labels(const struct lane_set *lanes, const uint8_t *labels, const struct window *windows, size_t count)
{
    struct coverage coverage = coverage_new(windows, count);
    struct lane_merge merge = merge_of(lanes);
    uint32_t first, end;
    for (const struct lane *lane; (lane = lane_merge_next(&merge, &first, &end));)
        for (uint32_t i = first; i < end; i++)
            if (labels[lane->label[i]])
                coverage_add(&coverage, lane->start[i], lane_end(lane, i));
    return coverage.covered_ns;
}

/* Only a forged export, with recordings that overlap on one rank, can reach the limit. */
void activity_add(struct activity *sum, const struct activity *more, int64_t divisor)
{
    sum->wall_ns = saturating_sum(sum->wall_ns, more->wall_ns / divisor);
    sum->compute_ns = saturating_sum(sum->compute_ns, more->compute_ns / divisor);
    sum->exposed_comm_ns = saturating_sum(sum->exposed_comm_ns, more->exposed_comm_ns / divisor);
    sum->exposed_copy_ns = saturating_sum(sum->exposed_copy_ns, more->exposed_copy_ns / divisor);
    sum->idle_ns = saturating_sum(sum->idle_ns, more->idle_ns / divisor);
    sum->comm_ns = saturating_sum(sum->comm_ns, more->comm_ns / divisor);
}

struct chart *activity_chart(struct arena *arena, const struct activity *activity, int64_t scale_ns)
{
    static const char *const labels[] = { "compute", "comm", "copy", "idle" };
    const int64_t parts[] = { activity->compute_ns, activity->exposed_comm_ns, activity->exposed_copy_ns,
                              activity->idle_ns };
    bool has_device = activity->compute_ns != ABSENT;
    struct chart *chart = chart_new(arena, CHART_STACK, has_device ? COUNT_OF(parts) : 1);
    for (size_t i = 0; i < chart->count; i++) {
        chart->labels[i] = has_device ? labels[i] : "wall";
        chart->values[i] = (double)(has_device ? parts[i] : activity->wall_ns);
    }
    chart->y_unit = UNIT_NS;
    chart->y_max = (double)scale_ns;
    return chart;
}
