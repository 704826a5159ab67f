#include "analysis/compare.h"

#include "base/minmax.h"
#include "base/progress.h"

#include <stdlib.h>

enum { SMALLEST_CHANGE_PCT = 5, SMALLEST_SHARE_PCT = 1 };

static const struct compare_row *row_at(const struct table *table, size_t row)
{
    return TABLE_ROW(table, struct compare_row, row);
}

static struct value get_verdict(const struct table *table, size_t row)
{
    static const char *const names[] = { "same", "slower", "faster", "added", "removed" };
    return value_text(names[row_at(table, row)->verdict]);
}

static struct value get_bar(const struct table *table, size_t row)
{
    const struct comparison *comparison = table->context;
    return value_real(percent(row_at(table, row)->delta_ns, comparison->largest_delta_ns) / 100, UNIT_SIGNED_BAR);
}

/* Calls in a step, so that a longer recording is no change. */
static double calls_ratio(const struct table *table, size_t index)
{
    const struct comparison *comparison = table->context;
    const struct compare_row *row = row_at(table, index);
    if (!row->sides[0] || !row->sides[1])
        return NAN;
    return (double)row->sides[1]->count * (double)MAX(comparison->samples[0].step_count, 1) /
           ((double)row->sides[0]->count * (double)MAX(comparison->samples[1].step_count, 1));
}

static struct value get_calls_ratio(const struct table *table, size_t row)
{
    return value_real(calls_ratio(table, row), UNIT_RATIO);
}

/* Each of these is a column for A and one for B. */
#define SIDE_COLUMNS(X)                                               \
    X(count, "count", value_integer, ABSENT, UNIT_COUNT, COLUMN_WIDE) \
    X(total_ns, "total", value_integer, ABSENT, UNIT_NS, 0)           \
    X(self_ns, "self", value_integer, ABSENT, UNIT_NS, COLUMN_WIDE)   \
    X(pct, "%", value_real, NAN, UNIT_PCT, 0)                         \
    X(mean_ns, "mean", value_real, NAN, UNIT_NS, 0)                   \
    X(min_ns, "min", value_integer, ABSENT, UNIT_NS, 0)               \
    X(max_ns, "max", value_integer, ABSENT, UNIT_NS, 0)               \
    X(std_ns, "std", value_real, NAN, UNIT_NS, 0)

#define SIDE_GETTER(side, index, member, make, none, unit)                           \
    static struct value get_##side##_##member(const struct table *table, size_t row) \
    {                                                                                \
        const struct op_row *figures = row_at(table, row)->sides[index];             \
        return make(figures ? figures->member : (none), unit);                       \
    }
#define X(member, title, make, none, unit, flags) \
    SIDE_GETTER(a, 0, member, make, none, unit) SIDE_GETTER(b, 1, member, make, none, unit)
SIDE_COLUMNS(X)
#undef X

#define CHANGE(member) FIELD(struct compare_row, member)
#define X(member, title, make, none, unit, flags)                                                   \
    { "a_" #member, "A " title, unit, flags, "A's " #member ", as in ops", .get = get_a_##member }, \
        { "b_" #member, "B " title, unit, flags, "B's", .get = get_b_##member },
static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN, "What the rows were joined by", CHANGE(name) },
    { "op", "Op", UNIT_TEXT, COLUMN_WIDE, "The op type with most time in the row", CHANGE(op) },
    { "verdict", "Verdict", UNIT_TEXT, COLUMN_MAIN, "slower, faster, same, added or removed", .get = get_verdict },
    { "delta_ns", "Change", UNIT_DELTA_NS, COLUMN_MAIN | COLUMN_BY_SIZE | COLUMN_DEFAULT_SORT,
      "B's median self time in a step, less A's", CHANGE(delta_ns) },
    { "bar", "", UNIT_SIGNED_BAR, COLUMN_MAIN, "The change: left of zero is faster", .get = get_bar },
    { "delta_pct", "%", UNIT_DELTA_PCT, COLUMN_MAIN, "The change over A's median", CHANGE(delta_pct) },
    { "ratio", "Per call", UNIT_RATIO, COLUMN_MAIN, "B's mean call over A's", CHANGE(ratio) },
    { "calls_ratio", "Calls", UNIT_RATIO, COLUMN_MAIN | COLUMN_PEOPLE_ONLY, "B's calls in a step over A's",
      .get = get_calls_ratio },
    SIDE_COLUMNS(X)
};
#undef X
const struct columns compare_columns = COLUMNS(columns);

static enum tone row_tone(const struct table *table, size_t row)
{
    static const enum tone tones[] = { TONE_DIM, TONE_BAD, TONE_GOOD, TONE_NORMAL, TONE_NORMAL };
    return tones[row_at(table, row)->verdict];
}

static void comparison_free(void *context)
{
    struct comparison *comparison = context;
    for (int side = 0; side < 2 && !comparison->is_borrowed; side++) {
        table_free(comparison->ops[side]);
        mem_free(comparison->figures[side]);
        step_samples_free(&comparison->samples[side]);
    }
    mem_free(comparison);
}

static struct table *new_table(struct comparison *comparison, size_t capacity)
{
    struct table *table = table_new(&compare_columns, capacity, sizeof(struct compare_row));
    table->row_count = 0;
    table->context = comparison;
    table->free_context = comparison_free;
    table->tie_name = table_first_text;
    table->tone = row_tone;
    return table;
}

static double joined_pct(const struct table *table)
{
    double joined_ns = 0, all_ns = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        const struct op_row *a = row_at(table, i)->sides[0], *b = row_at(table, i)->sides[1];
        double ns = (double)((a ? a->self_ns : 0) + (b ? b->self_ns : 0));
        all_ns += ns;
        joined_ns += a && b ? ns : 0;
    }
    return all_ns > 0 ? 100 * joined_ns / all_ns : 100;
}

static void join(struct table *table)
{
    struct comparison *comparison = table->context;
    struct strings names = { 0 };
    VEC(uint32_t) last_with_name = { 0 };
    for (int side = 0; side < 2; side++) {
        comparison->figures[side] = NEW_UNCLEARED(struct op_row, comparison->ops[side]->row_count);
        for (size_t i = 0; i < comparison->ops[side]->row_count; i++) {
            struct op_row *figures = &comparison->figures[side][i];
            *figures = ops_row(comparison->ops[side], i);
            uint32_t name = strings_add(&names, figures->name);
            while (last_with_name.count <= name)
                VEC_PUSH(last_with_name, NO_ID);
            uint32_t *index = &last_with_name.items[name];
            if (*index == NO_ID || row_at(table, *index)->sides[side]) { /* two files may have one name */
                *index = (uint32_t)table->row_count++;
                *TABLE_ROW(table, struct compare_row, *index) =
                    (struct compare_row){ .name = figures->name, .op = figures->op };
            }
            TABLE_ROW(table, struct compare_row, *index)->sides[side] = figures;
        }
    }
    strings_free(&names);
    VEC_FREE(last_with_name);
}

static struct table *joined_table(const struct query queries[2], const struct scope *scope, struct error *err)
{
    struct comparison *comparison = NEW(struct comparison);
    comparison->by = scope->by;
    comparison->is_filtered = scope_has_filter(scope);
    for (int side = 0; side < 2; side++) {
        comparison->ops[side] = ops_table(&(struct query){ queries[side].profile, queries[side].naming, scope }, err);
        if (!comparison->ops[side]) {
            comparison_free(comparison);
            return NULL;
        }
    }
    struct table *table = new_table(comparison, comparison->ops[0]->row_count + comparison->ops[1]->row_count);
    join(table);
    return table;
}

/* A's median step total over all its rows, so that a filter does not change a verdict. ABSENT on error. */
static int64_t yardstick_ns(const struct query *query, const struct comparison *comparison, struct error *err)
{
    if (!comparison->is_filtered)
        return comparison->samples[0].totals.p50;
    struct scope scope = *query->scope;
    scope.sides = ((const struct ops *)comparison->ops[0]->context)->selection->sides;
    scope.filter = scope.lane = NULL;
    scope.kinds = 0;
    scope.min_dur_ns = 0;
    scope.hides_waits = false;
    scope.omits_device_time = true;
    scope.by = BY_CATEGORY;
    struct query everything = { query->profile, query->naming, &scope };
    struct table *ops = ops_table(&everything, err);
    if (!ops)
        return ABSENT;
    struct step_samples samples;
    step_samples_init(&samples, &everything, ops, comparison->samples[0].step_count > 0);
    step_samples_free(&samples);
    table_free(ops);
    return samples.totals.p50;
}

static void judge(struct compare_row *row, const struct comparison *comparison, int64_t yardstick)
{
    struct quartiles q[2] = { { 0 }, { 0 } };
    for (int side = 0; side < 2; side++)
        if (row->sides[side])
            q[side] = comparison->samples[side].rows[row->sides[side] - comparison->figures[side]];
    row->delta_ns = q[1].p50 - q[0].p50;
    row->delta_pct = percent(row->delta_ns, q[0].p50);
    row->ratio = row->sides[0] && row->sides[1] ? row->sides[1]->mean_ns / row->sides[0]->mean_ns : NAN;
    double change = fabs((double)row->delta_ns);
    bool apart = quartiles_are_apart(q[0], q[1]);
    bool twofold = change >= (double)MIN(q[0].p50, q[1].p50);
    bool matters = change * 100 > SMALLEST_CHANGE_PCT * (double)q[0].p50 &&
                   (twofold || change * 100 > SMALLEST_SHARE_PCT * (double)yardstick);
    if (!row->sides[0] || !row->sides[1])
        row->verdict = row->sides[0] ? VERDICT_REMOVED : VERDICT_ADDED;
    else
        row->verdict = !apart || !matters ? VERDICT_SAME : row->delta_ns > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
}

static bool may_join_better_by_op(const struct table *by_name, const struct scope *scope, bool keep_key)
{
    return !keep_key && scope->by == BY_NAME && joined_pct(by_name) < 50;
}

static struct table *best_join(const struct query queries[2], bool keep_key, struct error *err)
{
    struct scope scope = *queries[0].scope;
    scope.omits_device_time = true;
    struct table *by_name = joined_table(queries, &scope, err);
    if (!by_name || !may_join_better_by_op(by_name, &scope, keep_key))
        return by_name;
    scope.by = BY_OP;
    struct table *by_op = joined_table(queries, &scope, err);
    bool name_wins = by_op && joined_pct(by_op) <= joined_pct(by_name);
    table_free(name_wins ? by_op : by_name);
    return name_wins ? by_name : by_op;
}

static struct table *summed_up(struct table *table)
{
    struct comparison *comparison = table->context;
    bool ops_differ = false;
    comparison->largest_delta_ns = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        comparison->largest_delta_ns = MAX(comparison->largest_delta_ns, llabs(row_at(table, i)->delta_ns));
        ops_differ |= row_at(table, i)->op != row_at(table, i)->name;
    }
    table_set_dull(table, "op", !ops_differ);
    table->caption = arena_printf(&table->arena, "by %s · %s · %.0f%% of the time joined · change %s",
                                  group_key_names[comparison->by], format_plural((int64_t)table->row_count, "row").text,
                                  joined_pct(table), comparison->samples[0].step_count ? "per step" : "in all");
    return table;
}

struct sampling {
    struct comparison *comparison;
    const struct query *queries;
    bool by_step;
};

static void sample_side(void *context, size_t side, size_t worker)
{
    const struct sampling *sampling = context;
    (void)worker;
    step_samples_init(&sampling->comparison->samples[side], &sampling->queries[side], sampling->comparison->ops[side],
                      sampling->by_step);
}

struct table *compare_table(const struct query queries[2], bool keep_key, struct error *err)
{
    struct table *table = best_join(queries, keep_key, err);
    if (!table)
        return NULL;
    struct comparison *comparison = table->context;
    /* A row that is itself a step has only one sample. */
    bool by_step = comparison->by != BY_STEP && count_steps_in_scope(&queries[0]) && count_steps_in_scope(&queries[1]);
    parallel_run(profile_workers(queries[0].profile), 2, sample_side,
                 &(struct sampling){ comparison, queries, by_step });
    int64_t yardstick = yardstick_ns(&queries[0], comparison, err);
    if (yardstick == ABSENT || !cancel_check(err)) {
        table_free(table);
        return NULL;
    }
    for (size_t i = 0; i < table->row_count; i++)
        judge(TABLE_ROW(table, struct compare_row, i), comparison, yardstick);
    return summed_up(table);
}

/* KEPT marks rows of the two op tables. NULL if it keeps only one side of some row. */
static struct table *borrow_rows(const struct table *whole, uint8_t *const kept[2])
{
    struct comparison *comparison = memcpy(NEW(struct comparison), whole->context, sizeof *comparison);
    comparison->is_borrowed = comparison->is_filtered = true;
    struct table *table = new_table(comparison, whole->row_count);
    for (size_t i = 0; i < whole->row_count; i++) {
        const struct op_row *a = row_at(whole, i)->sides[0], *b = row_at(whole, i)->sides[1];
        bool keeps_a = a && kept[0][a - comparison->figures[0]], keeps_b = b && kept[1][b - comparison->figures[1]];
        if (a && b && keeps_a != keeps_b) {
            table_free(table);
            return NULL;
        }
        if (keeps_a || keeps_b)
            *TABLE_ROW(table, struct compare_row, table->row_count++) = *row_at(whole, i);
    }
    for (int side = 0; side < 2; side++)
        comparison->samples[side].totals = step_samples_totals(&comparison->samples[side], kept[side]);
    return table;
}

struct table *compare_narrow(const struct table *whole, const struct query queries[2], bool keep_key, struct error *err)
{
    const struct comparison *comparison = whole->context;
    const struct scope *scope = queries[0].scope;
    uint8_t *kept[2] = { NULL, NULL };
    bool ok = true;
    for (int side = 0; side < 2 && ok && comparison->by == scope->by; side++) {
        uint8_t *labels = naming_filter(queries[side].naming, scope->filter, err);
        ok = labels != NULL;
        kept[side] = ok ? ops_rows_kept(comparison->ops[side], labels) : NULL;
        mem_free(labels);
    }
    struct table *table = kept[0] && kept[1] ? borrow_rows(whole, kept) : NULL;
    mem_free(kept[0]);
    mem_free(kept[1]);
    if (table && !may_join_better_by_op(table, scope, keep_key))
        return summed_up(table);
    table_free(table);
    return ok ? compare_table(queries, keep_key, err) : NULL;
}

static bool exceeds(struct quartiles a, struct quartiles b, double limit_pct, const char *what, struct buffer *why)
{
    if (b.p25 <= a.p75 || (double)(b.p50 - a.p50) * 100 <= limit_pct * (double)a.p50)
        return false;
    buffer_printf(why, "%s went from %s to %s, over the limit of %g%%", what, format_ns((double)a.p50).text,
                  format_ns((double)b.p50).text, limit_pct);
    return true;
}

bool compare_exceeds(const struct table *table, double limit_pct, struct buffer *why)
{
    const struct comparison *comparison = table->context;
    const struct step_samples *a = &comparison->samples[0], *b = &comparison->samples[1];
    return (a->step_count && !comparison->is_filtered &&
            exceeds(a->walls, b->walls, limit_pct, "the median step", why)) ||
           exceeds(a->totals, b->totals, limit_pct,
                   a->step_count ? "the median step's self time in scope" : "the self time in scope", why);
}

bool compare_needs_samediff_names(const struct profile *a, const struct profile *b)
{
    const struct profile *other = same_text(a->producer, "SameDiff")   ? b
                                  : same_text(b->producer, "SameDiff") ? a
                                                                       : NULL;
    return other && (same_text(other->producer, "TensorFlow") || same_text(other->producer, "XLA"));
}
