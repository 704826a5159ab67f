#include "analysis/totals.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "store/nesting.h"

#include <math.h>
#include <stdatomic.h>

/* Where a label may be in many rows, each row moves its open share on by a hash below this. */
enum { SHARE_SPREAD = 1 << 16 };

/* What is open of a row, on the lane being read. */
struct cover {
    int64_t until_ns;
    uint32_t lane;      /* plus 1 */
    uint32_t launchers; /* its spans on the stack */
};

/* A span with device time, which holds the one being read. */
struct launcher {
    uint32_t span, row;
};

struct part_totals {
    size_t first_row, end_row; /* that it adds up */
    struct row_total *sums;
    struct cover *covers;
    struct span_ref next; /* after the last span read; NO_SPAN at first */
    VEC(struct launcher) stack;
    struct share *open_shares; /* with the row plus 1; one is closed when another needs its place */
    share_list shares;
};

struct pass {
    struct totals *totals;
    atomic_bool *lane_used;
    size_t open_share_count;
    bool has_all_rows; /* each part adds up every group, in the row of its number */
    struct part_totals parts[MAX_WORKERS];
};

static inline void add_call(struct row_total *row, int64_t call_ns, struct span_ref span)
{
    if (__builtin_expect(call_ns > row->max_ns || !row->count, false)) {
        row->max_ns = call_ns;
        row->slowest = span;
    }
    if (__builtin_expect(call_ns < row->min_ns || !row->count, false))
        row->min_ns = call_ns;
    row->count++;
    row->calls_ns += call_ns;
    row->squares += (unsigned __int128)(uint64_t)call_ns * (uint64_t)call_ns;
}

static struct share closed_share(struct share open)
{
    return (struct share){ open.row - 1, open.label, open.self_ns };
}

/* Returns how much longer it is now. */
static inline int64_t extend_cover(struct cover *cover, uint32_t l, int64_t start, int64_t dur)
{
    int64_t uncovered = cover->lane == l + 1 ? MAX(start, cover->until_ns) : start;
    cover->until_ns = MAX(start + dur, uncovered);
    cover->lane = l + 1;
    return cover->until_ns - uncovered;
}

/* NO_ID unless that row is summed. */
static uint32_t summed_row_of(const struct totals *totals, uint32_t l, uint32_t i)
{
    struct span_ref head = { l, lane_call_head(&totals->selection->profile->lanes.items[l], i) };
    uint32_t group = selection_group_of(totals->selection, head);
    return group != NO_ID && totals->row_of_group[group] < totals->summed_count ? totals->row_of_group[group] : NO_ID;
}

static inline void pop_launchers_below(struct part_totals *part, uint32_t parent)
{
    for (; part->stack.count && VEC_LAST(part->stack).span + 1 > parent + 1;
         part->stack.count--) /* NO_ID is above all */
        part->covers[VEC_LAST(part->stack).row].launchers--;
}

/* Returns whether it is the outermost of its row. */
static inline bool push_launcher(struct part_totals *part, const struct lane *lane, uint32_t i, uint32_t row)
{
    pop_launchers_below(part, lane_parent(lane, i));
    VEC_PUSH(part->stack, (struct launcher){ i, row });
    return !part->covers[row].launchers++;
}

/* A batch may start in the middle of a lane, inside spans that another part adds up. */
static void skip_to(const struct totals *totals, struct part_totals *part, struct span_ref first)
{
    const struct lane lane = *profile_lane(totals->selection->profile, first);
    uint32_t in_range = totals->selection->lanes[first.lane].first;
    pop_launchers_below(part, NO_ID);
    for (uint32_t i = part->next.lane == first.lane ? part->next.index : in_range; lane.parent && i < first.index;
         i++) {
        uint32_t row = lane_end(&lane, i) > lane.start[first.index] ? summed_row_of(totals, first.lane, i) : NO_ID;
        if (row != NO_ID)
            extend_cover(&part->covers[row], first.lane, lane.start[i], lane.dur[i]);
    }
    uint32_t *holders = lane.device_ns ? lane_holders(&lane, first.index) : NULL;
    for (const uint32_t *holder = holders; holder && *holder != NO_ID; holder++) {
        uint32_t row =
            *holder >= in_range && lane.device_ns[*holder] ? summed_row_of(totals, first.lane, *holder) : NO_ID;
        if (row != NO_ID)
            push_launcher(part, &lane, *holder, row);
    }
    mem_free(holders);
}

/* A span's device time includes its descendants', so it counts only if no span above it is in the same row. */
static void add_device_time(const struct totals *totals, struct part_totals *part, const struct span_batch *batch)
{
    const struct lane lane = totals->selection->profile->lanes.items[batch->lane];
    uint16_t with_time[SELECTION_BATCH] = { 0 }; /* listed first, since which have some is hard to predict */
    size_t count = 0, end_row = MIN(part->end_row, totals->summed_count);
    for (uint32_t k = 0; k < batch->count; k++) {
        with_time[count] = (uint16_t)k;
        count += lane.device_ns[batch->first + k] != 0;
    }
    for (size_t n = 0; n < count; n++) {
        uint32_t i = batch->first + with_time[n], row = totals_row_of(totals, batch, with_time[n]);
        if (row < part->first_row || row >= end_row)
            pop_launchers_below(part, lane_parent(&lane, i));
        else if (push_launcher(part, &lane, i, row))
            part->sums[row].device_ns += lane.device_ns[i];
    }
}

static __attribute__((noinline)) void reopen_share(struct part_totals *part, struct share *open, uint32_t row,
                                                   uint32_t label)
{
    if (open->row)
        VEC_PUSH(part->shares, closed_share(*open));
    *open = (struct share){ .row = row + 1, .label = label };
}

/* Always inlined, so that each usual case has a loop with no tests for the others. Returns whether any span has a row.
 */
static inline __attribute__((always_inline)) bool add_spans_of(const struct totals *totals, struct part_totals *part,
                                                               const struct span_batch *batch, bool nests,
                                                               bool has_all_rows)
{
    uint32_t l = batch->lane, first = batch->first;
    const struct lane *lane = &totals->selection->profile->lanes.items[l];
    int64_t room[SELECTION_BATCH];
    const int64_t *call_ns = selection_call_lengths(totals->selection, batch, room);
    const int64_t *self = lane_self_column(lane) + first, *start = lane->start + first, *dur = lane->dur + first;
    const uint32_t *labels = lane->label + first,
                   spread_mask = rows_go_by_label(totals->selection->by) ? 0 : SHARE_SPREAD - 1;
    struct row_total *sums = part->sums;
    struct cover *covers = part->covers;
    struct share *open_shares = part->open_shares;
    bool is_used = false;
    for (size_t k = 0, count = batch->count; k < count; k++) {
        if (batch->rows[k] == NO_ID)
            continue;
        is_used = true;
        uint32_t number = has_all_rows ? batch->rows[k] : totals->row_of_group[batch->rows[k]];
        struct span_ref span = { l, first + (uint32_t)k };
        if (!has_all_rows && number - part->first_row >= part->end_row - part->first_row)
            continue;
        if (!has_all_rows && number >= totals->summed_count) {
            totals->lone_spans[number - totals->summed_count] = span;
            continue;
        }
        sums[number].total_ns += nests ? extend_cover(&covers[number], l, start[k], dur[k]) : dur[k];
        sums[number].self_ns += self[k];
        if (call_ns[k] != NOT_A_CALL)
            add_call(&sums[number], call_ns[k], span);
        struct share *open = &open_shares[labels[k] + (number * 0x9E37U & spread_mask)];
        if (open->row != number + 1 || open->label != labels[k])
            reopen_share(part, open, number, labels[k]);
        open->self_ns += self[k];
    }
    return is_used;
}

static void add_batch(void *context, const struct span_batch *batch, size_t part_index)
{
    struct pass *pass = context;
    const struct totals *totals = pass->totals;
    const struct lane *lane = &totals->selection->profile->lanes.items[batch->lane];
    struct part_totals part = pass->parts[part_index];
    if (part.next.lane != batch->lane || part.next.index != batch->first)
        skip_to(totals, &part, (struct span_ref){ batch->lane, batch->first });
    part.next = (struct span_ref){ batch->lane, batch->first + batch->count };
    bool is_used = !pass->has_all_rows ? add_spans_of(totals, &part, batch, lane->parent, false)
                   : lane->parent      ? add_spans_of(totals, &part, batch, true, true)
                                       : add_spans_of(totals, &part, batch, false, true);
    if (lane->device_ns && !totals->selection->omits_device_time)
        add_device_time(totals, &part, batch);
    pass->parts[part_index] = part;
    if (is_used)
        atomic_store_explicit(&pass->lane_used[batch->lane], true, memory_order_relaxed);
}

static void merge_row(struct row_total *row, const struct row_total *more)
{
    if (more->count && (!row->count || more->max_ns > row->max_ns ||
                        (more->max_ns == row->max_ns && span_comes_before(more->slowest, row->slowest)))) {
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
    row->device_ns += more->device_ns;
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

static void merge_part(struct pass *pass, struct part_totals *part)
{
    struct totals *totals = pass->totals;
    mem_free(part->covers);
    VEC_FREE(part->stack);
    if (part == pass->parts || part->open_shares != pass->parts->open_shares) {
        /* The open shares become a list where they lie, since there may be a million. */
        share_list shares = { part->open_shares, 0, pass->open_share_count };
        for (size_t i = 0; i < shares.capacity; i++)
            if (shares.items[i].row)
                shares.items[shares.count++] = closed_share(shares.items[i]);
        move_shares(&totals->shares, &shares);
    }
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
    bool by_label = rows_go_by_label(totals->selection->by);
    pass->open_share_count = totals->selection->profile->labels.count + (by_label ? 0 : SHARE_SPREAD);
    size_t by_spans = selection_part_count(totals->selection, totals->summed_count + pass->open_share_count);
    size_t by_rows = by_spans > 1 ? 1 : parallel_workers(1 + totals->summed_count / ROWS_WORTH_A_THREAD);
    size_t part_count = MAX(by_spans, by_rows);
    pass->has_all_rows = by_rows == 1 && totals->summed_count == totals->selection->row_count;
    for (size_t i = 0; i < part_count; i++) {
        struct part_totals *part = &pass->parts[i];
        size_t share = i % by_rows;
        part->next = NO_SPAN;
        part->first_row = totals->summed_count * share / by_rows;
        part->end_row = share + 1 < by_rows ? totals->summed_count * (share + 1) / by_rows : totals->row_count;
        part->sums = i < by_rows ? totals->sums : mem_zeroed_apart(totals->summed_count, sizeof *part->sums);
        part->covers = mem_zeroed_apart(totals->summed_count, sizeof *part->covers);
        part->open_shares = share && by_label ? pass->parts->open_shares
                                              : mem_zeroed_apart(pass->open_share_count, sizeof(struct share));
    }
    if (by_rows > 1)
        parallel_for(by_rows, add_rows, pass);
    else
        selection_share_out(totals->selection, by_spans, add_batch, pass);
    for (size_t i = 0; i < part_count; i++)
        merge_part(pass, &pass->parts[i]);
}

void totals_compute(struct totals *totals, const struct selection *selection)
{
    const struct profile *profile = selection->profile;
    const struct tracks *tracks = &selection->naming->tracks;
    *totals = (struct totals){ .selection = selection };
    totals_make_rows(totals);
    if (cancel_requested())
        return;
    struct pass pass = { .totals = totals, .lane_used = NEW_ARRAY(atomic_bool, profile->lanes.count) };
    add_spans(&pass);
    VEC_TRIM(totals->shares);
    totals_drop_empty_rows(totals);
    uint8_t *track_used = NEW_ARRAY(uint8_t, tracks->count);
    for (uint32_t l = 0; l < profile->lanes.count; l++) {
        totals->track_count += pass.lane_used[l] && !track_used[tracks->of_lane[l]];
        track_used[tracks->of_lane[l]] |= pass.lane_used[l];
    }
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
