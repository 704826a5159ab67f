/* Which groups have rows, and which of those rows are summed. */
#include "analysis/totals.h"

enum { LONE = 1, SEVERAL = 2, GROUPS_PER_ROW_COPIED = 16, SPANS_WORTH_AN_EMPTY_ROW = 64 };

struct counter {
    const struct selection *selection;
    uint8_t *of_part[MAX_WORKERS]; /* by group: its spans, counted only as far as SEVERAL */
};

static void count_spans(void *context, const struct span_batch *batch, size_t part)
{
    const struct counter *counter = context;
    const struct selection *selection = counter->selection;
    const int64_t *dur = selection->profile->lanes.items[batch->lane].dur + batch->first, *call_ns = NULL;
    int64_t room[SELECTION_BATCH];
    uint8_t *counts = counter->of_part[part];
    /* Lanes, steps and files stay in their order, since two may have one name. */
    bool may_be_lone = selection->by < BY_LANE;
    for (uint32_t k = 0, end = batch->count; k < end; k++) {
        uint32_t group = batch->rows[k];
        if (group == NO_ID || counts[group] == SEVERAL)
            continue;
        call_ns = call_ns ? call_ns : selection_call_lengths(selection, batch, room);
        counts[group] = may_be_lone && !counts[group] && call_ns[k] == dur[k] ? LONE : SEVERAL;
    }
}

/* Then each gets a summed row, which is quicker than finding those that need one. */
static bool has_few_groups(const struct selection *selection)
{
    return selection->row_count < selection_span_bound(selection) / SPANS_WORTH_AN_EMPTY_ROW;
}

static uint8_t *count_by_group(const struct selection *selection)
{
    size_t group_count = selection->row_count;
    if (has_few_groups(selection))
        return memset(NEW_UNCLEARED(uint8_t, group_count), SEVERAL, group_count);
    size_t part_count = selection_part_count(selection, group_count / GROUPS_PER_ROW_COPIED);
    uint8_t *counts = mem_zeroed_now(group_count, 1);
    struct counter counter = { selection, { counts } };
    for (size_t part = 1; part < part_count; part++)
        counter.of_part[part] = mem_zeroed_now(group_count, 1);
    selection_share_out(selection, part_count, count_spans, &counter);
    for (size_t part = 1; part < part_count; part++) {
        const uint8_t *more = counter.of_part[part];
        for (size_t group = 0; group < group_count; group++)
            counts[group] = (uint8_t)(counts[group] + more[group]);
        mem_free(counter.of_part[part]);
    }
    return counts;
}

void totals_make_rows(struct totals *totals)
{
    size_t group_count = totals->selection->row_count, summed_count = 0;
    uint8_t *counts = count_by_group(totals->selection);
    for (size_t group = 0; group < group_count; group++)
        summed_count += counts[group] >= SEVERAL;
    uint32_t *group_of_sum = totals->group_of_sum = NEW_UNCLEARED(uint32_t, summed_count);
    uint32_t *row_of_group = totals->row_of_group = NEW_UNCLEARED(uint32_t, group_count);
    uint32_t next_summed = 0, next_lone = (uint32_t)summed_count;
    for (uint32_t group = 0; group < group_count; group++) {
        if (counts[group] >= SEVERAL)
            group_of_sum[next_summed] = group;
        row_of_group[group] = counts[group] >= SEVERAL ? next_summed++ : counts[group] ? next_lone++ : NO_ID;
    }
    mem_free(counts);
    totals->summed_count = summed_count;
    totals->row_count = next_lone;
    totals->sums = mem_zeroed_apart(summed_count, sizeof *totals->sums);
    totals->lone_spans = NEW_UNCLEARED(struct span_ref, totals->row_count - summed_count);
}

void totals_drop_empty_rows(struct totals *totals)
{
    if (!has_few_groups(totals->selection))
        return;
    uint32_t *row_of_group = totals->row_of_group, kept = 0;
    memset(row_of_group, 0xFF, totals->row_count * sizeof *row_of_group);
    VEC_EACH(share, totals->shares)
        row_of_group[share->row] = 0;
    for (uint32_t group = 0; group < totals->row_count; group++) {
        if (row_of_group[group] == NO_ID)
            continue;
        totals->sums[kept] = totals->sums[group];
        totals->group_of_sum[kept] = group;
        row_of_group[group] = kept++;
    }
    VEC_EACH(share, totals->shares)
        share->row = row_of_group[share->row];
    totals->row_count = totals->summed_count = kept;
}
