#include "analysis/calls.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "store/depths.h"

static void calls_free(void *context)
{
    struct calls *calls = context;
    depths_free(calls->owned_depths);
    VEC_FREE(calls->runs);
    VEC_FREE(calls->run_of_block);
    selection_free(calls->owned);
    mem_free(calls);
}

static struct table *new_table(const struct selection *selection, size_t capacity)
{
    struct table *table = table_new(&call_columns, capacity, sizeof(uint32_t));
    struct calls *calls = NEW(struct calls);
    calls->naming = selection->naming;
    calls->selection = selection;
    table->row_count = 0;
    table->context = calls;
    table->free_context = calls_free;
    return table;
}

struct table *calls_begin(const struct query *query, size_t capacity, struct error *err)
{
    struct scope scope = *query->scope;
    if (!scope.min_dur_ns || scope.by > BY_OP) /* only that test needs kernels joined into calls */
        scope.by = BY_CATEGORY;
    struct selection *selection =
        selection_new(&(struct query){ query->profile, query->naming, &scope }, default_side(query->profile), err);
    if (!selection)
        return NULL;
    size_t bound = selection_span_bound(selection);
    struct table *table = new_table(selection, MIN(capacity, bound));
    ((struct calls *)table->context)->owned = selection;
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

void calls_add(struct table *table, struct span_ref span)
{
    *TABLE_ROW(table, uint32_t, table->row_count++) = span.index;
    end_run(table, span.lane);
}

static bool op_differs(const struct selection *selection, size_t label)
{
    return naming_label(selection->naming, label).op != naming_label(selection->naming, label).name;
}

static bool ops_may_differ(const struct selection *selection)
{
    for (size_t i = 0; i < selection->profile->labels.count; i++)
        if (selection->label_rows[i] != NO_ID && op_differs(selection, i))
            return true;
    return false;
}

/* The lanes and the labels tell of most columns that they are empty, which spares reading every row. */
void calls_describe(struct table *table, size_t count, const uint8_t *lanes_used)
{
    const struct selection *selection = ((const struct calls *)table->context)->selection;
    const struct profile *profile = selection->profile;
    bool nests = false, has_steps = false, has_ranks = false, has_shapes = false, has_values = false;
    for (size_t l = 0; l < profile->lanes.count; l++) {
        const struct lane *lane = &profile->lanes.items[l];
        if (!lanes_used[l])
            continue;
        nests |= lane->nests;
        has_steps |= lane->step != NULL;
        has_ranks |= lane_recording(profile, lane)->rank != ABSENT;
        has_shapes |= lane->shape != NULL;
        has_values |= lane->value != NULL;
    }
    table_set_dull(table, "op", !ops_may_differ(selection));
    table_set_dull(table, "self_ns", !nests);
    table_set_dull(table, "step", !has_steps);
    table_set_dull(table, "rank", !has_ranks);
    table_set_dull(table, "shape", !has_shapes);
    table_set_dull(table, "value", !has_values);
    table->caption = arena_printf(&table->arena, "%s · %s", sides_name(selection->sides),
                                  format_plural((int64_t)count, "span").text);
}

static bool ops_differ(const struct table *table)
{
    const struct selection *selection = ((const struct calls *)table->context)->selection;
    for (size_t row = 0; row < table->row_count; row++) {
        struct span_ref span = calls_span(table, row);
        if (op_differs(selection, profile_lane(selection->profile, span)->label[span.index]))
            return true;
    }
    return false;
}

static void describe_own_rows(struct table *table)
{
    const struct calls *calls = table->context;
    uint8_t *lanes_used = NEW_ARRAY(uint8_t, calls->selection->profile->lanes.count);
    VEC_EACH(run, calls->runs)
        lanes_used[run->lane] = true;
    calls_describe(table, table->row_count, lanes_used);
    mem_free(lanes_used);
    if (!(table->dull >> columns_find(table->columns, slice_of("op")) & 1)) /* the labels left it open */
        table_set_dull(table, "op", !ops_differ(table));
    table_dull_empty_columns(table);
}

struct table *whole_calls_table(const struct selection *selection, const struct span_ref *spans, const int64_t *lengths,
                                size_t count)
{
    struct table *table = new_table(selection, count);
    ((struct calls *)table->context)->lengths = lengths;
    for (size_t i = 0; i < count; i++)
        calls_add(table, spans[i]);
    table->keeps_order = true;
    describe_own_rows(table);
    table->caption = NULL;
    table_set_dull(table, "name", true);
    table_set_dull(table, "op", true);
    return table;
}

struct table *calls_table(const struct query *query, struct error *err)
{
    struct table *table = calls_begin(query, SIZE_MAX, err);
    if (!table)
        return NULL;
    struct calls *calls = table->context;
    struct span_batch batch;
    for (uint32_t l = 0; l < query->profile->lanes.count; l++) {
        uint32_t *next = TABLE_ROW(table, uint32_t, table->row_count), *first = next;
        EACH_BATCH(batch, calls->selection, l) {
            for (uint32_t k = 0, i = batch.first, count = batch.count; k < count; k++, i++) {
                *next = i;
                next += batch.rows[k] != NO_ID;
            }
        }
        table->row_count += (size_t)(next - first);
        if (next > first)
            end_run(table, l);
    }
    calls->depths = calls->owned_depths = depths_new(query->profile);
    if (!cancel_check(err)) {
        table_free(table);
        return NULL;
    }
    describe_own_rows(table);
    return table;
}
