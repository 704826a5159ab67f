/* The order of a table's rows. */
#include "analysis/table.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "store/packed.h"

struct text_column {
    const struct table *table;
    size_t column;
};

static const char *text_at(const void *context, uint32_t row)
{
    const struct text_column *texts = context;
    struct value value = table_get(texts->table, row, texts->column);
    return value.type == VALUE_TEXT ? value.text : "";
}

static int64_t number_key(struct value value, const struct column *column, bool upwards)
{
    if (value.type != VALUE_INTEGER && value.type != VALUE_REAL)
        return INT64_MAX;
    int64_t key = value.type == VALUE_INTEGER ? value.integer : packed_from_real(value.real);
    if (column->unit == UNIT_NUMBER && value.type == VALUE_INTEGER) /* such a column may hold both types */
        key = packed_from_real((double)key);
    if (column->flags & COLUMN_BY_SIZE && key < 0)
        key = -key;
    return upwards ? key : -key;
}

/* Equal texts get equal keys. */
static void rank_texts(const struct table *table, size_t column, bool upwards, uint32_t *order, int64_t *keys,
                       size_t count)
{
    struct text_column texts = { table, column };
    sort_by_texts(order, count, text_at, &texts);
    const char *previous = "";
    for (size_t i = 0, rank = 0; i < count; i++) {
        const char *text = text_at(&texts, order[i]);
        rank += text != previous && !same_text(text, previous);
        keys[i] = !*text ? INT64_MAX : upwards ? (int64_t)rank : -(int64_t)rank;
        previous = text;
    }
}

const char *table_first_text(const void *table, uint32_t row)
{
    return text_at(&(struct text_column){ table, 0 }, row);
}

struct ordered_rows {
    const struct table *table;
    uint32_t *order;
};

static void sort_by_name(void *context, size_t first, size_t end)
{
    const struct ordered_rows *rows = context;
    sort_by_texts(rows->order + first, end - first, rows->table->tie_name, rows->table);
}

struct sorting {
    const struct table *table;
    size_t column;
    const struct column *about; /* NULL for the rows' own order */
    bool upwards;
};

static struct sorting sorting_of(const struct table *table, size_t column, bool reverse)
{
    const struct column *about = column == SIZE_MAX ? NULL : &table->columns->list[column];
    return (struct sorting){ table, column, about, (!about || column_sorts_upwards(about)) != reverse };
}

static bool is_by_text(const struct sorting *by)
{
    return by->about && by->about->unit == UNIT_TEXT;
}

static int64_t key_of(const struct sorting *by, uint32_t row)
{
    if (!by->about)
        return by->upwards ? row : -(int64_t)row;
    return number_key(table_get(by->table, row, by->column), by->about, by->upwards);
}

static void sort_front(const struct sorting *by, uint32_t *order, size_t count, size_t wanted)
{
    int64_t *keys = NEW_UNCLEARED(int64_t, count);
    if (is_by_text(by))
        rank_texts(by->table, by->column, by->upwards, order, keys, count);
    else
        for (size_t i = 0; i < count; i++)
            keys[i] = key_of(by, order[i]);
    sort_by_keys(keys, order, count);
    if (by->table->tie_name)
        each_tie(keys, count, MIN(wanted, count), sort_by_name, &(struct ordered_rows){ by->table, order });
    mem_free(keys);
}

void table_sort(const struct table *table, size_t column, bool reverse, uint32_t *order, size_t count)
{
    struct sorting by = sorting_of(table, column, reverse);
    sort_front(&by, order, count, count);
}

/* A long table is first dealt into bands of keys. Those are sorted side by side, with room only for the ones in hand,
 * and the ones past what is wanted not at all. */
enum { BANDS = 64, SAMPLES_PER_BAND = 8, ROWS_PER_TASK = 16384, LONG_TABLE = 4 * ROWS_PER_TASK };

struct banding {
    struct sorting by;
    size_t wanted;
    int64_t highest_keys[BANDS - 1];
    uint8_t *band_of_row;
    size_t first_places[BANDS + 1];
    uint32_t *order;
};

static void choose_bands(struct banding *banding)
{
    enum { SAMPLES = BANDS * SAMPLES_PER_BAND };
    int64_t keys[SAMPLES];
    uint32_t unused_order[SAMPLES] = { 0 };
    for (uint32_t i = 0; i < SAMPLES; i++) /* in steps of the golden ratio, since traces are periodic */
        keys[i] = key_of(&banding->by, (uint32_t)((uint32_t)(i * 0x9E3779B9U) * banding->by.table->row_count >> 32));
    sort_by_keys(keys, unused_order, SAMPLES);
    for (size_t band = 0; band < BANDS - 1; band++)
        banding->highest_keys[band] = keys[(band + 1) * SAMPLES_PER_BAND];
}

static void find_bands(void *context, size_t task, size_t worker)
{
    const struct banding *banding = context;
    size_t end = MIN((task + 1) * ROWS_PER_TASK, banding->by.table->row_count);
    (void)worker;
    for (size_t row = task * ROWS_PER_TASK; row < end; row++) {
        int64_t key = key_of(&banding->by, (uint32_t)row);
        size_t band = 0;
        for (size_t step = BANDS / 2; step; step /= 2)
            band += step * (banding->highest_keys[band + step - 1] < key);
        banding->band_of_row[row] = (uint8_t)band;
    }
}

static void deal_rows(struct banding *banding)
{
    size_t count = banding->by.table->row_count, next[BANDS] = { 0 };
    banding->band_of_row = NEW_UNCLEARED(uint8_t, count);
    parallel_for((count - 1) / ROWS_PER_TASK + 1, find_bands, banding);
    for (size_t row = 0; row < count; row++)
        next[banding->band_of_row[row]]++;
    for (size_t band = 0; band < BANDS; band++) {
        banding->first_places[band + 1] = banding->first_places[band] + next[band];
        next[band] = banding->first_places[band];
    }
    for (size_t row = 0; row < count; row++)
        banding->order[next[banding->band_of_row[row]]++] = (uint32_t)row;
    mem_free(banding->band_of_row);
}

static void sort_band(void *context, size_t band, size_t worker)
{
    const struct banding *banding = context;
    size_t first = banding->first_places[band];
    (void)worker;
    if (first < banding->wanted)
        sort_front(&banding->by, banding->order + first, banding->first_places[band + 1] - first,
                   banding->wanted - first);
}

uint32_t *table_top_rows(const struct table *table, size_t column, bool reverse, size_t wanted)
{
    struct banding banding = { sorting_of(table, column, reverse), wanted, .order = order_new(table->row_count) };
    if (table->row_count < LONG_TABLE || is_by_text(&banding.by)) {
        sort_front(&banding.by, banding.order, table->row_count, wanted);
        return banding.order;
    }
    choose_bands(&banding);
    deal_rows(&banding);
    parallel_for(BANDS, sort_band, &banding);
    return banding.order;
}
