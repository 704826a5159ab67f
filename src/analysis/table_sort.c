/* The order of a table's rows. */
#include "analysis/table.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/sort.h"
#include "store/packed.h"

static inline const char *text_at(const struct table *table, uint32_t row, size_t column)
{
    struct value value = table_get(table, row, column);
    return value.type == VALUE_TEXT ? value.text : "";
}

static inline int64_t number_key(struct value value, const struct column *column, bool upwards)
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

const char *table_first_text(const void *table, uint32_t row)
{
    return text_at(table, row, 0);
}

struct sorting {
    const struct table *table;
    size_t column;
    const struct column *about; /* NULL for the rows' own order */
    bool upwards;
    bool heeds_cancel; /* texts then all read as empty, which ends a sort quickly */
};

static struct sorting sorting_of(const struct table *table, size_t column, bool reverse)
{
    const struct column *about = column == SIZE_MAX ? NULL : &table->columns->list[column];
    return (struct sorting){ table, column, about, (!about || column_sorts_upwards(about)) != reverse, false };
}

static bool is_by_text(const struct sorting *by)
{
    return by->about && by->about->unit == UNIT_TEXT;
}

static inline int64_t key_of(const struct sorting *by, uint32_t row)
{
    if (!by->about)
        return by->upwards ? row : -(int64_t)row;
    return number_key(table_get(by->table, row, by->column), by->about, by->upwards);
}

static const char *text_to_sort(const void *context, uint32_t row)
{
    const struct sorting *by = context;
    return by->heeds_cancel && cancel_requested() ? "" : text_at(by->table, row, by->column);
}

static const char *name_to_sort(const void *context, uint32_t row)
{
    const struct sorting *by = context;
    return by->heeds_cancel && cancel_requested() ? "" : by->table->tie_name(by->table, row);
}

/* Equal texts get equal keys. */
static void rank_texts(const struct sorting *by, uint32_t *order, int64_t *keys, size_t count)
{
    sort_by_texts(order, count, text_to_sort, by);
    const char *previous = "";
    for (size_t i = 0, rank = 0; i < count; i++) {
        const char *text = text_to_sort(by, order[i]);
        rank += text != previous && !same_text(text, previous);
        keys[i] = !*text ? INT64_MAX : by->upwards ? (int64_t)rank : -(int64_t)rank;
        previous = text;
    }
}

struct ordered_rows {
    const struct sorting *by;
    uint32_t *order;
};

static void sort_by_name(void *context, size_t first, size_t end)
{
    const struct ordered_rows *rows = context;
    sort_by_texts(rows->order + first, end - first, name_to_sort, rows->by);
}

static void sort_front(const struct sorting *by, uint32_t *order, size_t count, size_t wanted)
{
    int64_t *keys = NEW_UNCLEARED(int64_t, count);
    if (is_by_text(by))
        rank_texts(by, order, keys, count);
    else
        for (size_t i = 0; i < count; i++)
            keys[i] = key_of(by, order[i]);
    sort_by_keys(keys, order, count);
    if (by->table->tie_name)
        each_tie(keys, count, MIN(wanted, count), sort_by_name, &(struct ordered_rows){ by, order });
    mem_free(keys);
}

/* A long table is first dealt into bands of about equal length. Those are sorted side by side, with room only for the
 * ones in hand, and the rows past what is wanted are neither told apart nor sorted. */
enum { BANDS = 256, SAMPLES_PER_BAND = 4, ROWS_PER_TASK = 8192, LONG_TABLE = 8 * ROWS_PER_TASK };

/* All that decides a row's place, most telling first. NAME is NULL until a tie needs it. */
struct row_key {
    int64_t number;
    const char *text, *name;
    uint32_t row;
};

static inline struct row_key row_key(const struct sorting *by, uint32_t row)
{
    const char *text = is_by_text(by) ? text_at(by->table, row, by->column) : NULL;
    return (struct row_key){ text ? !*text : key_of(by, row), text, NULL, row };
}

static inline bool comes_after(const struct sorting *by, struct row_key *key, const struct row_key *other)
{
    if (key->number != other->number)
        return key->number > other->number;
    int order = !key->text || key->text == other->text ? 0 : strcmp(key->text, other->text);
    if (order)
        return (order > 0) == by->upwards;
    if (other->name) {
        key->name = key->name ? key->name : by->table->tie_name(by->table, key->row);
        order = strcmp(key->name, other->name);
    }
    return order ? order > 0 : key->row > other->row;
}

struct banding {
    struct sorting by;
    const uint32_t *rows; /* NULL for all */
    size_t count, wanted;
    size_t last_band;  /* that rows are dealt into */
    size_t band_count; /* that hold wanted rows */
    struct row_key samples[BANDS * SAMPLES_PER_BAND], highest_keys[BANDS];
    uint8_t *band_of;               /* by index among the rows */
    uint32_t (*next_places)[BANDS]; /* by task; at first, how many rows it has in each band */
    size_t first_places[BANDS + 1];
    uint32_t *order;
};

static inline uint32_t row_at(const struct banding *banding, size_t index)
{
    return banding->rows ? banding->rows[index] : (uint32_t)index;
}

static bool sample_before(const void *context, uint32_t a, uint32_t b)
{
    const struct banding *banding = context;
    struct row_key later = banding->samples[b];
    return comes_after(&banding->by, &later, &banding->samples[a]);
}

static void choose_bands(struct banding *banding)
{
    const struct table *table = banding->by.table;
    for (uint32_t i = 0; i < COUNT_OF(banding->samples); i++) { /* by the golden ratio, since traces are periodic */
        uint32_t row = row_at(banding, (uint32_t)(i * 0x9E3779B9U) * banding->count >> 32);
        banding->samples[i] = row_key(&banding->by, row);
        banding->samples[i].name = table->tie_name ? table->tie_name(table, row) : NULL;
    }
    uint32_t *order = order_new(COUNT_OF(banding->samples));
    sort_order(order, COUNT_OF(banding->samples), sample_before, banding);
    for (size_t band = 0; band < BANDS; band++)
        banding->highest_keys[band] = banding->samples[order[(band + 1) * SAMPLES_PER_BAND - 1]];
    mem_free(order);
    /* Should the samples mislead by more than this margin, the last band is sorted too. */
    banding->last_band = MIN(4 * banding->wanted * BANDS / banding->count + 1, BANDS - 1);
}

static inline size_t find_band(const struct banding *banding, uint32_t row)
{
    struct row_key key = row_key(&banding->by, row);
    if (comes_after(&banding->by, &key, &banding->highest_keys[banding->last_band - 1]))
        return banding->last_band;
    size_t band = 0;
    for (size_t step = BANDS / 2; step; step /= 2)
        band += step * comes_after(&banding->by, &key, &banding->highest_keys[band + step - 1]);
    return band;
}

static size_t task_end(const struct banding *banding, size_t task)
{
    return cancel_requested() ? 0 : MIN((task + 1) * ROWS_PER_TASK, banding->count);
}

static void find_bands(void *context, size_t task, size_t worker)
{
    const struct banding *banding = context;
    (void)worker;
    size_t first = task * ROWS_PER_TASK, end = task_end(banding, task);
    for (size_t i = first; i < end; i++)
        banding->band_of[i] = (uint8_t)find_band(banding, row_at(banding, i));
    for (size_t i = first; i < end; i++) /* apart, or each search may have to wait for the count before it */
        banding->next_places[task][banding->band_of[i]]++;
}

static void place_rows(void *context, size_t task, size_t worker)
{
    const struct banding *banding = context;
    (void)worker;
    for (size_t i = task * ROWS_PER_TASK, end = task_end(banding, task); i < end; i++)
        if (banding->band_of[i] < banding->band_count)
            banding->order[banding->next_places[task][banding->band_of[i]]++] = row_at(banding, i);
}

static void deal_rows(struct banding *banding)
{
    size_t task_count = (banding->count - 1) / ROWS_PER_TASK + 1;
    banding->band_of = NEW_UNCLEARED(uint8_t, banding->count);
    banding->next_places = mem_zeroed(task_count, sizeof *banding->next_places);
    parallel_for(task_count, find_bands, banding);
    for (uint32_t band = 0, place = 0; place < banding->wanted && !cancel_requested(); band++) {
        for (size_t task = 0; task < task_count; task++) {
            uint32_t count = banding->next_places[task][band];
            banding->next_places[task][band] = place;
            place += count;
        }
        banding->first_places[++banding->band_count] = place;
    }
    banding->order = NEW_ARRAY(uint32_t, MAX(banding->first_places[banding->band_count], banding->wanted));
    parallel_for(task_count, place_rows, banding);
    mem_free(banding->next_places);
    mem_free(banding->band_of);
}

static void sort_band(void *context, size_t band, size_t worker)
{
    const struct banding *banding = context;
    size_t first = banding->first_places[band];
    (void)worker;
    if (!cancel_requested())
        sort_front(&banding->by, banding->order + first, banding->first_places[band + 1] - first,
                   banding->wanted - first);
}

uint32_t *table_top_rows_among(const struct table *table, const uint32_t *rows, size_t count, size_t column,
                               bool reverse, size_t wanted)
{
    struct banding banding = { sorting_of(table, column, reverse), rows, count, .wanted = MIN(wanted, count) };
    if (count < LONG_TABLE) {
        banding.order = NEW_UNCLEARED(uint32_t, count);
        for (size_t i = 0; i < count; i++)
            banding.order[i] = row_at(&banding, i);
        sort_front(&banding.by, banding.order, count, wanted);
        return banding.order;
    }
    banding.by.heeds_cancel = true;
    choose_bands(&banding);
    deal_rows(&banding);
    parallel_for(banding.band_count, sort_band, &banding);
    return banding.order;
}

uint32_t *table_top_rows(const struct table *table, size_t column, bool reverse, size_t wanted)
{
    return table_top_rows_among(table, NULL, table->row_count, column, reverse, wanted);
}
