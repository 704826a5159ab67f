#include "analysis/compare_story.h"

#include "analysis/heading.h"
#include "analysis/hist.h"
#include "base/minmax.h"
#include "base/sort.h"

#include <stdlib.h>

enum { ROWS_THAT_EXPLAIN = 3, STEPS_FOR_NOISE = 3 };

static void describe_side(const struct comparison *comparison, int side, const char *name, struct page *page)
{
    const struct selection *selection = ((const struct ops *)comparison->ops[side]->context)->selection;
    const struct step_samples *samples = &comparison->samples[side];
    const char *steps = samples->step_count ? arena_printf(&page->arena, " · %s, median %s",
                                                           format_plural((int64_t)samples->step_count, "step").text,
                                                           format_ns((double)samples->walls.p50).text)
                                            : "";
    page_line(page, TONE_NORMAL, "%c  %s · %s · %s%s", "AB"[side],
              name ? name : profile_title(selection->profile, &page->arena), selection->profile->producer,
              sides_name(selection->sides), steps);
}

static void describe_change(const char *what, struct quartiles a, struct quartiles b, bool measures_noise,
                            struct page *page)
{
    bool apart = quartiles_are_apart(a, b);
    const char *share =
        a.p50 ? arena_printf(&page->arena, " (%s)", format_quantity(percent(b.p50 - a.p50, a.p50), UNIT_DELTA_PCT).text)
              : "";
    page_line(page,
              !apart || !measures_noise ? TONE_STRONG
              : b.p50 > a.p50           ? TONE_BAD
                                        : TONE_GOOD,
              "%s %s -> %s: %s%s%s", what, format_ns((double)a.p50).text, format_ns((double)b.p50).text,
              format_quantity((double)(b.p50 - a.p50), UNIT_DELTA_NS).text, share,
              !measures_noise ? " · noise not measured"
              : apart         ? ""
                              : " · within noise");
}

static void explain_row(const struct table *table, size_t index, struct page *page)
{
    const struct compare_row *row = TABLE_ROW(table, struct compare_row, index);
    const char *cause = row->verdict == VERDICT_ADDED ? "added" : "removed";
    if (row->sides[0] && row->sides[1]) {
        double calls = table_get(table, index, columns_find(table->columns, slice_of("calls_ratio"))).real;
        cause = fabs(calls - 1) < 0.005
                    ? arena_printf(&page->arena, "%.2fx the time per call", row->ratio)
                    : arena_printf(&page->arena, "%.2fx the calls, %.2fx the time per call", calls, row->ratio);
        cause = isfinite(row->ratio) ? cause : "took no time before";
    }
    page_line(page, TONE_NORMAL, "  %s  %.70s: %s", format_quantity((double)row->delta_ns, UNIT_DELTA_NS).text,
              row->name, cause);
}

struct op_change {
    const char *op;
    int64_t delta_ns, rows;
};

static int compare_sizes(const void *first, const void *second)
{
    const struct op_change *a = first, *b = second;
    return llabs(a->delta_ns) != llabs(b->delta_ns) ? COMPARE(llabs(b->delta_ns), llabs(a->delta_ns))
                                                    : strcmp(a->op, b->op);
}

/* A change spread over many nodes is better told by their op types. False if that would say no more. */
static bool explain_by_op(const struct table *table, const uint32_t *order, size_t count, struct page *page)
{
    struct strings ops = { 0 };
    VEC(struct op_change) changes = { 0 };
    double all_ns = 0, leading_ns = 0;
    for (size_t i = 0; i < count; i++) {
        const struct compare_row *row = TABLE_ROW(table, struct compare_row, order[i]);
        size_t index = strings_add(&ops, *row->op ? row->op : "(none)") - 1;
        while (index >= changes.count)
            VEC_PUSH(changes, (struct op_change){ .op = row->op });
        changes.items[index].delta_ns += row->delta_ns;
        changes.items[index].rows++;
        all_ns += fabs((double)row->delta_ns);
        leading_ns = i < ROWS_THAT_EXPLAIN ? all_ns : leading_ns;
    }
    bool helps = changes.count && changes.count * 2 < count && leading_ns * 2 < all_ns;
    if (helps)
        qsort(changes.items, changes.count, sizeof *changes.items, compare_sizes);
    for (size_t i = 0; helps && i < MIN(changes.count, ROWS_THAT_EXPLAIN); i++)
        page_line(page, TONE_NORMAL, "  %s  %.70s, in %s",
                  format_quantity((double)changes.items[i].delta_ns, UNIT_DELTA_NS).text, changes.items[i].op,
                  format_plural(changes.items[i].rows, "row").text);
    strings_free(&ops);
    VEC_FREE(changes);
    return helps;
}

static void explain(const struct table *table, struct page *page)
{
    const struct comparison *comparison = table->context;
    uint32_t *rows = NEW_UNCLEARED(uint32_t, table->row_count), changed = 0, told = 0;
    for (uint32_t i = 0; i < table->row_count; i++) {
        rows[changed] = i;
        changed += TABLE_ROW(table, struct compare_row, i)->verdict != VERDICT_SAME;
    }
    uint32_t *order = table_top_rows_among(table, rows, changed, columns_default_sort(table->columns), false, changed);
    mem_free(rows);
    if (!explain_by_op(table, order, changed, page)) {
        while (told < MIN(changed, ROWS_THAT_EXPLAIN) &&
               llabs(TABLE_ROW(table, struct compare_row, order[told])->delta_ns) > comparison->largest_delta_ns / 20)
            explain_row(table, order[told++], page);
        if (!told)
            page_line(page, TONE_DIM, "  No row that matters changed beyond noise");
    }
    mem_free(order);
}

void compare_describe(const struct table *table, const char *const names[2], struct page *page)
{
    const struct comparison *comparison = table->context;
    const struct step_samples *a = &comparison->samples[0], *b = &comparison->samples[1];
    bool measures_noise = MIN(a->step_count, b->step_count) >= STEPS_FOR_NOISE;
    if (a->step_count)
        describe_change("Step time", a->walls, b->walls, measures_noise, page);
    /* Where the rows are the whole step, this would only say the same again. */
    if (!a->step_count || fabs(percent(a->totals.p50, a->walls.p50) - 100) > 2 ||
        fabs(percent(b->totals.p50, b->walls.p50) - 100) > 2)
        describe_change(a->step_count ? "Self time in a step" : "Self time", a->totals, b->totals, measures_noise,
                        page);
    explain(table, page);
    describe_side(comparison, 0, names[0], page);
    describe_side(comparison, 1, names[1], page);
}

void compare_row_details(const struct table *table, size_t index, struct page *page)
{
    const struct comparison *comparison = table->context;
    const struct compare_row *row = TABLE_ROW(table, struct compare_row, index);
    page_title(page, "%s", row->name);
    page_figures(page, table, index,
                 (const char *const[]){ "verdict", "delta_ns", "delta_pct", "ratio", "calls_ratio", NULL });
    page_figures(page, table, index,
                 (const char *const[]){ "a_count", "a_self_ns", "a_mean_ns", "a_min_ns", "a_max_ns", NULL });
    page_figures(page, table, index,
                 (const char *const[]){ "b_count", "b_self_ns", "b_mean_ns", "b_min_ns", "b_max_ns", NULL });
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (int side = 0; side < 2; side++) {
        low = row->sides[side] ? MIN(low, row->sides[side]->min_ns) : low;
        high = row->sides[side] ? MAX(high, row->sides[side]->max_ns) : high;
    }
    for (int side = 0; side < 2; side++) {
        if (!row->sides[side])
            continue;
        struct call_lists lists;
        uint32_t op_row = (uint32_t)(row->sides[side] - comparison->figures[side]);
        call_lists_gather(&lists, comparison->ops[side], &op_row, 1, CALLS_ANY_ORDER);
        struct call_list calls = call_list_of(&lists, 0);
        struct chart *chart = histogram_chart(&page->arena, calls.values, calls.count, low, high, USUAL_BINS, UNIT_NS);
        chart->title = side ? "Calls of B, on the same axis" : "Calls of A";
        page_chart(page, chart);
        call_lists_free(&lists);
    }
}
