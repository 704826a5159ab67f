#include "input/trace/steps.h"

#include "base/minmax.h"
#include "base/sort.h"
#include "input/trace/step_inference.h"

#include <stdlib.h>

static bool mark_matching_labels(const struct profile *profile, struct label_marks *marks,
                                 const struct pattern *pattern, struct error *err)
{
    struct matcher *matcher = matcher_new();
    for (size_t i = 0; i < marks->by_label.count; i++) {
        const struct label *label = &profile->labels.items[i];
        bool matches = pattern_keeps(pattern, matcher, profile_text(profile, label->name));
        marks->by_label.items[i] = (uint8_t)((marks->by_label.items[i] & ~MARKS_STEP) | (matches ? MARKS_STEP : 0));
    }
    return matcher_finish(matcher, err);
}

static void add_marked_steps(struct profile *profile, const struct lane *lane, const struct label_marks *marks)
{
    int64_t last_end = INT64_MIN;
    for (uint32_t i = 0; i < lane->count; i++) {
        /* A marker inside a marker is the same step. */
        if (!(marks->by_label.items[lane->label[i]] & MARKS_STEP) || lane_end(lane, i) <= last_end)
            continue;
        int64_t number = label_marks_step(marks, lane->label[i]);
        if (number == STEP_IN_VALUE)
            number = lane->value && lane->value[i] >= 0 ? lane->value[i] : STEP_IN_TURN;
        last_end = lane_end(lane, i);
        VEC_PUSH(profile->steps, (struct step){ number, 0, lane->start[i], last_end });
    }
}

/* TensorFlow 2 has no marker, but tags the spans of a step with one group id. */
static void add_grouped_steps(struct profile *profile)
{
    struct idmap index_of = { 0 };
    VEC_EACH(lane, profile->lanes) {
        for (uint32_t i = 0; lane->side != SIDE_NEITHER && lane->value && i < lane->count; i++) {
            if (lane->value[i] < 0)
                continue;
            uint32_t *index = idmap_at(&index_of, (uint64_t)lane->value[i]);
            if (*index == NO_ID)
                *index = (uint32_t)VEC_PUSH(profile->steps, (struct step){ lane->value[i], 0, INT64_MAX, INT64_MIN });
            struct step *step = &profile->steps.items[*index];
            step->start_ns = MIN(step->start_ns, lane->start[i]);
            step->end_ns = MAX(step->end_ns, lane_end(lane, i));
        }
    }
    idmap_free(&index_of);
}

static int compare_steps(const void *first, const void *second)
{
    const struct step *a = first, *b = second;
    return a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns)
           : a->end_ns != b->end_ns   ? COMPARE(a->end_ns, b->end_ns)
                                      : COMPARE(a->number, b->number);
}

/* With STRETCH every span gets a step, and the step ends with its last span. */
static void assign_by_time(struct profile *profile, struct lane *lane, bool stretch)
{
    struct step *steps = profile->steps.items;
    uint32_t step = 0, count = (uint32_t)profile->steps.count;
    for (uint32_t i = 0; i < lane->count; i++) {
        int64_t start = lane->start[i];
        while (step + 1 < count && steps[step + 1].start_ns <= start)
            step++;
        if (lane->step[i] != NO_ID)
            continue;
        if (stretch) {
            steps[step].start_ns = MIN(steps[step].start_ns, start);
            steps[step].end_ns = MAX(steps[step].end_ns, lane_end(lane, i));
        }
        if (stretch || start == steps[step].start_ns || (start > steps[step].start_ns && start < steps[step].end_ns))
            lane->step[i] = step;
    }
}

static void assign_by_launch(struct profile *profile, struct lane *lane)
{
    for (uint32_t i = 0; lane->launch && i < lane->count; i++) {
        struct span_ref launch = lane->launch[i];
        uint32_t step = launch.lane == NO_ID ? NO_ID : profile_lane(profile, launch)->step[launch.index];
        lane->step[i] = step;
        if (step != NO_ID)
            profile->steps.items[step].end_ns = MAX(profile->steps.items[step].end_ns, lane_end(lane, i));
    }
}

static void assign_spans(struct profile *profile)
{
    VEC_EACH(lane, profile->lanes) {
        lane_add_column(lane, LANE_step);
        if (lane->side == SIDE_HOST)
            assign_by_time(profile, lane, profile->steps_inferred);
    }
    VEC_EACH(lane, profile->lanes)
        assign_by_launch(profile, lane);
    profile_keep_steps_apart(profile);
    VEC_EACH(lane, profile->lanes)
        if (lane->side != SIDE_HOST)
            assign_by_time(profile, lane, profile->steps_inferred && lane->side == SIDE_DEVICE);
    profile_keep_steps_apart(profile); /* device work with no launch may have stretched one */
}

bool find_steps(struct profile *profile, const struct dialect *dialect, struct label_marks *marks,
                const struct pattern *step_marker, struct error *err)
{
    if (step_marker && !mark_matching_labels(profile, marks, step_marker, err))
        return false;
    bool has_markers = false;
    VEC_EACH(mark, marks->by_label)
        has_markers |= *mark & MARKS_STEP;
    VEC_EACH(lane, profile->lanes)
        if (has_markers && lane->side == SIDE_HOST)
            add_marked_steps(profile, lane, marks);
    if (!has_markers && !step_marker && dialect->unmarked_steps == STEPS_BY_GROUP)
        add_grouped_steps(profile);
    if (!has_markers && !step_marker && dialect->unmarked_steps == STEPS_INFERRED)
        infer_steps(profile, dialect->step_opener);
    VEC_EACH(lane, profile->lanes)
        lane_drop_column(lane, LANE_value);
    if (!profile->steps.count)
        return true;
    qsort(profile->steps.items, profile->steps.count, sizeof(struct step), compare_steps);
    for (size_t i = 0; i < profile->steps.count; i++)
        if (profile->steps.items[i].number == STEP_IN_TURN)
            profile->steps.items[i].number = (int64_t)i;
    assign_spans(profile);
    return true;
}
