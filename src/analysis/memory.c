#include "analysis/memory.h"

#include "base/minmax.h"
#include "base/sort.h"

#include <inttypes.h>

#define SERIES(member) FIELD(struct memory_row, member)
static const struct column columns[] = {
    { "series", "Series", UNIT_TEXT, COLUMN_MAIN, "DEVICE/allocated, COUNTER/KEY, WORKSPACE/COLUMN, or DL4J's column",
      SERIES(name) },
    { "chart", "Over time", UNIT_CHART, COLUMN_MAIN, "The highest level in each stretch of time", SERIES(sparkline) },
    { "unit", "Unit", UNIT_TEXT, 0, "bytes, relative bytes (the file has only changes) or count", SERIES(unit) },
    { "samples", "Samples", UNIT_COUNT, COLUMN_WIDE, "Samples in scope", SERIES(samples) },
    { "first", "First", UNIT_NUMBER, 0, "The first of them", SERIES(first) },
    { "last", "Last", UNIT_NUMBER, COLUMN_WIDE, "The last", SERIES(last) },
    { "min", "Min", UNIT_NUMBER, COLUMN_WIDE, "The lowest", SERIES(min) },
    { "max", "Peak", UNIT_NUMBER, COLUMN_MAIN, "The highest", SERIES(max) },
    { "mean", "Mean", UNIT_NUMBER, 0, "Their mean, not weighted by time", SERIES(mean) },
    { "peak_at_ns", "Peak at", UNIT_TIME, COLUMN_MAIN | COLUMN_ASCENDING, "When the highest was first reached",
      SERIES(peak_at_ns) },
    { "peak_op", "Peak in", UNIT_TEXT, COLUMN_MAIN, "The op that was running then", SERIES(peak_op) },
};
const struct columns memory_columns = COLUMNS(columns);

struct value series_value(const struct series *series, int64_t stored)
{
    enum unit unit = series->is_bytes ? UNIT_BYTES : UNIT_NUMBER;
    double real = stored == ABSENT ? NAN : series_real(series, stored);
    if (!series->is_real || stored == ABSENT)
        return value_integer(stored, unit);
    return real == floor(real) && fabs(real) < 0x1p62 ? value_integer((int64_t)real, unit) : value_real(real, unit);
}

const char *op_name_at_sample(const struct query *query, const struct series *series, size_t index, size_t *hint)
{
    struct span_ref op = op_running_at_sample(query->profile, series, index, hint);
    return op.lane == NO_ID
               ? NULL
               : naming_text(query->naming,
                             naming_label(query->naming, profile_lane(query->profile, op)->label[op.index]).name);
}

struct tally {
    int64_t low, high;
    long double sum;
    const struct series *peak_series;
    size_t peak_index;
};

static void add_samples(struct memory_row *row, struct tally *tally, const struct series *series, size_t first,
                        size_t end)
{
    for (int64_t values[PACKED_BLOCK], last = ABSENT; first < end; first += PACKED_BLOCK) {
        size_t count = MIN(end - first, PACKED_BLOCK);
        __int128 whole_sum = 0;
        packed_read(&series->values, first, count, values);
        for (size_t i = 0; i < count; i++) {
            if (values[i] == ABSENT)
                continue;
            last = values[i];
            if (!row->samples++)
                row->first = series_value(series, last);
            if (last > tally->high)
                *tally = (struct tally){ tally->low, last, tally->sum, series, first + i };
            tally->low = MIN(tally->low, last);
            if (series->is_real)
                tally->sum += packed_to_real(last);
            else
                whole_sum += last;
        }
        tally->sum += (long double)whole_sum;
        row->last = last == ABSENT ? row->last : series_value(series, last);
    }
}

static void measure_row(const struct query *query, struct memory_row *row)
{
    const struct series_set *set = &query->profile->series;
    struct tally tally = { .low = INT64_MAX, .high = INT64_MIN };
    for (const struct memory_piece *piece = row->pieces; piece; piece = piece->next) {
        window_list windows = scope_windows(query, piece->series->recording);
        VEC_EACH(window, windows)
            add_samples(row, &tally, piece->series, series_find(set, piece->series, window->from_ns),
                        series_find(set, piece->series, window->to_ns));
        VEC_FREE(windows);
    }
    if (!tally.peak_series)
        return;
    row->min = series_value(tally.peak_series, tally.low);
    row->max = series_value(tally.peak_series, tally.high);
    row->mean = value_real((double)(tally.sum / row->samples), row->max.unit);
    row->peak_at_ns = series_time(set, tally.peak_series, tally.peak_index);
    row->peak_op = op_name_at_sample(query, tally.peak_series, tally.peak_index, &(size_t){ 0 });
}

/* A level that is higher at the end of every step than at the end of the one before looks like a leak. */
static const char *describe_growth(const struct profile *profile, const struct memory_row *row, struct arena *arena)
{
    enum { FEWEST_RISES = 2 };
    double first = NAN, last = NAN;
    int64_t rises = 0;
    for (const struct memory_piece *piece = row->pieces; piece && row->is_bytes; piece = piece->next) {
        size_t step, end = recording_steps(profile, piece->series->recording, &step);
        for (; step < end; step++) {
            int64_t stored = series_level_at(profile, piece->series, profile->steps.items[step].end_ns);
            double level = stored == ABSENT ? NAN : series_real(piece->series, stored);
            if (level <= last)
                return NULL;
            rises += level > last;
            first = fmin(first, level);
            last = fmax(last, level);
        }
    }
    return rises < FEWEST_RISES
               ? NULL
               : arena_printf(arena, "grows by %s a step", format_bytes((last - first) / (double)rises).text);
}

struct chart *memory_chart(const struct profile *profile, const struct memory_row *row, struct window view,
                           size_t resolution, struct arena *arena)
{
    struct chart *chart = chart_new(arena, CHART_LEVELS, resolution);
    chart->lows = ARENA_NEW(arena, double, resolution);
    for (size_t i = 0; i < resolution; i++)
        chart->lows[i] = chart->values[i] = NAN;
    for (const struct memory_piece *piece = row->pieces; piece; piece = piece->next)
        series_envelope(profile, piece->series, view, resolution, chart->lows, chart->values);
    chart->title = row->name;
    chart->x_title = "time";
    chart->y_title = row->unit;
    chart->x_unit = UNIT_TIME;
    chart->y_unit = row->is_bytes ? UNIT_BYTES : UNIT_NUMBER;
    chart->x_min = (double)view.from_ns;
    chart->x_max = (double)view.to_ns;
    chart_fit(chart);
    return chart;
}

static void pool_series(const struct query *query, struct matcher *matcher, struct table *table)
{
    const struct profile *profile = query->profile;
    bool several_ranks = profile_rank_count(profile) > 1;
    struct strings names = { 0 };
    struct memory_piece **last_pieces = NEW_ARRAY(struct memory_piece *, table->row_count);
    table->row_count = 0;
    VEC_EACH(series, profile->series.list) {
        int64_t rank = profile->recordings.items[series->recording].rank;
        const char *name = profile_text(profile, series->name);
        if (several_ranks && rank != ABSENT)
            name = arena_printf(&table->arena, "rank %" PRId64 ", %s", rank, name);
        if (!pattern_keeps(query->scope->filter, matcher, name))
            continue;
        size_t index = strings_add(&names, arena_printf(&table->arena, "%d%s", series->is_real, name)) - 1;
        struct memory_row *row = TABLE_ROW(table, struct memory_row, index);
        struct memory_piece *piece = ARENA_NEW(&table->arena, struct memory_piece, 1);
        piece->series = series;
        if (index == table->row_count) {
            table->row_count++;
            *row = (struct memory_row){ .name = name, .pieces = piece, .is_bytes = series->is_bytes };
            row->unit = !series->is_bytes ? "count" : series->is_relative ? "relative bytes" : "bytes";
        } else {
            last_pieces[index]->next = piece;
        }
        last_pieces[index] = piece;
    }
    mem_free(last_pieces);
    strings_free(&names);
}

/* Levels that move come before limits that do not, memory before counters, used before free, and a device before the
 * host. */
static int64_t dullness(const struct memory_row *row)
{
    bool constant = row->min.type == row->max.type && row->min.integer == row->max.integer;
    bool is_unused = strcasestr(row->name, "free") || strcasestr(row->name, "available");
    return constant * 8 + !row->is_bytes * 4 + is_unused * 2 + (strcasestr(row->name, "cpu") != NULL);
}

static void keep_sampled_rows(struct table *table)
{
    struct memory_row *rows = table->rows;
    int64_t *keys = NEW_UNCLEARED(int64_t, table->row_count);
    uint32_t *order = NEW_UNCLEARED(uint32_t, table->row_count), count = 0;
    for (uint32_t i = 0; i < table->row_count; i++) {
        keys[count] = dullness(&rows[i]);
        order[count] = i;
        count += rows[i].samples > 0;
    }
    sort_by_keys(keys, order, count);
    table->rows = NEW_ARRAY(struct memory_row, count);
    table->row_count = count;
    for (size_t i = 0; i < count; i++)
        *TABLE_ROW(table, struct memory_row, i) = rows[order[i]];
    mem_free(rows);
    mem_free(order);
    mem_free(keys);
}

struct table *memory_table(const struct query *query, size_t resolution, struct error *err)
{
    struct table *table = table_new(&memory_columns, query->profile->series.list.count, sizeof(struct memory_row));
    struct matcher *matcher = matcher_new();
    pool_series(query, matcher, table);
    if (!matcher_finish(matcher, err)) {
        table_free(table);
        return NULL;
    }
    for (size_t i = 0; i < table->row_count; i++)
        measure_row(query, TABLE_ROW(table, struct memory_row, i));
    keep_sampled_rows(table);
    bool relative = false;
    struct window extent = scope_extent(query);
    for (size_t i = 0; i < table->row_count; i++) {
        struct memory_row *row = TABLE_ROW(table, struct memory_row, i);
        row->note = describe_growth(query->profile, row, &table->arena);
        row->sparkline = resolution ? memory_chart(query->profile, row, extent, resolution, &table->arena) : NULL;
        relative |= row->pieces->series->is_relative;
    }
    table_dull_empty_columns(table);
    table->caption = query->profile->series.list.count
                         ? arena_printf(&table->arena, "%zu series%s", table->row_count,
                                        relative ? " · levels are relative: the file has only changes" : "")
                         : "No memory events or counters; PyTorch records them with profile_memory=True";
    return table;
}

void memory_add_charts(const struct query *query, const struct table *memory, const uint32_t *order, size_t count,
                       size_t resolution, struct page *page)
{
    struct window extent = scope_extent(query);
    for (size_t i = 0; i < count; i++)
        page_chart(page, memory_chart(query->profile, TABLE_ROW(memory, struct memory_row, order ? order[i] : i),
                                      extent, resolution, &page->arena));
}

void memory_describe_growth(const struct table *memory, struct page *page)
{
    for (size_t i = 0; i < memory->row_count; i++) {
        const struct memory_row *row = TABLE_ROW(memory, struct memory_row, i);
        if (row->note)
            page_line(page, TONE_WARNING, "! %s %s", row->name, row->note);
    }
}
