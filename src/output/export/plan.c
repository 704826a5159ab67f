#include "output/export/plan.h"

#include "analysis/step_walls.h"
#include "base/minmax.h"

static void mark(struct renumbering *ids, uint32_t old_id)
{
    if (old_id != NO_ID)
        ids->new_ids[old_id] = 0;
}

static void number_marked(struct renumbering *ids, size_t count)
{
    for (uint32_t id = 0; id < count; id++)
        if (ids->new_ids[id] != NO_ID)
            ids->new_ids[id] = (uint32_t)VEC_PUSH(ids->old_ids, id);
}

static void widen(struct export_plan *plan, uint32_t recording, int64_t from_ns, int64_t to_ns)
{
    struct window *extent = &plan->extents[recording];
    mark(&plan->recordings, recording);
    *extent = (struct window){ MIN(extent->from_ns, from_ns), MAX(extent->to_ns, to_ns) };
}

static void note_columns(struct export_plan *plan, const struct lane *lane)
{
    plan->uses[SAVED_STEP] |= lane->step != NULL;
    plan->uses[SAVED_PARENT] |= lane->nests;
    plan->uses[SAVED_SHAPE] |= lane->shape != NULL;
    plan->uses[SAVED_FLAGS] |= lane->flags != NULL;
    plan->uses[SAVED_DEVICE] |= lane->device_ns != NULL;
    plan->uses[SAVED_LAUNCH_LANE] |= lane->launch != NULL;
    plan->uses[SAVED_LAUNCH_POSITION] |= lane->launch != NULL;
    plan->uses[SAVED_CALL] |= lane->call != NULL;
    plan->uses[SAVED_VALUE] |= lane->value != NULL;
}

static void plan_lane(struct export_plan *plan, uint32_t l)
{
    const struct lane *lane = &plan->profile->lanes.items[l];
    uint8_t *kept = NEW_ARRAY(uint8_t, lane->count);
    uint32_t count = 0;
    struct window extent = { INT64_MAX, INT64_MIN };
    struct span_batch batch;
    EACH_BATCH(batch, plan->selection, l) {
        for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
            if (batch.rows[k] == NO_ID)
                continue;
            kept[i] = true;
            count++;
            extent = (struct window){ MIN(extent.from_ns, lane->start[i]), MAX(extent.to_ns, lane_end(lane, i)) };
            mark(&plan->labels, lane->label[i]);
            mark(&plan->shapes, lane->shape && lane->shape[i] ? lane->shape[i] : NO_ID);
            mark(&plan->steps, lane_step(lane, i));
            mark(&plan->calls, lane->call ? lane->call[i] : NO_ID);
        }
    }
    plan->row_count += count;
    if (count) {
        mark(&plan->lanes, l);
        mark(&plan->recordings, lane->recording);
        note_columns(plan, lane);
    }
    if (count && lane->side != SIDE_NEITHER)
        widen(plan, lane->recording, extent.from_ns, extent.to_ns);
    if (!count || count == lane->count) {
        mem_free(kept);
        return;
    }
    uint32_t *positions = NEW_UNCLEARED(uint32_t, lane->count);
    for (uint32_t i = 0, next = 0; i < lane->count; i++)
        positions[i] = kept[i] ? next++ : lane_parent(lane, i) == NO_ID ? NO_ID : positions[lane->parent[i]];
    plan->lane_plans[l] = (struct lane_plan){ kept, positions };
}

static int64_t count_present(const struct packed *packed, size_t first, size_t end)
{
    int64_t count = 0, values[PACKED_BLOCK];
    for (; first < end; first += PACKED_BLOCK) {
        packed_read(packed, first, MIN(end - first, PACKED_BLOCK), values);
        for (size_t i = 0; i < MIN(end - first, PACKED_BLOCK); i++)
            count += values[i] != ABSENT;
    }
    return count;
}

static bool plan_series(struct export_plan *plan, const struct query *query, struct error *err)
{
    const struct series_set *set = &plan->profile->series;
    struct matcher *matcher = matcher_new();
    for (uint32_t s = 0; s < set->list.count; s++) {
        const struct series *series = &set->list.items[s];
        if (!pattern_keeps(query->scope->filter, matcher, profile_text(plan->profile, series->name)))
            continue;
        window_list windows = scope_windows(query, series->recording);
        VEC_EACH(window, windows) {
            struct sample_run run = { s, series_find(set, series, window->from_ns),
                                      series_find(set, series, window->to_ns) };
            int64_t present = count_present(&series->values, run.first, run.end);
            plan->row_count += present;
            mark(&plan->series, present ? s : NO_ID);
            if (run.first == run.end)
                continue;
            VEC_PUSH(plan->samples, run);
            widen(plan, series->recording, series_time(set, series, run.first), series_time(set, series, run.end - 1));
            plan->uses[SAVED_SERIES] = plan->uses[SAVED_VALUE] = true;
            plan->uses[SAVED_CHANGE] |= series->changes.count > 0;
        }
        VEC_FREE(windows);
    }
    return matcher_finish(matcher, err);
}

/* A slice of time keeps only that time. Otherwise the axis stays as it was, whatever is filtered out. */
static void plan_extents(struct export_plan *plan, const struct query *query)
{
    const struct profile *profile = plan->profile;
    bool any = false;
    for (uint32_t i = 0; i < profile->steps.count; i++)
        if (step_is_in_scope(profile, query->scope, &profile->steps.items[i]))
            mark(&plan->steps, i);
    for (uint32_t r = 0; r < profile->recordings.count; r++) {
        const struct recording *recording = &profile->recordings.items[r];
        window_list windows = scope_windows(query, r);
        if (windows.count)
            widen(plan, r, windows.items[0].from_ns, MIN(VEC_LAST(windows).to_ns, recording->end_ns));
        VEC_FREE(windows);
        if (plan->extents[r].from_ns > plan->extents[r].to_ns)
            plan->extents[r] = (struct window){ recording->start_ns, recording->start_ns };
        any |= plan->recordings.new_ids[r] != NO_ID;
    }
    for (uint32_t i = 0; i < profile->steps.count; i++)
        if (plan->steps.new_ids[i] != NO_ID)
            mark(&plan->recordings, profile->steps.items[i].recording);
    mark(&plan->recordings, any ? NO_ID : 0);
}

#define EACH_RENUMBERING(X)                     \
    X(recordings, profile->recordings.count)    \
    X(lanes, profile->lanes.count)              \
    X(labels, profile->labels.count)            \
    X(shapes, strings_count(&profile->strings)) \
    X(steps, profile->steps.count) X(calls, profile->call_count) X(series, profile->series.list.count)

struct export_plan *export_plan_new(const struct query *query, struct error *err)
{
    const struct profile *profile = query->profile;
    struct export_plan *plan = NEW(struct export_plan);
    plan->profile = profile;
    plan->lane_plans = NEW_ARRAY(struct lane_plan, profile->lanes.count);
    plan->extents = NEW_UNCLEARED(struct window, profile->recordings.count);
    for (size_t r = 0; r < profile->recordings.count; r++)
        plan->extents[r] = (struct window){ INT64_MAX, INT64_MIN };
#define X(name, count) plan->name.new_ids = ids_new(count);
    EACH_RENUMBERING(X)
#undef X
    plan->uses[SAVED_START] = plan->uses[SAVED_DUR] = plan->uses[SAVED_LANE] = plan->uses[SAVED_LABEL] =
        plan->uses[SAVED_SELF] = true;
    plan->selection = selection_new(query, ALL_SIDES, err);
    if (!plan->selection || !plan_series(plan, query, err)) {
        export_plan_free(plan);
        return NULL;
    }
    for (uint32_t l = 0; l < profile->lanes.count; l++)
        plan_lane(plan, l);
    plan_extents(plan, query);
#define X(name, count) number_marked(&plan->name, count);
    EACH_RENUMBERING(X)
#undef X
    return plan;
}

void export_plan_free(struct export_plan *plan)
{
    if (!plan)
        return;
#define X(name, count) mem_free(plan->name.new_ids), VEC_FREE(plan->name.old_ids);
    EACH_RENUMBERING(X)
#undef X
    for (size_t l = 0; l < plan->profile->lanes.count; l++) {
        mem_free(plan->lane_plans[l].kept);
        mem_free(plan->lane_plans[l].positions);
    }
    selection_free(plan->selection);
    mem_free(plan->lane_plans);
    mem_free(plan->extents);
    VEC_FREE(plan->samples);
    mem_free(plan);
}

static inline int64_t new_id(const struct renumbering *ids, uint32_t old_id)
{
    return old_id == NO_ID || ids->new_ids[old_id] == NO_ID ? ABSENT : ids->new_ids[old_id];
}

static inline int64_t position_of(const struct export_plan *plan, uint32_t lane, uint32_t index)
{
    const uint32_t *positions = plan->lane_plans[lane].positions;
    uint32_t position = positions && index != NO_ID ? positions[index] : index;
    return position == NO_ID ? ABSENT : position;
}

static inline bool launch_is_kept(const struct export_plan *plan, struct span_ref launch)
{
    return launch.lane != NO_ID && export_keeps(plan, launch.lane, launch.index);
}

/* A loop for each field, since an export writes a dozen of them for each of millions of spans. */
#define FILL(name, column, expression)                 \
    case SAVED_##name:                                 \
        for (size_t k = 0; k < count; k++) {           \
            uint32_t i = spans[k];                     \
            out[k] = (column) ? (expression) : ABSENT; \
            (void)i;                                   \
        }                                              \
        break;

void export_span_field(const struct export_plan *plan, uint32_t l, const uint32_t *spans, size_t count,
                       enum saved_field field, int64_t *out)
{
    const struct lane *lane = &plan->profile->lanes.items[l];
    switch (field) {
        FILL(START, true, lane->start[i])
        FILL(DUR, true, lane->dur[i])
        FILL(LANE, true, new_id(&plan->lanes, l))
        FILL(POSITION, true, position_of(plan, l, i))
        FILL(LABEL, true, new_id(&plan->labels, lane->label[i]))
        FILL(SELF, true, lane_self_column(lane)[i])
        FILL(STEP, lane->step, new_id(&plan->steps, lane->step[i]))
        FILL(PARENT, lane->parent, position_of(plan, l, lane->parent[i]))
        FILL(SHAPE, lane->shape, new_id(&plan->shapes, lane->shape[i]))
        FILL(FLAGS, lane->flags, lane->flags[i])
        FILL(DEVICE, lane->device_ns, lane->device_ns[i])
        FILL(LAUNCH_LANE, lane->launch && launch_is_kept(plan, lane->launch[i]),
             new_id(&plan->lanes, lane->launch[i].lane))
        FILL(LAUNCH_POSITION, lane->launch && launch_is_kept(plan, lane->launch[i]),
             position_of(plan, lane->launch[i].lane, lane->launch[i].index))
        FILL(CALL, lane->call, new_id(&plan->calls, lane->call[i]))
        FILL(VALUE, lane->value, lane->value[i])
    default:
        for (size_t k = 0; k < count; k++)
            out[k] = ABSENT;
    }
}

void export_sample_row(const struct export_plan *plan, uint32_t s, size_t index, int64_t cells[SAVED_FIELD_COUNT])
{
    const struct series *series = &plan->profile->series.list.items[s];
    for (size_t field = 0; field < SAVED_FIELD_COUNT; field++)
        cells[field] = ABSENT;
    cells[SAVED_START] = series_time(&plan->profile->series, series, index);
    cells[SAVED_SERIES] = new_id(&plan->series, s);
    cells[SAVED_VALUE] = packed_get(&series->values, index);
    if (series->changes.count) {
        int64_t lane = packed_get(&series->lanes, index);
        cells[SAVED_CHANGE] = packed_get(&series->changes, index);
        cells[SAVED_LANE] = lane == NO_ID ? ABSENT : new_id(&plan->lanes, series->first_lane + (uint32_t)lane);
    }
}
