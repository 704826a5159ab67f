/* Every sample of some series. A row is only a number, since a log may have a hundred million. */
#include "analysis/memory.h"

#include "base/sort.h"

struct run {
    const char *name;
    const struct series *series;
    size_t first;
};

struct samples {
    const struct profile *profile;
    VEC(struct run) runs;
    VEC(int64_t) first_rows; /* by run */
};

static const struct run *run_at(const struct table *table, size_t row, size_t *index)
{
    const struct samples *samples = table->context;
    size_t run = lower_bound(samples->first_rows.items, samples->first_rows.count, (int64_t)row + 1) - 1;
    *index = samples->runs.items[run].first + row - (size_t)samples->first_rows.items[run];
    return &samples->runs.items[run];
}

static struct value get_series(const struct table *table, size_t row)
{
    size_t index;
    return value_text(run_at(table, row, &index)->name);
}

static struct value get_time(const struct table *table, size_t row)
{
    size_t index;
    const struct series *series = run_at(table, row, &index)->series;
    return value_integer(series_time(&((const struct samples *)table->context)->profile->series, series, index),
                         UNIT_TIME);
}

static struct value get_value(const struct table *table, size_t row)
{
    size_t index;
    const struct series *series = run_at(table, row, &index)->series;
    return series_value(series, packed_get(&series->values, index));
}

static const struct column columns[] = {
    { "series", "Series", UNIT_TEXT, COLUMN_MAIN, "Its name", .get = get_series },
    { "time_ns", "Time", UNIT_TIME, COLUMN_MAIN | COLUMN_ASCENDING, "From the start of the profile", .get = get_time },
    { "value", "Value", UNIT_NUMBER, COLUMN_MAIN, "It holds until the next sample", .get = get_value },
};
const struct columns sample_columns = COLUMNS(columns);

static void samples_free(void *context)
{
    struct samples *samples = context;
    VEC_FREE(samples->runs);
    VEC_FREE(samples->first_rows);
    mem_free(samples);
}

struct table *samples_table(const struct query *query, const struct table *memory)
{
    struct table *table = table_new(&sample_columns, 0, 0);
    struct samples *samples = NEW(struct samples);
    const struct series_set *set = &query->profile->series;
    samples->profile = query->profile;
    table->context = samples;
    table->free_context = samples_free;
    for (size_t i = 0; i < memory->row_count; i++) {
        const struct memory_row *row = TABLE_ROW(memory, struct memory_row, i);
        for (const struct memory_piece *piece = row->pieces; piece; piece = piece->next) {
            window_list windows = scope_windows(query, piece->series->recording);
            VEC_EACH(window, windows) {
                size_t first = series_find(set, piece->series, window->from_ns);
                VEC_PUSH(samples->runs, (struct run){ row->name, piece->series, first });
                VEC_PUSH(samples->first_rows, (int64_t)table->row_count);
                table->row_count += series_find(set, piece->series, window->to_ns) - first;
            }
            VEC_FREE(windows);
        }
    }
    return table;
}
