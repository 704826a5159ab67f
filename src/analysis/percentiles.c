/* A copy of every call's length would be the largest thing that an op table needs. So one pass counts the calls of each
 * row into buckets, and a second copies only those in the buckets where a percentile falls. */
#include "analysis/percentiles.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"

enum { WANTED = 3, CALLS_PER_BUCKET = 4, ROWS_PER_TASK = 8, FEW_TO_COPY = 20000 };

/* There are 32 buckets to each doubling of the distance from the shortest call, so the first 64 hold one length each.
 */
enum { BUCKET_BITS = 5, EXACT_BUCKETS = 2 << BUCKET_BITS };

#define NOWHERE SIZE_MAX

struct row_buckets {
    size_t first;
    int64_t min_ns; /* ABSENT in a row of few calls, which has one bucket */
};

struct finder {
    const struct totals *totals;
    struct row_buckets *rows;  /* and one more, to end the last */
    size_t first_row, end_row; /* that the pass is about */
    size_t part_count;
    size_t *cells[MAX_WORKERS]; /* by part and bucket: first its count, then where its next call goes, or NOWHERE */
    int64_t *lengths;
    VEC(size_t) first_lengths;   /* by row from the first, and one more */
    struct percentiles *results; /* until one is known: the complement of its place in `lengths`, were those sorted */
};

static inline size_t bucket_of(const struct row_buckets *row, int64_t call_ns)
{
    uint64_t distance = row->min_ns == ABSENT ? 0 : (uint64_t)(call_ns - row->min_ns);
    int dropped_bits = 63 - BUCKET_BITS - __builtin_clzll(distance | 1 << BUCKET_BITS);
    return row->first + ((size_t)dropped_bits << BUCKET_BITS) + (distance >> dropped_bits);
}

/* Counts the calls of a batch or, once there are LENGTHS to fill, copies them. */
static inline __attribute__((always_inline)) void
take_calls(const struct finder *finder, const struct span_batch *batch, size_t *cells, int64_t *lengths)
{
    const struct totals totals = *finder->totals;
    const struct row_buckets *rows = finder->rows;
    int64_t room[SELECTION_BATCH];
    const int64_t *call_ns = selection_call_lengths(totals.selection, batch, room);
    size_t first_row = finder->first_row, row_count = finder->end_row - first_row;
    for (uint32_t k = 0, count = batch->count; k < count; k++) {
        uint32_t row = totals_row_of(&totals, batch, k);
        if (row - first_row >= row_count || call_ns[k] == NOT_A_CALL)
            continue;
        size_t *cell = &cells[bucket_of(&rows[row], call_ns[k])];
        if (!lengths)
            ++*cell;
        else if (*cell != NOWHERE)
            lengths[(*cell)++] = call_ns[k];
    }
}

static void count_calls(void *context, const struct span_batch *batch, size_t part)
{
    const struct finder *finder = context;
    take_calls(finder, batch, finder->cells[part], NULL);
}

static void copy_calls(void *context, const struct span_batch *batch, size_t part)
{
    const struct finder *finder = context;
    take_calls(finder, batch, finder->cells[part], finder->lengths);
}

static void make_buckets(struct finder *finder)
{
    size_t row_count = finder->totals->summed_count;
    struct row_buckets *rows = finder->rows = NEW_ARRAY(struct row_buckets, row_count + 1);
    for (size_t row = 0; row < row_count; row++) {
        const struct row_total *sum = &finder->totals->sums[row];
        size_t count = bucket_of(&(struct row_buckets){ 0, sum->min_ns }, sum->max_ns) + 1;
        bool pays = (size_t)sum->count >= count * finder->part_count * CALLS_PER_BUCKET;
        rows[row].min_ns = pays ? sum->min_ns : ABSENT;
        rows[row + 1].first = rows[row].first + (pays ? count : 1);
    }
    for (size_t part = 0; part < finder->part_count; part++)
        finder->cells[part] = mem_zeroed_apart(rows[row_count].first, sizeof(size_t));
}

/* Makes room for the calls that must be copied. */
static void plan_search(struct finder *finder, size_t row)
{
    static const unsigned per_mille[WANTED] = { 500, 950, 990 };
    const struct row_buckets *buckets = &finder->rows[row];
    size_t end = VEC_LAST(finder->first_lengths);
    size_t calls = (size_t)finder->totals->sums[row].count, shorter = 0, next = 0;
    for (size_t bucket = buckets->first; bucket < buckets[1].first; bucket++) {
        size_t inside = 0, distance = bucket - buckets->first;
        for (size_t part = 0; part < finder->part_count; part++)
            inside += finder->cells[part][bucket];
        bool is_exact = buckets->min_ns != ABSENT && distance < EXACT_BUCKETS, is_copied = false;
        for (; next < WANTED && nearest_rank(calls, per_mille[next]) < shorter + inside; next++) {
            size_t place = end + nearest_rank(calls, per_mille[next]) - shorter;
            finder->results[row].ns[next] = is_exact ? buckets->min_ns + (int64_t)distance : ~(int64_t)place;
            is_copied = !is_exact;
        }
        for (size_t part = 0; part < finder->part_count; part++) {
            size_t count = finder->cells[part][bucket];
            finder->cells[part][bucket] = is_copied ? end : NOWHERE;
            end += is_copied ? count : 0;
        }
        shorter += inside;
    }
    VEC_PUSH(finder->first_lengths, end);
}

/* Each selection leaves the larger values after its own, where the next one looks. */
static void select_percentiles(void *context, size_t task, size_t worker)
{
    const struct finder *finder = context;
    size_t end_row = MIN((task + 1) * ROWS_PER_TASK, finder->end_row - finder->first_row);
    (void)worker;
    for (size_t row = task * ROWS_PER_TASK; row < end_row && !cancel_requested(); row++) {
        size_t settled = finder->first_lengths.items[row], end = finder->first_lengths.items[row + 1];
        int64_t *results = finder->results[finder->first_row + row].ns;
        for (int64_t *result = results; result < results + WANTED; result++) {
            if (*result >= 0)
                continue;
            size_t place = (size_t) ~*result;
            *result = select_rank(finder->lengths + settled, end - settled, place - settled);
            settled = place;
        }
    }
}

/* Takes rows until a quarter of all calls are to be copied, which happens only where most rows have few. */
static void settle_next_rows(struct finder *finder)
{
    const struct selection *selection = finder->totals->selection;
    size_t most_copied = MAX(selection_span_bound(selection) / 4, FEW_TO_COPY);
    finder->first_row = finder->end_row;
    finder->first_lengths.count = 0;
    VEC_PUSH(finder->first_lengths, 0);
    while (finder->end_row < finder->totals->summed_count && VEC_LAST(finder->first_lengths) < most_copied)
        plan_search(finder, finder->end_row++);
    size_t copied = VEC_LAST(finder->first_lengths), row_count = finder->end_row - finder->first_row;
    if (!copied)
        return;
    finder->lengths = NEW_UNCLEARED(int64_t, copied);
    selection_visit(selection, finder->part_count, copy_calls, finder);
    parallel_run(1 + copied / SPANS_WORTH_A_THREAD, (row_count + ROWS_PER_TASK - 1) / ROWS_PER_TASK, select_percentiles,
                 finder);
    mem_free(finder->lengths);
}

struct percentiles *percentiles_find(const struct totals *totals)
{
    size_t row_count = totals->summed_count;
    struct finder finder = { .totals = totals,
                             .end_row = row_count,
                             .part_count = selection_part_count(totals->selection, row_count),
                             .results = NEW_ARRAY(struct percentiles, row_count) };
    make_buckets(&finder);
    if (row_count)
        selection_visit(totals->selection, finder.part_count, count_calls, &finder);
    for (finder.end_row = 0; finder.end_row < row_count;)
        settle_next_rows(&finder);
    for (size_t part = 0; part < finder.part_count; part++)
        mem_free(finder.cells[part]);
    VEC_FREE(finder.first_lengths);
    mem_free(finder.rows);
    return finder.results;
}
