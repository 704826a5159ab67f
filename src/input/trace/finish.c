#include "input/trace/finish.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "input/trace/doubts.h"
#include "input/trace/labelling.h"
#include "input/trace/launches.h"
#include "input/trace/pairing.h"
#include "input/trace/steps.h"
#include "store/combine.h"
#include "store/nesting.h"

struct nesting {
    struct profile *profile;
    bool folds_only_children;
    bool *overlaps; /* by lane */
};

static void sort_lane(void *context, size_t index, size_t worker)
{
    (void)worker;
    const struct nesting *nesting = context;
    struct lane *lane = &nesting->profile->lanes.items[index];
    if (!lane_is_in_single_file(lane)) {
        lane_sort(lane);
        nesting->overlaps[index] = lane->nests && !lane_is_in_single_file(lane);
    }
}

/* Two tasks to a lane, since most of a trace is often on one. */
static void nest_lane(void *context, size_t index, size_t worker)
{
    (void)worker;
    const struct nesting *nesting = context;
    struct lane *lane = &nesting->profile->lanes.items[index / 2];
    bool overlaps = nesting->overlaps[index / 2], is_second_task = index % 2;
    if (overlaps)
        (is_second_task ? lane_share_out_time : lane_find_parents)(lane);
    if (!is_second_task && lane->nests && nesting->folds_only_children)
        lane_fold_only_children(lane);
}

static void sort_and_nest(struct profile *profile, const struct dialect *dialect)
{
    struct nesting nesting = { profile, dialect->folds_only_children, NEW_ARRAY(bool, profile->lanes.count) };
    parallel_run(profile_workers(profile), profile->lanes.count, sort_lane, &nesting);
    parallel_run(profile_workers(profile), profile->lanes.count * 2, nest_lane, &nesting);
    mem_free(nesting.overlaps);
}

static void note_header(struct trace *trace)
{
    struct recording *recording = &trace->profile->recordings.items[0];
    if (trace->header.rank != ABSENT)
        recording->rank = trace->header.rank;
    recording->world_size = trace->header.world_size;
    recording->event_count = trace->event_count;
    if (trace->header.base_time_ns > 0 && trace->header.base_time_ns <= TIME_LIMIT_NS)
        recording->clock_ns = trace->header.base_time_ns;
    if (trace->flow_count)
        profile_add_fact(trace->profile, "flow events", "%s", format_count(trace->flow_count).text);
}

static bool finish_saved(struct trace *trace, struct error *err)
{
    if (!trace->restorer)
        trace->restorer = restorer_new(trace->profile, buffer_slice(&trace->header.saved), err);
    troubles_report(&trace->troubles, trace->profile);
    return trace->restorer && restorer_finish(trace->restorer, err);
}

bool trace_finish(struct trace *trace, struct error *err)
{
    if (trace->header.saved.length)
        return finish_saved(trace, err);
    struct profile *profile = trace->profile;
    tuple_index_free(&trace->signatures.index);
    note_header(trace);
    pair_marks(trace);
    const struct dialect *dialect = dialect_of(trace);
    profile_set_producer(profile, dialect->producer);
    profile->files_are_steps = profile->folds_by_name = dialect->launches == LAUNCHES_BY_NODE;

    struct label_marks marks = { 0 };
    label_lanes(trace, dialect, &marks);
    troubles_report(&trace->troubles, profile);
    sort_and_nest(profile, dialect);
    bool ok = profile_measure(profile, err);
    if (ok) {
        link_launches(profile, dialect, &marks);
        ok = cancel_check(err) && find_steps(profile, dialect, &marks, trace->options->step_marker, err);
        report_covering_kernels(profile);
    }
    label_marks_free(&marks);
    return ok;
}
