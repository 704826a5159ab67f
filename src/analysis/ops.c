#include "analysis/ops.h"

#include "base/minmax.h"
#include "base/progress.h"

/* Always inlined, so that a column pays only for its own figure. */
static inline __attribute__((always_inline)) struct op_row make_row(const struct ops *ops, size_t row)
{
    const struct selection *selection = ops->selection;
    struct row_total sum = totals_row(&ops->totals, row);
    struct percentiles percentiles = { { sum.max_ns, sum.max_ns, sum.max_ns } };
    uint32_t group = totals_group(&ops->totals, row);
    struct main_label main;
    if (row < ops->totals.summed_count) {
        percentiles = ops->percentiles ? ops->percentiles[row] : (struct percentiles){ { ABSENT, ABSENT, ABSENT } };
        main = ops->main_labels[row];
    } else {
        struct named_label label =
            naming_label(selection->naming, profile_lane(selection->profile, sum.slowest)->label[sum.slowest.index]);
        main = (struct main_label){ label.op, label.kind };
    }
    return (struct op_row){
        .name = selection_row_name(selection, group),
        .op = naming_text(selection->naming, main.op),
        .count = sum.count,
        .total_ns = sum.total_ns,
        .self_ns = sum.self_ns,
        .min_ns = sum.min_ns,
        .p50_ns = percentiles.ns[0],
        .p95_ns = percentiles.ns[1],
        .p99_ns = percentiles.ns[2],
        .max_ns = sum.max_ns,
        .device_ns = ops->with_device ? sum.device_ns : ABSENT,
        .pct = percent(sum.self_ns, ops->whole_ns),
        .mean_ns = (double)sum.calls_ns / (double)sum.count,
        .std_ns = totals_deviation(sum.count, sum.calls_ns, sum.squares),
        .slowest = sum.slowest,
        .group = group,
        .kind = main.kind,
    };
}

struct op_row ops_row(const struct table *table, size_t row)
{
    return make_row(table->context, row);
}

struct span_ref ops_slowest_span(const struct table *table, size_t row)
{
    const struct selection *selection = ((const struct ops *)table->context)->selection;
    struct span_ref head = ops_row(table, row).slowest, longest = head;
    const struct lane *lane = head.lane == NO_ID || !selection->call_ns ? NULL : profile_lane(selection->profile, head);
    if (!lane || !lane->call || lane->call[head.index] == NO_ID)
        return head;
    for (uint32_t i = head.index; i < lane->count && lane->call[i] == lane->call[head.index]; i++)
        if (lane->dur[i] > lane->dur[longest.index] && selection->label_rows[lane->label[i]] != NO_ID)
            longest.index = i;
    return longest;
}

#define GETTER(key, expression)                                            \
    static struct value get_##key(const struct table *table, size_t index) \
    {                                                                      \
        const struct ops *ops = table->context;                            \
        struct op_row row = make_row(ops, index);                          \
        return expression;                                                 \
    }
GETTER(name, value_text(row.name))
GETTER(op, value_text(row.op))
GETTER(kind, value_text(kind_names[row.kind]))
GETTER(count, value_integer(row.count, UNIT_COUNT))
GETTER(total_ns, value_integer(row.total_ns, UNIT_NS))
GETTER(self_ns, value_integer(row.self_ns, UNIT_NS))
GETTER(pct, value_real(row.pct, UNIT_PCT))
GETTER(bar, value_real(percent(row.self_ns, ops->largest_ns) / 100, UNIT_BAR))
GETTER(mean_ns, value_real(row.mean_ns, UNIT_NS))
GETTER(min_ns, value_integer(row.min_ns, UNIT_NS))
GETTER(p50_ns, value_integer(row.p50_ns, UNIT_NS))
GETTER(p95_ns, value_integer(row.p95_ns, UNIT_NS))
GETTER(p99_ns, value_integer(row.p99_ns, UNIT_NS))
GETTER(max_ns, value_integer(row.max_ns, UNIT_NS))
GETTER(std_ns, value_real(row.std_ns, UNIT_NS))
GETTER(device_ns, value_integer(row.device_ns, UNIT_NS))

static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN, "What the row groups: a name after rules, or the key of --by",
      .get = get_name },
    { "op", "Op", UNIT_TEXT, COLUMN_WIDE, "The op type with most time in the row", .get = get_op },
    { "kind", "Kind", UNIT_TEXT, 0, "The kind with most time in the row", .get = get_kind },
    { "count", "Count", UNIT_COUNT, COLUMN_MAIN, "Calls", .get = get_count },
    { "total_ns", "Total", UNIT_NS, COLUMN_WIDE, "Time inside the calls; recursion counts once", .get = get_total_ns },
    { "self_ns", "Self", UNIT_NS, COLUMN_MAIN | COLUMN_DEFAULT_SORT, "Time inside the calls and outside their children",
      .get = get_self_ns },
    { "pct", "%", UNIT_PCT, COLUMN_MAIN, "Share of all self time on the side, whatever the filter", .get = get_pct },
    { "bar", "", UNIT_BAR, COLUMN_MAIN, "Self time, against the largest row", .get = get_bar },
    { "mean_ns", "Mean", UNIT_NS, COLUMN_WIDE, "Mean call", .get = get_mean_ns },
    { "min_ns", "Min", UNIT_NS, 0, "Shortest call", .get = get_min_ns },
    { "p50_ns", "p50", UNIT_NS, COLUMN_MAIN, "Median call, by nearest rank", .get = get_p50_ns },
    { "p95_ns", "p95", UNIT_NS, 0, "95th percentile", .get = get_p95_ns },
    { "p99_ns", "p99", UNIT_NS, 0, "99th percentile", .get = get_p99_ns },
    { "max_ns", "Max", UNIT_NS, COLUMN_MAIN, "Longest call", .get = get_max_ns },
    { "std_ns", "Std", UNIT_NS, 0, "Sample deviation of the calls", .get = get_std_ns },
    { "device_ns", "Device", UNIT_NS, COLUMN_WIDE, "Device work launched from inside a host row's calls",
      .get = get_device_ns },
};
const struct columns op_columns = COLUMNS(columns);

static void ops_free(void *context)
{
    struct ops *ops = context;
    selection_free(ops->selection);
    totals_free(&ops->totals);
    mem_free(ops->main_labels);
    mem_free(ops->percentiles);
    mem_free(ops);
}

static const char *row_name(const void *table, uint32_t row)
{
    return make_row(((const struct table *)table)->context, row).name;
}

static enum tone row_tone(const struct table *table, size_t row)
{
    return make_row(table->context, row).kind == KIND_WAIT ? TONE_DIM : TONE_NORMAL;
}

struct main_finder {
    const struct naming *naming;
    struct share *shares; /* each with the share before it in its row, or NO_ID, in place of that row */
    uint8_t *op_uses;     /* by text, counted as far as 2. With a million names, most need no sum */
    int64_t *op_ns;       /* by text; all zeroes between rows */
};

/* The op and the kind that have most of a row's time. Ties go by text, so threads cannot change it. */
static struct main_label choose_main(const struct main_finder *finder, uint32_t row, uint32_t last_share)
{
    const struct naming *naming = finder->naming;
    struct share *shares = finder->shares;
    struct named_label label = naming_label(naming, shares[last_share].label);
    struct main_label main = { label.op, label.kind };
    int64_t main_ns = 0, kind_ns[KIND_COUNT] = { 0 };
    for (uint32_t i = last_share; i != NO_ID; i = shares[i].row) {
        label = naming_label(naming, shares[i].label);
        int64_t ns = finder->op_uses[label.op] > 1 ? finder->op_ns[label.op] += shares[i].self_ns : shares[i].self_ns;
        if (ns > main_ns ||
            (ns == main_ns && strcmp(naming_text(naming, label.op), naming_text(naming, main.op)) < 0)) {
            main.op = label.op;
            main_ns = ns;
        }
        ns = kind_ns[label.kind] += shares[i].self_ns;
        if (ns > kind_ns[main.kind] || (ns == kind_ns[main.kind] && label.kind < main.kind))
            main.kind = label.kind;
    }
    for (uint32_t i = last_share, earlier; i != NO_ID; i = earlier) {
        uint32_t op = naming_label(naming, shares[i].label).op;
        if (finder->op_uses[op] > 1)
            finder->op_ns[op] = 0;
        earlier = shares[i].row;
        shares[i].row = row;
    }
    return main;
}

static void find_main_labels(struct ops *ops)
{
    const struct totals *totals = &ops->totals;
    const struct naming *naming = ops->selection->naming;
    ops->main_labels = NEW_UNCLEARED(struct main_label, totals->summed_count);
    if (totals->shares.count == totals->summed_count) { /* each row has just one */
        VEC_EACH(share, totals->shares) {
            struct named_label label = naming_label(naming, share->label);
            ops->main_labels[share->row] = (struct main_label){ label.op, label.kind };
        }
        return;
    }
    struct main_finder finder = { naming, totals->shares.items, NEW_ARRAY(uint8_t, naming_string_count(naming)),
                                  NEW_ARRAY(int64_t, naming_string_count(naming)) };
    uint32_t *last_shares = ids_new(totals->summed_count);
    for (uint32_t i = 0; i < totals->shares.count; i++) {
        uint32_t row = finder.shares[i].row, op = naming_label(naming, finder.shares[i].label).op;
        finder.op_uses[op] = finder.op_uses[op] ? 2 : 1;
        finder.shares[i].row = last_shares[row];
        last_shares[row] = i;
    }
    for (uint32_t row = 0; row < totals->summed_count; row++)
        ops->main_labels[row] = choose_main(&finder, row, last_shares[row]);
    mem_free(last_shares);
    mem_free(finder.op_uses);
    mem_free(finder.op_ns);
}

static bool has_device_time(const struct selection *selection)
{
    bool found = false;
    VEC_EACH(lane, selection->profile->lanes)
        found |= lane->device_ns != NULL;
    return found && !selection->omits_device_time && selection->sides >> SIDE_HOST & 1;
}

struct survey {
    const struct table *table;
    size_t part_count;
    struct findings {
        int64_t largest_ns;
        bool ops_differ, totals_differ;
    } of_part[MAX_WORKERS];
};

static void survey_part(void *context, size_t part, size_t worker)
{
    struct survey *survey = context;
    size_t count = survey->table->row_count, end = count * (part + 1) / survey->part_count;
    struct findings found = { 0 };
    (void)worker;
    for (size_t i = count * part / survey->part_count; i < end; i++) {
        struct op_row row = make_row(survey->table->context, i);
        found.largest_ns = MAX(found.largest_ns, row.self_ns);
        found.ops_differ |= row.op != row.name;
        found.totals_differ |= row.total_ns != row.self_ns;
    }
    survey->of_part[part] = found;
}

static void survey_rows(struct table *table)
{
    struct ops *ops = table->context;
    struct survey survey = { table, .part_count = parallel_workers(1 + table->row_count / SPANS_WORTH_A_THREAD) };
    bool ops_differ = false, totals_differ = false;
    parallel_for(survey.part_count, survey_part, &survey);
    for (size_t part = 0; part < survey.part_count; part++) {
        ops->largest_ns = MAX(ops->largest_ns, survey.of_part[part].largest_ns);
        ops_differ |= survey.of_part[part].ops_differ;
        totals_differ |= survey.of_part[part].totals_differ;
    }
    table_set_dull(table, "op", !ops_differ);
    table_set_dull(table, "total_ns", !totals_differ);
    table_set_dull(table, "device_ns", !ops->with_device);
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
    for (size_t i = 0; i < totals_share_count(&ops->totals); i++) {
        struct share share = totals_share(&ops->totals, i);
        ops->self_ns += share.self_ns;
        ops->wait_ns += query->naming->kinds[share.label] == KIND_WAIT ? share.self_ns : 0;
    }
    ops->whole_ns = scope_has_filter(query->scope) ? selection_whole_ns(selection) : ops->self_ns;
    ops->with_device = has_device_time(selection);
    find_main_labels(ops);
    struct table *table = table_new(&op_columns, ops->totals.row_count, 0);
    table->context = ops;
    table->free_context = ops_free;
    table->tie_name = row_name;
    table->tone = row_tone;
    survey_rows(table);
    table->caption = ops_caption(table, NULL, &table->arena);
    return table;
}

struct percentiles *ops_find_percentiles(const struct table *table)
{
    return percentiles_find(&((const struct ops *)table->context)->totals);
}

void ops_set_percentiles(struct table *table, struct percentiles *percentiles)
{
    ((struct ops *)table->context)->percentiles = percentiles;
}

void ops_add_percentiles(struct table *table)
{
    ops_set_percentiles(table, ops_find_percentiles(table));
}

const char *ops_caption(const struct table *table, const uint8_t *kept, struct arena *arena)
{
    const struct ops *ops = table->context;
    int64_t self_ns = kept ? 0 : ops->self_ns;
    size_t count = kept ? 0 : table->row_count;
    for (size_t row = 0; kept && row < table->row_count; row++) {
        count += kept[row];
        self_ns += kept[row] ? make_row(ops, row).self_ns : 0;
    }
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
    for (size_t i = 0; i < totals_share_count(&ops->totals); i++) {
        struct share share = totals_share(&ops->totals, i);
        rows[share.row] |= labels_kept[share.label] ? SOME_KEPT : SOME_DROPPED;
    }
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
            bool is_renamed = naming_label(query->naming, lane->label[i]).name != label->name;
            launched_ns += is_host_op[label->op] && !is_renamed ? lane->dur[i] : 0;
        }
    }
    mem_free(is_host_op);
    return percent(launched_ns, all_ns) >= 80 ? BY_OP : BY_NAME;
}
