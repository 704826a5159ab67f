#include "analysis/ops.h"

#include "analysis/call_lists.h"
#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/sort.h"

static struct value get_kind(const struct table *table, size_t row)
{
    return value_text(kind_names[TABLE_ROW(table, struct op_row, row)->kind]);
}

static struct value get_bar(const struct table *table, size_t row)
{
    const struct ops *ops = table->context;
    return value_real(percent(TABLE_ROW(table, struct op_row, row)->self_ns, ops->largest_ns) / 100, UNIT_BAR);
}

#define OP(member) FIELD(struct op_row, member)
static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN, "What the row groups: a name after rules, or the key of --by", OP(name) },
    { "op", "Op", UNIT_TEXT, COLUMN_WIDE, "The op type with most time in the row", OP(op) },
    { "kind", "Kind", UNIT_TEXT, 0, "The kind with most time in the row", .get = get_kind },
    { "count", "Count", UNIT_COUNT, COLUMN_MAIN, "Calls", OP(count) },
    { "total_ns", "Total", UNIT_NS, COLUMN_WIDE, "Time inside the calls; recursion counts once", OP(total_ns) },
    { "self_ns", "Self", UNIT_NS, COLUMN_MAIN | COLUMN_DEFAULT_SORT, "Time inside the calls and outside their children",
      OP(self_ns) },
    { "pct", "%", UNIT_PCT, COLUMN_MAIN, "Share of all self time on the side, whatever the filter", OP(pct) },
    { "bar", "", UNIT_BAR, COLUMN_MAIN, "Self time, against the largest row", .get = get_bar },
    { "mean_ns", "Mean", UNIT_NS, COLUMN_WIDE, "Mean call", OP(mean_ns) },
    { "min_ns", "Min", UNIT_NS, 0, "Shortest call", OP(min_ns) },
    { "p50_ns", "p50", UNIT_NS, COLUMN_MAIN, "Median call, by nearest rank", OP(p50_ns) },
    { "p95_ns", "p95", UNIT_NS, 0, "95th percentile", OP(p95_ns) },
    { "p99_ns", "p99", UNIT_NS, 0, "99th percentile", OP(p99_ns) },
    { "max_ns", "Max", UNIT_NS, COLUMN_MAIN, "Longest call", OP(max_ns) },
    { "std_ns", "Std", UNIT_NS, 0, "Sample deviation of the calls", OP(std_ns) },
    { "device_ns", "Device", UNIT_NS, COLUMN_WIDE, "Device work launched from inside a host row's calls",
      OP(device_ns) },
};
const struct columns op_columns = COLUMNS(columns);

static void ops_free(void *context)
{
    struct ops *ops = context;
    selection_free(ops->selection);
    totals_free(&ops->totals);
    mem_free(ops->table_rows);
    mem_free(ops);
}

static enum tone row_tone(const struct table *table, size_t row)
{
    return TABLE_ROW(table, struct op_row, row)->kind == KIND_WAIT ? TONE_DIM : TONE_NORMAL;
}

/* Gives each row the op, or the kind, that has most of its time. Ties go by text, so threads cannot change it. */
static void choose_main(struct table *table, bool kinds)
{
    const struct ops *ops = table->context;
    const struct naming *naming = ops->selection->naming;
    uint32_t *chosen = ids_new(table->row_count);
    uint8_t *mixed = NEW_ARRAY(uint8_t, table->row_count);
    VEC_EACH(share, ops->totals.shares) {
        uint32_t row = ops->table_rows[share->row],
                 key = kinds ? naming->labels[share->label].kind : naming->labels[share->label].op;
        mixed[row] |= chosen[row] != NO_ID && chosen[row] != key;
        chosen[row] = key;
    }
    struct idmap sum_index = { 0 };
    VEC(int64_t) sums = { 0 };
    int64_t *best = NEW_ARRAY(int64_t, table->row_count);
    VEC_EACH(share, ops->totals.shares) {
        uint32_t row = ops->table_rows[share->row],
                 key = kinds ? naming->labels[share->label].kind : naming->labels[share->label].op;
        if (!mixed[row])
            continue;
        uint32_t *index = idmap_at(&sum_index, id_pair(row, key));
        if (*index == NO_ID)
            *index = (uint32_t)VEC_PUSH(sums, 0);
        int64_t sum = sums.items[*index] += share->self_ns;
        if (sum > best[row] ||
            (sum == best[row] &&
             (kinds ? key < chosen[row] : strcmp(naming_text(naming, key), naming_text(naming, chosen[row])) < 0))) {
            best[row] = sum;
            chosen[row] = key;
        }
    }
    for (size_t row = 0; row < table->row_count; row++) {
        if (kinds)
            TABLE_ROW(table, struct op_row, row)->kind = chosen[row];
        else
            TABLE_ROW(table, struct op_row, row)->op = naming_text(naming, chosen[row]);
    }
    idmap_free(&sum_index);
    VEC_FREE(sums);
    mem_free(best);
    mem_free(mixed);
    mem_free(chosen);
}

static bool has_device_time(const struct selection *selection)
{
    bool found = false;
    VEC_EACH(lane, selection->profile->lanes)
        found |= lane->device_ns != NULL;
    return found && selection->sides >> SIDE_HOST & 1;
}

static void fill_rows(struct table *table)
{
    struct ops *ops = table->context;
    bool with_device = has_device_time(ops->selection);
    for (uint32_t group = 0; group < ops->selection->row_names.count; group++) {
        const struct row_total *sum = &ops->totals.rows[group];
        if (!sum->lane)
            continue;
        ops->largest_ns = MAX(ops->largest_ns, sum->self_ns);
        *TABLE_ROW(table, struct op_row, ops->table_rows[group]) = (struct op_row){
            .name = ops->selection->row_names.items[group],
            .count = sum->count,
            .total_ns = sum->total_ns,
            .self_ns = sum->self_ns,
            .min_ns = sum->min_ns,
            .p50_ns = ABSENT,
            .p95_ns = ABSENT,
            .p99_ns = ABSENT,
            .max_ns = sum->max_ns,
            .device_ns = with_device ? sum->device_ns : ABSENT,
            .pct = percent(sum->self_ns, ops->whole_ns),
            .mean_ns = (double)sum->calls_ns / (double)sum->count,
            .std_ns = totals_deviation(sum),
            .slowest = sum->slowest,
            .group = group,
        };
    }
    choose_main(table, false);
    choose_main(table, true);
    bool ops_differ = false, totals_differ = false;
    for (size_t i = 0; i < table->row_count; i++) {
        const struct op_row *row = TABLE_ROW(table, struct op_row, i);
        ops_differ |= row->op != row->name;
        totals_differ |= row->total_ns != row->self_ns;
    }
    table_set_dull(table, "op", !ops_differ);
    table_set_dull(table, "total_ns", !totals_differ);
    table_set_dull(table, "device_ns", !with_device);
}

struct table *ops_table(const struct query *query, struct error *err)
{
    struct selection *selection = selection_new(query, default_side(query->profile), err);
    if (!selection)
        return NULL;
    struct ops *ops = NEW(struct ops);
    ops->selection = selection;
    totals_compute(&ops->totals, selection);
    if (!cancel_check(err)) {
        ops_free(ops);
        return NULL;
    }
    VEC_EACH(share, ops->totals.shares) {
        ops->whole_ns += share->self_ns;
        ops->wait_ns += query->naming->labels[share->label].kind == KIND_WAIT ? share->self_ns : 0;
    }
    if (scope_has_filter(query->scope))
        ops->whole_ns = selection_whole_ns(selection);
    uint32_t row_count = 0;
    ops->table_rows = NEW_UNCLEARED(uint32_t, selection->row_names.count);
    for (size_t group = 0; group < selection->row_names.count; group++)
        ops->table_rows[group] = ops->totals.rows[group].lane ? row_count++ : NO_ID;

    struct table *table = table_new(&op_columns, row_count, sizeof(struct op_row));
    table->context = ops;
    table->free_context = ops_free;
    table->ties_by_name = true;
    table->tone = row_tone;
    fill_rows(table);
    mem_free(ops->totals.rows);
    ops->totals.rows = NULL;
    table->caption = ops_caption(table, NULL, 0, &table->arena);
    return table;
}

enum { PERCENTILES = 3, ROWS_PER_TASK = 8, CALLS_WORTH_A_THREAD = 50000 };

struct percentile_pass {
    const struct table *table;
    struct call_lists lists;
    int64_t *results;
};

/* Each selection leaves the larger values after its own, where the next one looks. */
static void select_percentiles(void *context, size_t task, size_t worker)
{
    static const unsigned per_mille[PERCENTILES] = { 500, 950, 990 };
    struct percentile_pass *pass = context;
    (void)worker;
    for (size_t row = task * ROWS_PER_TASK;
         row < MIN((task + 1) * ROWS_PER_TASK, pass->table->row_count) && !cancel_requested(); row++) {
        struct call_list calls = call_list_of(&pass->lists, row);
        for (size_t i = 0, settled = 0; i < PERCENTILES; i++) {
            size_t rank = nearest_rank(calls.count, per_mille[i]);
            pass->results[row * PERCENTILES + i] =
                select_rank(calls.values + settled, calls.count - settled, rank - settled);
            settled = rank;
        }
    }
}

int64_t *ops_find_percentiles(const struct table *table)
{
    struct percentile_pass pass = { .table = table, .results = NEW_ARRAY(int64_t, table->row_count * PERCENTILES) };
    call_lists_gather(&pass.lists, table, NULL, table->row_count, CALLS_ANY_ORDER);
    parallel_run(1 + pass.lists.first[table->row_count] / CALLS_WORTH_A_THREAD,
                 (table->row_count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, select_percentiles, &pass);
    call_lists_free(&pass.lists);
    return pass.results;
}

void ops_set_percentiles(struct table *table, const int64_t *percentiles)
{
    for (size_t i = 0; i < table->row_count; i++, percentiles += PERCENTILES) {
        struct op_row *row = TABLE_ROW(table, struct op_row, i);
        row->p50_ns = percentiles[0];
        row->p95_ns = percentiles[1];
        row->p99_ns = percentiles[2];
    }
}

void ops_add_percentiles(struct table *table)
{
    int64_t *percentiles = ops_find_percentiles(table);
    ops_set_percentiles(table, percentiles);
    mem_free(percentiles);
}

const char *ops_caption(const struct table *table, const uint32_t *order, size_t count, struct arena *arena)
{
    const struct ops *ops = table->context;
    int64_t self_ns = 0;
    count = order ? count : table->row_count;
    for (size_t i = 0; i < count; i++)
        self_ns += TABLE_ROW(table, struct op_row, order ? order[i] : i)->self_ns;
    struct buffer line = { 0 };
    buffer_printf(&line, "%s · by %s · ", sides_name(ops->selection->sides), group_key_names[ops->selection->by]);
    if (count < table->row_count)
        buffer_printf(&line, "%s of ", format_count((int64_t)count).text);
    buffer_printf(&line, "%s · %s", format_plural((int64_t)table->row_count, "row").text,
                  format_ns((double)self_ns).text);
    if (self_ns < ops->whole_ns)
        buffer_printf(&line, " · %.1f%%", percent(self_ns, ops->whole_ns));
    if (ops->totals.track_count > 1 && count == table->row_count)
        buffer_printf(&line, " · summed over %s", format_plural((int64_t)ops->totals.track_count, "lane").text);
    if (percent(ops->wait_ns, ops->whole_ns) >= 0.5 && count == table->row_count)
        buffer_printf(&line, " · %.0f%% waiting", percent(ops->wait_ns, ops->whole_ns));
    const char *caption = arena_text(arena, buffer_slice(&line));
    buffer_free(&line);
    return caption;
}

uint8_t *ops_rows_kept(const struct table *table, const uint8_t *labels_kept)
{
    enum { SOME_KEPT = 1, SOME_DROPPED = 2 };
    const struct ops *ops = table->context;
    uint8_t *rows = NEW_ARRAY(uint8_t, table->row_count);
    VEC_EACH(share, ops->totals.shares)
        rows[ops->table_rows[share->row]] |= labels_kept[share->label] ? SOME_KEPT : SOME_DROPPED;
    for (size_t row = 0; row < table->row_count; row++) {
        if (rows[row] == (SOME_KEPT | SOME_DROPPED)) {
            mem_free(rows);
            return NULL;
        }
        rows[row] &= SOME_KEPT;
    }
    return rows;
}

enum group_key ops_first_key(const struct query *query)
{
    const struct profile *profile = query->profile;
    if (profile->folds_by_name || scope_sides(query->scope, default_side(profile)) != 1U << SIDE_DEVICE)
        return BY_NAME;
    uint8_t *is_host_op = NEW_ARRAY(uint8_t, strings_count(&profile->strings));
    VEC_EACH(label, profile->labels)
        is_host_op[label->op] |= label->kind == KIND_OP;
    int64_t all_ns = 0, launched_ns = 0;
    VEC_EACH(lane, profile->lanes) {
        for (uint32_t i = 0; lane->side == SIDE_DEVICE && i < lane->count; i++) {
            all_ns += lane->dur[i];
            const struct label *label = profile_label(profile, lane, i);
            bool is_renamed = query->naming->labels[lane->label[i]].name != label->name;
            launched_ns += is_host_op[label->op] && !is_renamed ? lane->dur[i] : 0;
        }
    }
    mem_free(is_host_op);
    return percent(launched_ns, all_ns) >= 80 ? BY_OP : BY_NAME;
}
