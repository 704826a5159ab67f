#include "analysis/totals.h"

#include "base/minmax.h"
#include "base/parallel.h"

#include <math.h>

enum { SPANS_WORTH_A_THREAD = 100000 };

struct pass {
    const struct selection *selection;
    uint8_t *lane_used;
    struct worker_totals {
        struct totals totals;
        struct share *open_shares; /* by label, with the row plus 1: the row that its last span was in */
    } workers[MAX_WORKERS];
};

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

static void close_share(struct worker_totals *worker, struct share *open, uint32_t label)
{
    if (open->row)
        VEC_PUSH(worker->totals.shares, (struct share){ open->row - 1, label, open->self_ns });
}

static void add_lane(void *context, size_t index, size_t worker_index)
{
    struct pass *pass = context;
    struct worker_totals *worker = &pass->workers[worker_index];
    const struct selection *selection = pass->selection;
    uint32_t l = (uint32_t)index;
    const struct lane lane = selection->profile->lanes.items[l];
    const int64_t *self = lane_self_column(&lane);
    struct span_batch batch;
    EACH_BATCH(batch, selection, l) {
        if (!worker->open_shares) {
            worker->totals.rows = NEW_ARRAY(struct row_total, selection->row_names.count);
            worker->open_shares = NEW_ARRAY(struct share, selection->profile->labels.count);
        }
        struct row_total *rows = worker->totals.rows;
        for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
            if (batch.rows[k] == NO_ID)
                continue;
            struct row_total *row = &rows[batch.rows[k]];
            if (row->lane != l + 1) {
                row->lane = l + 1;
                row->covered_until_ns = INT64_MIN;
                pass->lane_used[l] = true;
            }
            int64_t start = lane.start[i], end = start + lane.dur[i];
            int64_t uncovered = lane.nests ? MAX(start, row->covered_until_ns) : start;
            row->covered_until_ns = MAX(end, uncovered);
            row->total_ns += row->covered_until_ns - uncovered;
            row->self_ns += self[i];
            if (batch.call_ns[k] != NOT_A_CALL)
                add_call(row, batch.call_ns[k], (struct span_ref){ l, i });
            struct share *open = &worker->open_shares[lane.label[i]];
            if (open->row != batch.rows[k] + 1) {
                close_share(worker, open, lane.label[i]);
                *open = (struct share){ .row = batch.rows[k] + 1 };
            }
            open->self_ns += self[i];
        }
    }
}

/* A span's device time includes its descendants', so it counts only if no span above it is in the same row. */
static void add_device_time(struct totals *totals, const struct selection *selection, uint32_t l, uint32_t *open_in_row)
{
    const struct lane *lane = &selection->profile->lanes.items[l];
    struct open_span {
        uint32_t span, row;
    };
    VEC(struct open_span) stack = { 0 };
    struct span_batch batch;
    EACH_BATCH(batch, selection, l) {
        for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
            if (!lane->device_ns[i])
                continue;
            uint32_t parent = lane_parent(lane, i), row = batch.rows[k];
            for (; stack.count && (parent == NO_ID || VEC_LAST(stack).span > parent); stack.count--)
                open_in_row[VEC_LAST(stack).row]--;
            if (row == NO_ID)
                continue;
            totals->rows[row].device_ns += open_in_row[row]++ ? 0 : lane->device_ns[i];
            VEC_PUSH(stack, (struct open_span){ i, row });
        }
    }
    VEC_EACH(open, stack)
        open_in_row[open->row]--;
    VEC_FREE(stack);
}

static void merge_row(struct row_total *row, const struct row_total *more)
{
    bool is_slower =
        more->max_ns > row->max_ns || (more->max_ns == row->max_ns && more->slowest.lane < row->slowest.lane);
    if (more->count && (!row->count || is_slower)) {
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
    row->lane = MAX(row->lane, more->lane);
}

static void merge_worker(struct totals *totals, struct worker_totals *worker, const struct selection *selection)
{
    if (!worker->open_shares)
        return;
    for (uint32_t label = 0; label < selection->profile->labels.count; label++)
        close_share(worker, &worker->open_shares[label], label);
    mem_free(worker->open_shares);
    if (!totals->rows) {
        *totals = worker->totals;
        return;
    }
    for (size_t row = 0; row < selection->row_names.count; row++)
        merge_row(&totals->rows[row], &worker->totals.rows[row]);
    VEC_EACH(share, worker->totals.shares)
        VEC_PUSH(totals->shares, *share);
    totals_free(&worker->totals);
}

void totals_compute(struct totals *totals, const struct selection *selection)
{
    const struct profile *profile = selection->profile;
    struct pass pass = { .selection = selection, .lane_used = NEW_ARRAY(uint8_t, profile->lanes.count) };
    /* Each worker has a copy of the rows, which pays only while there are far more spans than rows. */
    size_t per_worker = SPANS_WORTH_A_THREAD + 8 * (selection->row_names.count + profile->labels.count);
    parallel_run(1 + selection_span_bound(selection) / per_worker, profile->lanes.count, add_lane, &pass);
    *totals = (struct totals){ 0 };
    for (size_t i = 0; i < MAX_WORKERS; i++)
        merge_worker(totals, &pass.workers[i], selection);
    if (!totals->rows)
        totals->rows = NEW_ARRAY(struct row_total, selection->row_names.count);

    uint8_t *track_used = NEW_ARRAY(uint8_t, selection->tracks.count);
    uint32_t *open_in_row = NEW_ARRAY(uint32_t, selection->row_names.count);
    for (uint32_t l = 0; l < profile->lanes.count; l++) {
        if (!pass.lane_used[l])
            continue;
        totals->track_count += !track_used[selection->tracks.of_lane[l]];
        track_used[selection->tracks.of_lane[l]] = true;
        if (profile->lanes.items[l].device_ns)
            add_device_time(totals, selection, l, open_in_row);
    }
    mem_free(open_in_row);
    mem_free(track_used);
    mem_free(pass.lane_used);
}

void totals_free(struct totals *totals)
{
    mem_free(totals->rows);
    totals->rows = NULL;
    VEC_FREE(totals->shares);
}

double totals_deviation(const struct row_total *row)
{
    if (row->count < 2)
        return 0;
    unsigned __int128 square_of_sum = (unsigned __int128)(uint64_t)row->calls_ns * (uint64_t)row->calls_ns;
    uint64_t count = (uint64_t)row->count;
    unsigned __int128 whole_part = row->squares - square_of_sum / count;
    double spread = (double)whole_part - (double)(square_of_sum % count) / (double)count;
    return sqrt(fmax(spread, 0) / (double)(count - 1));
}
