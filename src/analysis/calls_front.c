/* A span's key is lower the nearer it is to the end that is wanted. The pass notes only the lowest key of each short
 * stretch, and the first N spans must then lie in the N stretches that come first. */
#include "analysis/calls_front.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"

/* Spans, or stretches by their first span, in the order of the whole table's rows. */
struct keyed {
    VEC(int64_t) keys;
    VEC(struct span_ref) spans;
};

/* Sums wrap round, so that an absent cell comes last both ways with no test. */
struct keying {
    uint64_t flip, offset;
};

struct search {
    const struct calls *calls;
    struct call_front front;
    const struct call_index *index;
    const uint32_t *text_ranks;
    struct keying keying;
    bool rows_are_keys;
    struct findings {
        struct keyed stretches;
        size_t span_count;
    } of_part[MAX_WORKERS];
};

static void keyed_add(struct keyed *list, int64_t key, struct span_ref span)
{
    VEC_PUSH(list->keys, key);
    VEC_PUSH(list->spans, span);
}

static void keyed_free(struct keyed *list)
{
    VEC_FREE(list->keys);
    VEC_FREE(list->spans);
}

/* Of equal keys, those nearer the wanted end stay. Returns the highest key that may be wanted. */
static int64_t keep_lowest(struct keyed *list, struct call_front front)
{
    size_t count = list->keys.count, ties = front.wanted, skipped_ties = 0, kept = 0;
    if (count <= front.wanted)
        return INT64_MAX;
    int64_t *keys = list->keys.items, *copy = memcpy(NEW_UNCLEARED(int64_t, count), keys, count * sizeof *keys);
    int64_t highest = select_rank(copy, count, front.wanted - 1);
    for (size_t i = 0; i < front.wanted; i++)
        ties -= copy[i] < highest;
    for (size_t i = front.wanted; front.is_from_end && i < count; i++)
        skipped_ties += copy[i] == highest;
    mem_free(copy);
    for (size_t i = 0, tie = 0; i < count; i++) {
        if (keys[i] > highest || (keys[i] == highest && tie++ - skipped_ties >= ties))
            continue;
        keys[kept] = keys[i];
        list->spans.items[kept++] = list->spans.items[i];
    }
    list->keys.count = list->spans.count = kept;
    return highest;
}

static struct keying keying_of(struct call_front front)
{
    uint64_t flip = column_sorts_upwards(&call_columns.list[front.column]) == front.reverse ? UINT64_MAX : 0;
    return front.is_from_end ? (struct keying){ ~flip, -~flip } : (struct keying){ flip, ~flip };
}

static inline int64_t key_of(int64_t cell, struct keying keying)
{
    return (int64_t)(((uint64_t)cell ^ keying.flip) + keying.offset);
}

/* With no branch on whether a span has a row, which a filter makes hard to predict. */
static inline int64_t key_at(const int64_t *cells, const uint32_t *rows, size_t k, struct keying keying)
{
    int64_t key = key_of(cells[k], keying);
    return rows[k] == NO_ID ? INT64_MAX : key;
}

/* In pairs, so that only every second comparison waits for the one before. */
static inline int64_t lowest_key(const int64_t *cells, const uint32_t *rows, size_t count, struct keying keying)
{
    int64_t lowest = key_at(cells, rows, count - 1, keying);
#pragma GCC unroll 4
    for (size_t k = 1; k < count; k += 2) {
        __builtin_prefetch(cells + k + (size_t)2 * STRETCH_SPANS);
        int64_t a = key_at(cells, rows, k - 1, keying), b = key_at(cells, rows, k, keying), lower = MIN(a, b);
        lowest = MIN(lowest, lower);
    }
    return lowest;
}

/* The selection looks up a row for each span's label anyway, so that may as well be its key. */
static bool make_rows_keys(const struct search *search)
{
    const struct selection *selection = search->calls->selection;
    for (size_t label = 0; label < selection->profile->labels.count; label++) {
        int64_t text = call_label_text(selection->naming, search->front.column, label);
        if (text == ABSENT)
            return false;
        uint32_t rank = search->text_ranks[text], last = INT32_MAX - 1;
        uint32_t key = !rank ? last : search->front.reverse ? last - rank : rank;
        if (selection->label_rows[label] != NO_ID)
            selection->label_rows[label] = search->front.is_from_end ? last - key : key;
    }
    return true;
}

struct rows_summary {
    uint32_t kept, lowest;
};

static inline struct rows_summary sum_up_rows(const uint32_t *rows, size_t count)
{
    int32_t left_out = 0, lowest = INT32_MAX;
    for (size_t k = 0; k < count; k++) {
        int32_t row = (int32_t)(rows[k] & INT32_MAX); /* signed, as SSE2 compares */
        left_out += rows[k] == NO_ID;
        lowest = MIN(lowest, row);
    }
    return (struct rows_summary){ (uint32_t)count - (uint32_t)left_out, (uint32_t)lowest };
}

/* False if the span that comes first of its whole stretch is not among these, or has no row. */
static bool find_key_in_index(const struct search *search, struct span_ref first, const uint32_t *rows, uint32_t count,
                              int64_t *lowest)
{
    const struct extremes *of_column = search->index->extremes[search->front.column];
    if (!of_column)
        return false;
    const struct extremes *extremes =
        &of_column[search->index->first_stretches[first.lane] + first.index / STRETCH_SPANS];
    size_t best = 0;
    for (size_t i = 1; i < EXTREME_COUNT; i++)
        best = key_of(extremes->cells[i], search->keying) < key_of(extremes->cells[best], search->keying) ? i : best;
    uint32_t k = extremes->places[best] - first.index % STRETCH_SPANS;
    if (k >= count || rows[k] == NO_ID)
        return false;
    int64_t cell = extremes->cells[best];
    if (call_columns.list[search->front.column].unit == UNIT_TEXT) /* other rules give other ranks, in the same order */
        cell = *call_cells(search->calls, search->front.column, search->text_ranks,
                           (struct span_ref){ first.lane, first.index + k }, 1, &cell);
    *lowest = key_of(cell, search->keying);
    return true;
}

static int64_t lowest_key_of_cells(const struct search *search, struct span_ref first, const uint32_t *rows,
                                   uint32_t count)
{
    int64_t room[STRETCH_SPANS], lowest;
    if (find_key_in_index(search, first, rows, count, &lowest))
        return lowest;
    bool are_alike = call_cells_are_alike(profile_lane(search->calls->selection->profile, first), search->front.column);
    const int64_t *cells =
        call_cells(search->calls, search->front.column, search->text_ranks, first, are_alike ? 1 : count, room);
    return are_alike ? key_of(*cells, search->keying) : lowest_key(cells, rows, count, search->keying);
}

static void note_stretches(void *context, const struct span_batch *batch, size_t part)
{
    struct search *search = context;
    struct findings found = search->of_part[part];
    for (uint32_t k = 0, count; k < batch->count; k += count) {
        struct span_ref first = { batch->lane, batch->first + k };
        const uint32_t *rows = batch->rows + k;
        count = MIN(batch->count - k, STRETCH_SPANS - first.index % STRETCH_SPANS);
        /* A known length lets the compiler use vectors. */
        struct rows_summary sum = count == STRETCH_SPANS ? sum_up_rows(rows, STRETCH_SPANS) : sum_up_rows(rows, count);
        if (!sum.kept)
            continue;
        keyed_add(&found.stretches,
                  search->rows_are_keys ? sum.lowest : lowest_key_of_cells(search, first, rows, count), first);
        found.span_count += sum.kept;
    }
    search->of_part[part] = found;
}

/* Returns how many spans are in scope. */
static size_t find_stretches(struct search *search, struct keyed *stretches, uint8_t *lanes_used)
{
    size_t part_count = MAX_WORKERS, span_count = 0; /* many, so that a thread that starts late holds up little */
    selection_visit(search->calls->selection, part_count, note_stretches, search);
    for (struct findings *found = search->of_part; found < search->of_part + part_count; found++) {
        VEC_EACH(first, found->stretches.spans)
            lanes_used[first->lane] = true;
        for (size_t i = 0; i < found->stretches.keys.count; i++)
            keyed_add(stretches, found->stretches.keys.items[i], found->stretches.spans.items[i]);
        keyed_free(&found->stretches);
        span_count += found->span_count;
    }
    return span_count;
}

/* Where two parts met, a stretch is listed as two, and its spans must not be taken twice. */
static struct keyed find_spans(const struct search *search, struct keyed *stretches)
{
    int64_t highest = keep_lowest(stretches, search->front), room[STRETCH_SPANS];
    struct keyed spans = { 0 };
    struct span_batch batch;
    VEC_EACH(first, stretches->spans) {
        bool is_followed = first < &VEC_LAST(stretches->spans) && first[1].lane == first->lane;
        uint32_t count = STRETCH_SPANS - first->index % STRETCH_SPANS;
        count = is_followed ? MIN(first[1].index - first->index, count) : count;
        if (!selection_read(search->calls->selection, *first, count, &batch))
            break;
        const int64_t *cells = search->rows_are_keys ? NULL
                                                     : call_cells(search->calls, search->front.column,
                                                                  search->text_ranks, *first, batch.count, room);
        for (uint32_t k = 0; k < batch.count; k++) {
            int64_t key = cells ? key_of(cells[k], search->keying) : batch.rows[k];
            if (batch.rows[k] != NO_ID && key <= highest)
                keyed_add(&spans, key, (struct span_ref){ first->lane, first->index + k });
        }
    }
    keep_lowest(&spans, search->front);
    return spans;
}

struct table *calls_front(const struct query *query, const struct call_index *index, const uint32_t *text_ranks,
                          struct call_front front, size_t *count, struct error *err)
{
    struct table *table = calls_begin(query, front.wanted, err);
    if (!table)
        return NULL;
    ((struct calls *)table->context)->depths = index->depths;
    struct search search = { table->context, front, index, text_ranks, .keying = keying_of(front) };
    search.rows_are_keys = make_rows_keys(&search);
    struct keyed stretches = { 0 };
    uint8_t *lanes_used = NEW_ARRAY(uint8_t, query->profile->lanes.count);
    *count = find_stretches(&search, &stretches, lanes_used);
    struct keyed spans = find_spans(&search, &stretches);
    VEC_EACH(span, spans.spans)
        calls_add(table, *span);
    calls_describe(table, *count, lanes_used);
    keyed_free(&spans);
    keyed_free(&stretches);
    mem_free(lanes_used);
    if (cancel_check(err))
        return table;
    table_free(table);
    return NULL;
}
