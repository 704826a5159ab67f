#include "analysis/calls.h"

#include "base/progress.h"
#include "store/nesting.h"

struct calls {
    const struct selection *selection;
    struct selection *owned;
    uint32_t **depths;      /* by lane; NULL for whole calls */
    const int64_t *lengths; /* by row, for whole calls; else NULL */
};

struct call {
    const struct selection *selection;
    const struct lane *lane;
    uint32_t lane_index, i;
};

static struct call call_at(const struct table *table, size_t row)
{
    const struct selection *selection = ((const struct calls *)table->context)->selection;
    struct span_ref span = *TABLE_ROW(table, struct span_ref, row);
    return (struct call){ selection, profile_lane(selection->profile, span), span.lane, span.index };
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
    return calls->depths ? calls->depths[call.lane_index][call.i] : ABSENT;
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
    for (size_t l = 0; calls->depths && l < calls->selection->profile->lanes.count; l++)
        mem_free(calls->depths[l]);
    mem_free(calls->depths);
    selection_free(calls->owned);
    mem_free(calls);
}

static struct table *new_table(const struct selection *selection, size_t capacity)
{
    struct table *table = table_new(&call_columns, capacity, sizeof(struct span_ref));
    struct calls *calls = NEW(struct calls);
    calls->selection = selection;
    table->context = calls;
    table->free_context = calls_free;
    return table;
}

static void find_dull_columns(struct table *table)
{
    bool ops_differ = false, nests = false;
    for (size_t row = 0; row < table->row_count; row++) {
        struct call call = call_at(table, row);
        ops_differ |= label_of(call).op != label_of(call).name;
        nests |= call.lane->nests;
    }
    table_dull_empty_columns(table);
    table_set_dull(table, "op", !ops_differ);
    table_set_dull(table, "self_ns", !nests);
}

struct table *whole_calls_table(const struct selection *selection, const struct span_ref *spans, const int64_t *lengths,
                                size_t count)
{
    struct table *table = new_table(selection, count);
    ((struct calls *)table->context)->lengths = lengths;
    memcpy(table->rows, spans, count * sizeof *spans);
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
    calls->depths = NEW_ARRAY(uint32_t *, query->profile->lanes.count);
    table->row_count = 0;
    struct span_batch batch;
    for (uint32_t l = 0; l < query->profile->lanes.count; l++) {
        size_t before = table->row_count;
        EACH_BATCH(batch, selection, l)
            for (uint32_t k = 0; k < batch.count; k++)
                if (batch.rows[k] != NO_ID)
                    *TABLE_ROW(table, struct span_ref, table->row_count++) = (struct span_ref){ l, batch.first + k };
        if (table->row_count > before)
            calls->depths[l] = lane_depths(&query->profile->lanes.items[l]);
    }
    find_dull_columns(table);
    table->caption = arena_printf(&table->arena, "%s · %s", sides_name(selection->sides),
                                  format_plural((int64_t)table->row_count, "span").text);
    if (cancel_check(err))
        return table;
    table_free(table);
    return NULL;
}
