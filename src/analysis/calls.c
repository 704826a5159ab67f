#include "analysis/calls.h"

#include "base/progress.h"
#include "store/nesting.h"

enum { ROWS_PER_BLOCK = 64 };

/* Rows that follow each other on one lane. */
struct lane_run {
    uint32_t lane, end_row;
};

/* A row is only its span's index, since there may be millions. Its lane is that of its run. */
struct calls {
    const struct selection *selection;
    struct selection *owned;
    VEC(struct lane_run) runs;
    VEC(uint32_t) run_of_block; /* that has the block's first row */
    uint32_t **depth_marks;     /* by lane; NULL for whole calls */
    const int64_t *lengths;     /* by row, for whole calls; else NULL */
};

struct call {
    const struct selection *selection;
    const struct lane *lane;
    uint32_t lane_index, i;
};

static inline struct call call_at(const struct table *table, size_t row)
{
    const struct calls *calls = table->context;
    const struct lane_run *run = &calls->runs.items[calls->run_of_block.items[row / ROWS_PER_BLOCK]];
    while (row >= run->end_row)
        run++;
    return (struct call){ calls->selection, &calls->selection->profile->lanes.items[run->lane], run->lane,
                          *TABLE_ROW(table, uint32_t, row) };
}

struct span_ref calls_span(const struct table *table, size_t row)
{
    struct call call = call_at(table, row);
    return (struct span_ref){ call.lane_index, call.i };
}

static inline __attribute__((always_inline)) struct named_label label_of(struct call call)
{
    return naming_label(call.selection->naming, call.lane->label[call.i]);
}

static int64_t unless_unfinished(struct call call, const int64_t *column)
{
    return lane_has_flag(call.lane, call.i, SPAN_UNFINISHED) ? ABSENT : column[call.i];
}

static int64_t step_number(struct call call)
{
    uint32_t step = lane_step(call.lane, call.i);
    return step == NO_ID ? ABSENT : call.selection->profile->steps.items[step].number;
}

static int64_t depth_of(const struct calls *calls, struct call call)
{
    return calls->depth_marks ? lane_depth(call.lane, calls->depth_marks[call.lane_index], call.i) : ABSENT;
}

static int64_t length_of(const struct calls *calls, size_t row, struct call call)
{
    return calls->lengths ? calls->lengths[row] : unless_unfinished(call, call.lane->dur);
}

#define GETTER(name, expression)                                          \
    static struct value get_##name(const struct table *table, size_t row) \
    {                                                                     \
        struct call call = call_at(table, row);                           \
        return expression;                                                \
    }

GETTER(start, value_integer(call.lane->start[call.i], UNIT_TIME))
GETTER(dur, value_integer(length_of(table->context, row, call), UNIT_NS))
GETTER(self, value_integer(unless_unfinished(call, lane_self_column(call.lane)), UNIT_NS))
GETTER(name, value_text(naming_text(call.selection->naming, label_of(call).name)))
GETTER(op, value_text(naming_text(call.selection->naming, label_of(call).op)))
GETTER(kind, value_text(kind_names[label_of(call).kind]))
GETTER(lane, value_text(call.selection->tracks.list[call.selection->tracks.of_lane[call.lane_index]].name))
GETTER(step, value_integer(step_number(call), UNIT_ID))
GETTER(rank, value_integer(lane_recording(call.selection->profile, call.lane)->rank, UNIT_ID))
GETTER(depth, value_integer(depth_of(table->context, call), UNIT_COUNT))
GETTER(shape, value_text(call.lane->shape &&call.lane->shape[call.i]
                             ? profile_text(call.selection->profile, call.lane->shape[call.i])
                             : NULL))
GETTER(value, value_integer(call.lane->value ? call.lane->value[call.i] : ABSENT, UNIT_COUNT))

static const struct column columns[] = {
    { "start_ns", "Start", UNIT_TIME, COLUMN_MAIN | COLUMN_ASCENDING | COLUMN_DEFAULT_SORT,
      "From the start of the profile", .get = get_start },
    { "dur_ns", "Duration", UNIT_NS, COLUMN_MAIN, "Absent for a span that never ended", .get = get_dur },
    { "self_ns", "Self", UNIT_NS, COLUMN_WIDE, "Time outside its children", .get = get_self },
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN, "After rules", .get = get_name },
    { "op", "Op", UNIT_TEXT, COLUMN_WIDE, "Its type; for a kernel, the op that launched it", .get = get_op },
    { "kind", "Kind", UNIT_TEXT, 0, "What sort of time it is", .get = get_kind },
    { "lane", "Lane", UNIT_TEXT, COLUMN_WIDE, "Its thread or stream", .get = get_lane },
    { "step", "Step", UNIT_ID, COLUMN_MAIN | COLUMN_ASCENDING, "The step that it started in, or that launched it",
      .get = get_step },
    { "rank", "Rank", UNIT_ID, COLUMN_ASCENDING, "The rank of its file", .get = get_rank },
    { "depth", "Depth", UNIT_COUNT, 0, "How many spans hold it", .get = get_depth },
    { "shape", "Shape", UNIT_TEXT, COLUMN_WIDE, "Input shapes, where recorded", .get = get_shape },
    { "value", "Value", UNIT_COUNT, COLUMN_MAIN, "Spark's example or partition count", .get = get_value },
};
const struct columns call_columns = COLUMNS(columns);

static void calls_free(void *context)
{
    struct calls *calls = context;
    for (size_t l = 0; calls->depth_marks && l < calls->selection->profile->lanes.count; l++)
        mem_free(calls->depth_marks[l]);
    mem_free(calls->depth_marks);
    VEC_FREE(calls->runs);
    VEC_FREE(calls->run_of_block);
    selection_free(calls->owned);
    mem_free(calls);
}

static struct table *new_table(const struct selection *selection, size_t capacity)
{
    struct table *table = table_new(&call_columns, capacity, sizeof(uint32_t));
    struct calls *calls = NEW(struct calls);
    calls->selection = selection;
    table->row_count = 0;
    table->context = calls;
    table->free_context = calls_free;
    return table;
}

/* The rows since the last run are on lane L. */
static void end_run(struct table *table, uint32_t l)
{
    struct calls *calls = table->context;
    uint32_t run = (uint32_t)VEC_PUSH(calls->runs, (struct lane_run){ l, (uint32_t)table->row_count });
    while (calls->run_of_block.count * ROWS_PER_BLOCK < table->row_count)
        VEC_PUSH(calls->run_of_block, run);
}

static bool ops_differ(const struct table *table)
{
    const struct selection *selection = ((const struct calls *)table->context)->selection;
    bool may_differ = false;
    for (size_t i = 0; i < selection->profile->labels.count && !may_differ; i++) {
        struct named_label label = naming_label(selection->naming, i);
        may_differ = selection->label_rows[i] != NO_ID && label.op != label.name;
    }
    for (size_t row = 0; may_differ && row < table->row_count; row++)
        if (label_of(call_at(table, row)).op != label_of(call_at(table, row)).name)
            return true;
    return false;
}

/* The lanes tell of most columns that they are empty, which spares reading every row. */
static void find_dull_columns(struct table *table)
{
    const struct calls *calls = table->context;
    const struct profile *profile = calls->selection->profile;
    bool nests = false, has_steps = false, has_ranks = false, has_shapes = false, has_values = false;
    VEC_EACH(run, calls->runs) {
        const struct lane *lane = &profile->lanes.items[run->lane];
        nests |= lane->nests;
        has_steps |= lane->step != NULL;
        has_ranks |= lane_recording(profile, lane)->rank != ABSENT;
        has_shapes |= lane->shape != NULL;
        has_values |= lane->value != NULL;
    }
    table_set_dull(table, "op", !ops_differ(table));
    table_set_dull(table, "self_ns", !nests);
    table_set_dull(table, "step", !has_steps);
    table_set_dull(table, "rank", !has_ranks);
    table_set_dull(table, "shape", !has_shapes);
    table_set_dull(table, "value", !has_values);
    table_dull_empty_columns(table);
}

struct table *whole_calls_table(const struct selection *selection, const struct span_ref *spans, const int64_t *lengths,
                                size_t count)
{
    struct table *table = new_table(selection, count);
    ((struct calls *)table->context)->lengths = lengths;
    for (size_t i = 0; i < count; i++) {
        *TABLE_ROW(table, uint32_t, table->row_count++) = spans[i].index;
        end_run(table, spans[i].lane);
    }
    table->keeps_order = true;
    find_dull_columns(table);
    table_set_dull(table, "name", true);
    table_set_dull(table, "op", true);
    return table;
}

struct table *calls_table(const struct query *query, struct error *err)
{
    struct selection *selection = selection_new(query, default_side(query->profile), err);
    if (!selection)
        return NULL;
    struct table *table = new_table(selection, selection_span_bound(selection));
    struct calls *calls = table->context;
    calls->owned = selection;
    calls->depth_marks = NEW_ARRAY(uint32_t *, query->profile->lanes.count);
    struct span_batch batch;
    for (uint32_t l = 0; l < query->profile->lanes.count; l++) {
        uint32_t *next = TABLE_ROW(table, uint32_t, table->row_count), *first = next;
        EACH_BATCH(batch, selection, l) {
            for (uint32_t k = 0, i = batch.first, count = batch.count; k < count; k++, i++) {
                *next = i;
                next += batch.rows[k] != NO_ID;
            }
        }
        if (next == first)
            continue;
        table->row_count += (size_t)(next - first);
        end_run(table, l);
        calls->depth_marks[l] = lane_depth_marks(&query->profile->lanes.items[l]);
    }
    find_dull_columns(table);
    table->caption = arena_printf(&table->arena, "%s · %s", sides_name(selection->sides),
                                  format_plural((int64_t)table->row_count, "span").text);
    if (cancel_check(err))
        return table;
    table_free(table);
    return NULL;
}
