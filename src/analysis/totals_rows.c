/* Which groups have rows, and which of those rows are summed. */
#include "analysis/totals.h"

enum { LONE = 1, SEVERAL = 2, GROUPS_PER_ROW_COPIED = 16 };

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

static uint8_t *count_by_group(const struct selection *selection)
{
    size_t group_count = selection->row_count;
    size_t part_count = selection_part_count(selection, group_count / GROUPS_PER_ROW_COPIED);
    uint8_t *counts = mem_zeroed_now(group_count, 1);
    struct counter counter = { selection, { counts } };
    for (size_t part = 1; part < part_count; part++)
        counter.of_part[part] = mem_zeroed_now(group_count, 1);
    selection_visit(selection, part_count, count_spans, &counter);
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
