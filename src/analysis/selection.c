#include "analysis/selection.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"

#include <inttypes.h>

static uint32_t add_row(struct selection *selection, uint32_t *row, const char *name)
{
    if (*row == NO_ID)
        *row = (uint32_t)VEC_PUSH(selection->row_names, name);
    return *row;
}

static uint32_t numbered_row(struct selection *selection, struct idmap *rows, int64_t number, const char *if_absent)
{
    uint32_t *row = idmap_at(rows, (uint64_t)number);
    if (*row == NO_ID)
        add_row(selection, row, number == ABSENT ? if_absent : arena_printf(&selection->arena, "%" PRId64, number));
    return *row;
}

static bool select_labels(struct selection *selection, const struct scope *scope, struct error *err)
{
    const struct naming *naming = selection->naming;
    uint8_t *kept = naming_filter(naming, scope->filter, err);
    if (!kept)
        return false;
    selection->label_rows = NEW_UNCLEARED(uint32_t, selection->profile->labels.count);
    for (size_t i = 0; i < selection->profile->labels.count; i++) {
        struct named_label label = naming_label(naming, i);
        bool is_kept = kept[i] && selection->sides >> kind_side(label.kind) & 1 &&
                       (!scope->kinds || scope->kinds >> label.kind & 1) &&
                       !(scope->hides_waits && label.kind == KIND_WAIT);
        selection->label_rows[i] = !is_kept               ? NO_ID
                                   : scope->by == BY_NAME ? label.name
                                   : scope->by == BY_OP   ? label.op
                                                          : selection->profile->labels.items[i].category;
    }
    mem_free(kept);
    return true;
}

/* A folded span goes wherever the head of its call goes. */
static uint32_t first_call_from(const struct lane *lane, size_t index)
{
    while (index < lane->count && lane_has_flag(lane, index, SPAN_FOLDED))
        index++;
    return (uint32_t)index;
}

static uint32_t first_call_at(const struct lane *lane, int64_t time_ns)
{
    return first_call_from(lane, lower_bound(lane->start, lane->count, time_ns));
}

static bool select_lanes(struct selection *selection, const struct scope *scope, struct error *err)
{
    const struct profile *profile = selection->profile;
    struct matcher *matcher = scope->lane ? matcher_new() : NULL;
    selection->lanes = NEW_ARRAY(struct lane_range, profile->lanes.count);
    for (size_t i = 0; i < profile->lanes.count; i++) {
        const struct lane *lane = &profile->lanes.items[i];
        if (!(selection->sides >> lane->side & 1) ||
            !number_list_has(&scope->ranks, lane_recording(profile, lane)->rank))
            continue;
        uint32_t first = scope->has_from ? first_call_at(lane, scope->from_ns) : 0;
        uint32_t end = scope->has_to ? first_call_at(lane, scope->to_ns) : lane->count;
        const char *name = selection->naming->tracks.list[selection->naming->tracks.of_lane[i]].name;
        selection->lanes[i] = (struct lane_range){ first, MAX(first, end), pattern_keeps(scope->lane, matcher, name) };
    }
    return matcher_finish(matcher, err);
}

static void make_lane_rows(struct selection *selection)
{
    const struct profile *profile = selection->profile;
    struct idmap rows = { 0 };
    selection->lane_rows = ids_new(profile->lanes.count);
    for (size_t i = 0; i < profile->lanes.count; i++) {
        const struct recording *recording = lane_recording(profile, &profile->lanes.items[i]);
        uint32_t track = selection->naming->tracks.of_lane[i];
        if (selection->by == BY_LANE)
            selection->lane_rows[i] =
                add_row(selection, idmap_at(&rows, track), selection->naming->tracks.list[track].name);
        else if (selection->by == BY_RANK)
            selection->lane_rows[i] = numbered_row(selection, &rows, recording->rank, "(no rank)");
        else
            selection->lane_rows[i] = add_row(selection, idmap_at(&rows, profile->lanes.items[i].recording),
                                              profile_text(profile, recording->name));
    }
    idmap_free(&rows);
}

static void make_other_rows(struct selection *selection)
{
    const struct profile *profile = selection->profile;
    if (selection->by == BY_STEP) {
        struct idmap rows = { 0 };
        numbered_row(selection, &rows, ABSENT, "(no step)");
        selection->step_rows = ids_new(profile->steps.count);
        for (size_t i = 0; i < profile->steps.count; i++)
            selection->step_rows[i] = numbered_row(selection, &rows, profile->steps.items[i].number, NULL);
        idmap_free(&rows);
    } else if (selection->by >= BY_LANE) {
        make_lane_rows(selection);
    }
    selection->row_count =
        selection->by < BY_LANE ? naming_string_count(selection->naming) : selection->row_names.count;
}

static void fold_device_calls(struct selection *selection)
{
    const struct profile *profile = selection->profile;
    int64_t *call_ns = NEW_ARRAY(int64_t, profile->call_count);
    struct span_ref *heads = NEW_UNCLEARED(struct span_ref, profile->call_count);
    struct span_batch batch;
    for (uint32_t l = 0; l < profile->lanes.count; l++) {
        const struct lane *lane = &profile->lanes.items[l];
        if (!lane->call)
            continue;
        EACH_BATCH(batch, selection, l) {
            for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
                uint32_t call = lane->call[i];
                if (batch.rows[k] == NO_ID || call == NO_ID)
                    continue;
                /* One more than the sum, so that 0 can mean "not seen yet". */
                if (!call_ns[call] || lane->start[i] < profile_lane(profile, heads[call])->start[heads[call].index])
                    heads[call] = (struct span_ref){ l, i };
                call_ns[call] += lane->dur[i] + !call_ns[call];
            }
        }
    }
    for (uint32_t call = 0; call < profile->call_count; call++)
        call_ns[call]--;
    selection->call_ns = call_ns;
    selection->call_heads = heads;
}

struct selection *selection_new(const struct query *query, unsigned usual_sides, struct error *err)
{
    const struct scope *scope = query->scope;
    const struct profile *profile = query->profile;
    struct selection *selection = NEW(struct selection);
    *selection = (struct selection){
        .profile = profile, .naming = query->naming, .by = scope->by, .sides = scope_sides(scope, usual_sides)
    };
    if (!select_labels(selection, scope, err) || !select_lanes(selection, scope, err)) {
        selection_free(selection);
        return NULL;
    }
    if (scope->steps.count)
        selection->steps_kept = NEW_ARRAY(uint8_t, profile->steps.count);
    for (size_t i = 0; scope->steps.count && i < profile->steps.count; i++)
        selection->steps_kept[i] = number_list_has(&scope->steps, profile->steps.items[i].number);
    selection->looks_past_labels = scope->steps.count || scope->min_dur_ns || !rows_go_by_label(scope->by);
    selection->omits_device_time = scope->omits_device_time;
    make_other_rows(selection);
    if (selection->sides >> SIDE_DEVICE & 1 && profile->call_count &&
        (scope->by == BY_OP || (scope->by == BY_NAME && profile->folds_by_name)))
        fold_device_calls(selection);
    selection->min_dur_ns = scope->min_dur_ns; /* only now, since it tests whole calls */
    return selection;
}

void selection_free(struct selection *selection)
{
    if (!selection)
        return;
    VEC_FREE(selection->row_names);
    mem_free(selection->lanes);
    mem_free(selection->steps_kept);
    mem_free(selection->label_rows);
    mem_free(selection->lane_rows);
    mem_free(selection->step_rows);
    mem_free(selection->call_ns);
    mem_free(selection->call_heads);
    arena_free(&selection->arena);
    mem_free(selection);
}

static inline bool step_is_kept(const struct selection *selection, uint32_t step)
{
    return !selection->steps_kept || (step != NO_ID && selection->steps_kept[step]);
}

/* ROWS come as the rows of the spans' labels. Each test has a loop of its own, since most scopes have none of them. */
static void narrow_and_group(const struct selection *selection, struct span_ref first, uint32_t count, uint32_t *rows)
{
    const struct lane *lane = profile_lane(selection->profile, first);
    for (uint32_t k = 0, i = first.index; selection->steps_kept && k < count; k++, i++)
        rows[k] = step_is_kept(selection, lane_step(lane, i)) ? rows[k] : NO_ID;
    for (uint32_t k = 0, i = first.index; selection->min_dur_ns && k < count; k++, i++) {
        uint32_t call = selection->call_ns && lane->call ? lane->call[i] : NO_ID;
        rows[k] = (call == NO_ID ? lane->dur[i] : selection->call_ns[call]) < selection->min_dur_ns ? NO_ID : rows[k];
    }
    if (selection->by == BY_SHAPE && lane->shape) {
        for (uint32_t k = 0; k < count; k++)
            rows[k] = rows[k] == NO_ID ? NO_ID : lane->shape[first.index + k];
    } else if (selection->by == BY_STEP && lane->step) {
        for (uint32_t k = 0, i = first.index; k < count; k++, i++)
            rows[k] = rows[k] == NO_ID ? NO_ID : lane->step[i] == NO_ID ? 0 : selection->step_rows[lane->step[i]];
    } else if (!rows_go_by_label(selection->by)) {
        uint32_t row = selection->lane_rows ? selection->lane_rows[first.lane] : 0;
        for (uint32_t k = 0; k < count; k++)
            rows[k] = rows[k] == NO_ID ? NO_ID : row;
    }
}

uint32_t selection_regroup(const struct selection *selection, struct span_ref span, uint32_t label_row)
{
    narrow_and_group(selection, span, 1, &label_row);
    return label_row;
}

_Static_assert(NOT_A_CALL == -SPAN_FOLDED, "so that the flag makes a mask");

const int64_t *selection_call_lengths(const struct selection *selection, const struct span_batch *batch,
                                      int64_t room[SELECTION_BATCH])
{
    uint32_t l = batch->lane, first = batch->first, count = batch->count;
    const struct lane *lane = &selection->profile->lanes.items[l];
    const uint8_t *flags = lane->flags;
    const int64_t *dur = lane->dur + first;
    bool folds_calls = selection->call_ns && lane->call;
    int64_t *restrict call_ns = room;
    if (folds_calls && !flags)
        memcpy(call_ns, dur, count * sizeof *call_ns);
    for (size_t k = 0; flags && k < count; k++)
        call_ns[k] = dur[k] | -(int64_t)(flags[first + k] & SPAN_FOLDED);
    for (uint32_t k = 0; folds_calls && k < count; k++) {
        uint32_t call = lane->call[first + k];
        if (call == NO_ID || batch->rows[k] == NO_ID)
            continue;
        bool is_head = selection->call_heads[call].lane == l && selection->call_heads[call].index == first + k;
        call_ns[k] = is_head ? selection->call_ns[call] : NOT_A_CALL;
    }
    return flags || folds_calls ? room : dur;
}

static bool next_in_range(const struct selection *selection, uint32_t l, struct lane_range range,
                          struct span_batch *batch)
{
    const struct lane *lane = &selection->profile->lanes.items[l];
    uint32_t first = batch->count ? batch->first + batch->count : range.first;
    if (!range.kept || first >= range.end || cancel_requested())
        return false;
    uint32_t count = MIN(range.end - first, SELECTION_BATCH - first % SELECTION_BATCH);
    uint32_t previous_row = batch->count
                                ? batch->rows[batch->count - 1]
                                : selection_group_of(selection, (struct span_ref){ l, lane_call_head(lane, first) });
    batch->lane = l;
    batch->first = first;
    batch->count = count;
    const uint32_t *labels = lane->label + first, *label_rows = selection->label_rows;
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++)
        batch->rows[k] = label_rows[labels[k]];
    if (selection->looks_past_labels) {
        narrow_and_group(selection, (struct span_ref){ l, first }, count, batch->rows);
        for (uint32_t k = 0; lane->flags && k < count; previous_row = batch->rows[k++])
            batch->rows[k] = lane->flags[first + k] & SPAN_FOLDED ? previous_row : batch->rows[k];
    }
    return true;
}

bool selection_next(const struct selection *selection, uint32_t l, struct span_batch *batch)
{
    return next_in_range(selection, l, selection->lanes[l], batch);
}

bool selection_read(const struct selection *selection, struct span_ref first, uint32_t count, struct span_batch *batch)
{
    struct lane_range range = selection->lanes[first.lane];
    range.first = first.index;
    range.end = first.index + MIN(count, range.end - first.index);
    batch->count = 0;
    return next_in_range(selection, first.lane, range, batch);
}

static size_t range_length(struct lane_range range)
{
    return range.kept ? range.end - range.first : 0;
}

size_t selection_span_bound(const struct selection *selection)
{
    size_t count = 0;
    for (size_t l = 0; l < selection->profile->lanes.count; l++)
        count += range_length(selection->lanes[l]);
    return count;
}

struct visit {
    const struct selection *selection;
    size_t part_length;
    batch_visitor *visit;
    void *context;
    bool tells_worker;
};

static void visit_part(void *context, size_t part, size_t worker)
{
    const struct visit *visit = context;
    const struct selection *selection = visit->selection;
    size_t from = part * visit->part_length, to = from + visit->part_length, passed = 0;
    struct span_batch batch;
    for (uint32_t l = 0; l < selection->profile->lanes.count && passed < to; l++) {
        const struct lane *lane = &selection->profile->lanes.items[l];
        struct lane_range range = selection->lanes[l];
        size_t beyond = passed + range_length(range);
        if (from < beyond) {
            range.end = first_call_from(lane, range.first + MIN(to, beyond) - passed);
            range.first = first_call_from(lane, range.first + MAX(from, passed) - passed);
            for (batch.count = 0; next_in_range(selection, l, range, &batch);)
                visit->visit(visit->context, &batch, visit->tells_worker ? worker : part);
        }
        passed = beyond;
    }
}

void selection_visit(const struct selection *selection, size_t part_count, batch_visitor *visit, void *context)
{
    size_t part_length = selection_span_bound(selection) / part_count + 1;
    parallel_for(part_count, visit_part, &(struct visit){ selection, part_length, visit, context, false });
}

void selection_share_out(const struct selection *selection, size_t workers, batch_visitor *visit, void *context)
{
    enum { PARTS_PER_HELPER = 24 };
    size_t part_count = 1 + (workers - 1) * PARTS_PER_HELPER,
           part_length = selection_span_bound(selection) / part_count + 1;
    parallel_run(workers, part_count, visit_part, &(struct visit){ selection, part_length, visit, context, true });
}

size_t selection_part_count(const struct selection *selection, size_t copied_rows)
{
    enum { SPANS_WORTH_A_ROW = 8 };
    size_t spans_per_part = SPANS_WORTH_A_THREAD + SPANS_WORTH_A_ROW * copied_rows;
    return parallel_workers(1 + selection_span_bound(selection) / spans_per_part);
}

struct whole {
    const struct selection *selection;
    int64_t of_worker[MAX_WORKERS];
};

static void add_self_time(void *context, const struct lane *lane, size_t first, size_t end, size_t worker)
{
    struct whole *whole = context;
    const struct selection *selection = whole->selection;
    struct lane_range range = selection->lanes[lane - selection->profile->lanes.items];
    const int64_t *self = lane_self_column(lane);
    int64_t sum = 0;
    first = MAX(first, range.first);
    end = MIN(end, range.end);
    for (size_t i = first; !selection->steps_kept && i < end; i++)
        sum += self[i];
    for (size_t i = first, head = NO_ID; selection->steps_kept && i < end; i++) {
        head = i == first || !lane_has_flag(lane, i, SPAN_FOLDED) ? lane_call_head(lane, (uint32_t)i) : head;
        sum += step_is_kept(selection, lane_step(lane, head)) ? self[i] : 0;
    }
    whole->of_worker[worker] += sum;
}

int64_t selection_whole_ns(const struct selection *selection)
{
    struct whole whole = { .selection = selection };
    profile_each_stretch(selection->profile, add_self_time, &whole);
    int64_t sum = 0;
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        sum += whole.of_worker[worker];
    return sum;
}
