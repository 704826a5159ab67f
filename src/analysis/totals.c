#include "analysis/totals.h"

#include "base/minmax.h"
#include "base/progress.h"

#include <math.h>
#include <stdatomic.h>

enum { LONE = 1, SEVERAL = 2 };

/* How far a row's spans cover the lane being read. */
struct cover {
    int64_t until_ns;
    uint32_t lane; /* plus 1 */
};

struct pass {
    struct totals *totals;
    atomic_uchar *spans_in_group; /* counted only as far as SEVERAL */
    atomic_bool *lane_used;
    struct part_totals {
        size_t first_row, end_row; /* that it adds up */
        struct row_total *sums;
        struct cover *covers;
        struct share *open_shares; /* by label, with the row plus 1: the row that its last span was in */
        share_list shares;
    } parts[MAX_WORKERS];
};

static void count_spans(void *context, const struct span_batch *batch, size_t part)
{
    const struct pass *pass = context;
    const struct selection *selection = pass->totals->selection;
    const int64_t *dur = selection->profile->lanes.items[batch->lane].dur + batch->first;
    atomic_uchar *counts = pass->spans_in_group;
    (void)part;
    for (uint32_t k = 0; k < batch->count; k++) {
        uint32_t group = batch->rows[k];
        unsigned count = group == NO_ID ? SEVERAL : atomic_load_explicit(&counts[group], memory_order_relaxed);
        if (count >= SEVERAL)
            continue;
        /* Lanes, steps and files stay in their order, since two may have one name. */
        if (!count && batch->call_ns[k] == dur[k] && selection->by < BY_LANE)
            atomic_fetch_add_explicit(&counts[group], LONE, memory_order_relaxed);
        else
            atomic_store_explicit(&counts[group], SEVERAL, memory_order_relaxed);
    }
}

static void number_rows(struct pass *pass)
{
    struct totals *totals = pass->totals;
    size_t group_count = totals->selection->row_count;
    pass->spans_in_group = NEW_ARRAY(atomic_uchar, group_count);
    selection_visit(totals->selection, selection_part_count(totals->selection, 0), count_spans, pass);
    size_t summed_count = 0;
    for (size_t group = 0; group < group_count; group++)
        summed_count += atomic_load_explicit(&pass->spans_in_group[group], memory_order_relaxed) >= SEVERAL;
    totals->summed_count = summed_count;
    totals->sums = NEW_ARRAY(struct row_total, totals->summed_count);
    totals->group_of_sum = NEW_UNCLEARED(uint32_t, totals->summed_count);
    totals->row_of_group = NEW_UNCLEARED(uint32_t, group_count);
    uint32_t next_summed = 0, next_lone = (uint32_t)totals->summed_count;
    for (uint32_t group = 0; group < group_count; group++) {
        unsigned count = atomic_load_explicit(&pass->spans_in_group[group], memory_order_relaxed);
        if (count >= SEVERAL)
            totals->group_of_sum[next_summed] = group;
        totals->row_of_group[group] = count >= SEVERAL ? next_summed++ : count ? next_lone++ : NO_ID;
    }
    totals->row_count = next_lone;
    totals->lone_spans = NEW_UNCLEARED(struct span_ref, totals->row_count - totals->summed_count);
    mem_free(pass->spans_in_group);
}

static inline void add_call(struct row_total *row, int64_t call_ns, struct span_ref span)
{
    if (call_ns > row->max_ns || !row->count) {
        row->max_ns = call_ns;
        row->slowest = span;
    }
    row->min_ns = row->count++ ? MIN(row->min_ns, call_ns) : call_ns;
    row->calls_ns += call_ns;
    row->squares += (unsigned __int128)(uint64_t)call_ns * (uint64_t)call_ns;
}

static struct share closed_share(struct share open, uint32_t label)
{
    return (struct share){ open.row - 1, label, open.self_ns };
}

/* Returns how much longer it is now. */
static inline int64_t extend_cover(struct cover *cover, uint32_t l, int64_t start, int64_t dur)
{
    int64_t uncovered = cover->lane == l + 1 ? MAX(start, cover->until_ns) : start;
    *cover = (struct cover){ MAX(start + dur, uncovered), l + 1 };
    return cover->until_ns - uncovered;
}

/* A part may start in the middle of a lane, inside spans that an earlier part adds up. */
static void cover_open_spans(const struct totals *totals, struct span_ref first, struct cover *covers)
{
    const struct selection *selection = totals->selection;
    const struct lane lane = *profile_lane(selection->profile, first);
    for (uint32_t i = selection->lanes[first.lane].first; lane.parent && i < first.index; i++) {
        if (lane_end(&lane, i) <= lane.start[first.index])
            continue;
        uint32_t group = selection_group_of(selection, (struct span_ref){ first.lane, lane_call_head(&lane, i) });
        uint32_t row = group == NO_ID ? NO_ID : totals->row_of_group[group];
        if (row < totals->summed_count)
            covers[row] = (struct cover){ MAX(covers[row].until_ns, lane_end(&lane, i)), first.lane + 1 };
    }
}

static void add_batch(void *context, const struct span_batch *batch, size_t part_index)
{
    struct pass *pass = context;
    struct part_totals part = pass->parts[part_index];
    const struct totals totals = *pass->totals;
    uint32_t l = batch->lane;
    const struct lane lane = totals.selection->profile->lanes.items[l];
    const int64_t *self = lane_self_column(&lane), *call_ns = batch->call_ns;
    if (!part.open_shares) {
        part.sums = part.sums ? part.sums : NEW_ARRAY(struct row_total, totals.summed_count);
        part.covers = NEW_ARRAY(struct cover, totals.summed_count);
        part.open_shares = NEW_ARRAY(struct share, totals.selection->profile->labels.count);
        cover_open_spans(&totals, (struct span_ref){ l, batch->first }, part.covers);
    }
    bool is_used = false;
    for (uint32_t k = 0, i = batch->first, count = batch->count; k < count; k++, i++) {
        if (batch->rows[k] == NO_ID)
            continue;
        is_used = true;
        uint32_t number = totals.row_of_group[batch->rows[k]];
        if (number - part.first_row >= part.end_row - part.first_row)
            continue;
        if (number >= totals.summed_count) {
            totals.lone_spans[number - totals.summed_count] = (struct span_ref){ l, i };
            continue;
        }
        struct row_total *row = &part.sums[number];
        row->total_ns += lane.parent ? extend_cover(&part.covers[number], l, lane.start[i], lane.dur[i]) : lane.dur[i];
        row->self_ns += self[i];
        if (call_ns[k] != NOT_A_CALL)
            add_call(row, call_ns[k], (struct span_ref){ l, i });
        struct share *open = &part.open_shares[lane.label[i]];
        if (open->row != number + 1) {
            if (open->row)
                VEC_PUSH(part.shares, closed_share(*open, lane.label[i]));
            *open = (struct share){ .row = number + 1 };
        }
        open->self_ns += self[i];
    }
    pass->parts[part_index] = part;
    if (is_used)
        atomic_store_explicit(&pass->lane_used[l], true, memory_order_relaxed);
}

/* A span's device time includes its descendants', so it counts only if no span above it is in the same row. */
static void add_device_time(struct totals *totals, uint32_t l, uint32_t *open_in_row)
{
    const struct lane *lane = &totals->selection->profile->lanes.items[l];
    struct open_span {
        uint32_t span, row;
    };
    VEC(struct open_span) stack = { 0 };
    struct span_batch batch;
    EACH_BATCH(batch, totals->selection, l) {
        for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
            if (!lane->device_ns[i])
                continue;
            uint32_t parent = lane_parent(lane, i), row = totals_row_of(totals, &batch, k);
            for (; stack.count && (parent == NO_ID || VEC_LAST(stack).span > parent); stack.count--)
                open_in_row[VEC_LAST(stack).row]--;
            if (row >= totals->summed_count)
                continue;
            totals->sums[row].device_ns += open_in_row[row]++ ? 0 : lane->device_ns[i];
            VEC_PUSH(stack, (struct open_span){ i, row });
        }
    }
    VEC_EACH(open, stack)
        open_in_row[open->row]--;
    VEC_FREE(stack);
}

static void merge_row(struct row_total *row, const struct row_total *more)
{
    if (more->count && (!row->count || more->max_ns > row->max_ns)) {
        row->max_ns = more->max_ns;
        row->slowest = more->slowest;
    }
    if (more->count)
        row->min_ns = row->count ? MIN(row->min_ns, more->min_ns) : more->min_ns;
    row->count += more->count;
    row->calls_ns += more->calls_ns;
    row->squares += more->squares;
    row->self_ns += more->self_ns;
    row->total_ns += more->total_ns;
}

static void move_shares(share_list *to, share_list *from)
{
    if (from->count > to->count) {
        share_list shorter = *to;
        *to = *from;
        *from = shorter;
    }
    if (from->count)
        memcpy(VEC_RESERVE(*to, to->count + from->count) + to->count, from->items, from->count * sizeof *from->items);
    to->count += from->count;
    VEC_FREE(*from);
}

static void merge_part(struct totals *totals, struct part_totals *part)
{
    if (!part->open_shares)
        return;
    mem_free(part->covers);
    /* The open shares become a list where they lie, since there may be a million. */
    share_list shares = { part->open_shares, 0, totals->selection->profile->labels.count };
    for (uint32_t label = 0; label < shares.capacity; label++) {
        struct share open = shares.items[label];
        if (open.row)
            shares.items[shares.count++] = closed_share(open, label);
    }
    move_shares(&totals->shares, &shares);
    move_shares(&totals->shares, &part->shares);

    if (part->sums == totals->sums)
        return;
    for (size_t row = 0; row < totals->summed_count; row++)
        merge_row(&totals->sums[row], &part->sums[row]);
    mem_free(part->sums);
}

static void add_rows(void *context, size_t part, size_t worker)
{
    struct pass *pass = context;
    struct span_batch batch;
    (void)worker;
    for (uint32_t l = 0; l < pass->totals->selection->profile->lanes.count; l++)
        EACH_BATCH(batch, pass->totals->selection, l)
            add_batch(pass, &batch, part);
}

/* Threads share out the spans, each with a copy of the rows. If the rows are too many to copy, they share out those. */
static void add_spans(struct pass *pass)
{
    enum { ROWS_WORTH_A_THREAD = 250000 };
    const struct totals *totals = pass->totals;
    size_t by_spans =
        selection_part_count(totals->selection, totals->summed_count + totals->selection->profile->labels.count);
    size_t by_rows = by_spans > 1 ? 1 : parallel_workers(1 + totals->summed_count / ROWS_WORTH_A_THREAD);
    for (size_t i = 0; i < MAX(by_spans, by_rows); i++) {
        size_t share = i % by_rows;
        pass->parts[i].first_row = totals->summed_count * share / by_rows;
        pass->parts[i].end_row = share + 1 < by_rows ? totals->summed_count * (share + 1) / by_rows : totals->row_count;
        pass->parts[i].sums = i < by_rows ? totals->sums : NULL;
    }
    if (by_rows > 1)
        parallel_for(by_rows, add_rows, pass);
    else
        selection_visit(totals->selection, by_spans, add_batch, pass);
}

void totals_compute(struct totals *totals, const struct selection *selection)
{
    const struct profile *profile = selection->profile;
    *totals = (struct totals){ .selection = selection };
    struct pass pass = { .totals = totals };
    number_rows(&pass);
    if (cancel_requested())
        return;
    pass.lane_used = NEW_ARRAY(atomic_bool, profile->lanes.count);
    add_spans(&pass);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        merge_part(totals, &pass.parts[i]);
    VEC_TRIM(totals->shares);

    uint8_t *track_used = NEW_ARRAY(uint8_t, selection->naming->tracks.count);
    uint32_t *open_in_row = NEW_ARRAY(uint32_t, totals->summed_count);
    for (uint32_t l = 0; l < profile->lanes.count; l++) {
        if (!pass.lane_used[l])
            continue;
        totals->track_count += !track_used[selection->naming->tracks.of_lane[l]];
        track_used[selection->naming->tracks.of_lane[l]] = true;
        if (profile->lanes.items[l].device_ns)
            add_device_time(totals, l, open_in_row);
    }
    mem_free(open_in_row);
    mem_free(track_used);
    mem_free(pass.lane_used);
}

void totals_free(struct totals *totals)
{
    mem_free(totals->row_of_group);
    mem_free(totals->group_of_sum);
    mem_free(totals->sums);
    mem_free(totals->lone_spans);
    VEC_FREE(totals->shares);
}

double totals_deviation(int64_t count, int64_t sum, unsigned __int128 squares)
{
    if (count < 2)
        return 0;
    unsigned __int128 square_of_sum = (unsigned __int128)(uint64_t)sum * (uint64_t)sum;
    unsigned __int128 whole_part = squares - square_of_sum / (uint64_t)count;
    double spread = (double)whole_part - (double)(square_of_sum % (uint64_t)count) / (double)count;
    return sqrt(fmax(spread, 0) / (double)(count - 1));
}
