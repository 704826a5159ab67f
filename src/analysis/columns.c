#include "analysis/columns.h"

#include "analysis/log_rows.h"
#include "base/minmax.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "base/text.h"

enum { BINS = 30, MOST_VALUES_CHARTED = 20 };

#define COLUMN(member) FIELD(struct column_row, member)
static const struct column columns[] = {
    { "column", "Column", UNIT_TEXT, COLUMN_MAIN, "Its name", COLUMN(name) },
    { "type", "Type", UNIT_TEXT, COLUMN_WIDE, "integer, real, boolean or text", COLUMN(type) },
    { "count", "Count", UNIT_COUNT, COLUMN_WIDE, "Rows that have a value", COLUMN(count) },
    { "missing", "Missing", UNIT_COUNT, COLUMN_WIDE, "Rows that have none, or the word null", COLUMN(missing) },
    { "distinct", "Distinct", UNIT_COUNT, COLUMN_MAIN, "Different values", COLUMN(distinct) },
    { "min", "Min", UNIT_NUMBER, COLUMN_WIDE, "The least. From here on, text is measured by its length, and true is 1",
      COLUMN(min) },
    { "max", "Max", UNIT_NUMBER, COLUMN_MAIN, "The greatest", COLUMN(max) },
    { "mean", "Mean", UNIT_NUMBER, 0, "The mean", COLUMN(mean) },
    { "std", "Std", UNIT_NUMBER, 0, "The sample deviation; 0 for one value", COLUMN(std) },
    { "variance", "Variance", UNIT_NUMBER, 0, "Its square", COLUMN(variance) },
    { "zero", "Zero", UNIT_COUNT, 0, "Values that are 0", COLUMN(zero) },
    { "negative", "Negative", UNIT_COUNT, 0, "Values below 0", COLUMN(negative) },
    { "positive", "Positive", UNIT_COUNT, 0, "Values above 0", COLUMN(positive) },
    { "at_min", "At min", UNIT_COUNT, 0, "Values equal to the least", COLUMN(at_min) },
    { "at_max", "At max", UNIT_COUNT, 0, "Values equal to the greatest", COLUMN(at_max) },
    { "p0_1", "p0.1", UNIT_NUMBER, 0, "The 0.1th percentile, exact, by nearest rank", COLUMN(percentiles[0]) },
    { "p1", "p1", UNIT_NUMBER, 0, "The 1st", COLUMN(percentiles[1]) },
    { "p10", "p10", UNIT_NUMBER, 0, "The 10th", COLUMN(percentiles[2]) },
    { "p50", "p50", UNIT_NUMBER, 0, "The median", COLUMN(percentiles[3]) },
    { "p90", "p90", UNIT_NUMBER, 0, "The 90th", COLUMN(percentiles[4]) },
    { "p99", "p99", UNIT_NUMBER, 0, "The 99th", COLUMN(percentiles[5]) },
    { "p99_9", "p99.9", UNIT_NUMBER, 0, "The 99.9th", COLUMN(percentiles[6]) },
    { "chart", "Histogram", UNIT_CHART, COLUMN_MAIN, "30 equal bins, or counts per value", COLUMN(chart) },
    { "top", "Top", UNIT_TEXT, COLUMN_WIDE, "The commonest value; of several, the least", COLUMN(top) },
};
const struct columns column_columns = COLUMNS(columns);

struct analyser {
    const struct log *log;
    uint8_t *rows_kept;
    struct table *table;
    VEC(const struct log_column *) chosen;
    struct arena arenas[MAX_WORKERS];
};

/* Values in ascending order, each with how often it occurs. */
struct tally {
    VEC(int64_t) values;
    VEC(uint32_t) counts;
};

static void merge_equal_values(struct tally *tally)
{
    size_t kept = 0;
    sort_by_keys(tally->values.items, tally->counts.items, tally->values.count);
    for (size_t i = 0; i < tally->values.count; i++) {
        if (kept && tally->values.items[kept - 1] == tally->values.items[i]) {
            tally->counts.items[kept - 1] += tally->counts.items[i];
        } else {
            tally->values.items[kept] = tally->values.items[i];
            tally->counts.items[kept++] = tally->counts.items[i];
        }
    }
    tally->values.count = tally->counts.count = kept;
}

/* Most columns have few values, which a small cache of recent ones keeps from being listed a million times. */
static void count_values(const struct analyser *analyser, const struct log_column *column, struct column_row *row,
                         struct tally *tally)
{
    enum { RECENT_BITS = 10 };
    size_t recent[1 << RECENT_BITS] = { 0 };
    for (size_t first = 0; first < analyser->log->row_count; first += PACKED_BLOCK) {
        int64_t values[PACKED_BLOCK];
        size_t count = MIN(analyser->log->row_count - first, PACKED_BLOCK);
        packed_read(&column->values, first, count, values);
        const uint8_t *kept = analyser->rows_kept ? analyser->rows_kept + first : NULL;
        for (size_t i = 0, end; i < count; i = end) {
            uint32_t run = 0;
            for (end = i; end < count && values[end] == values[i]; end++)
                run += !kept || kept[end];
            *(values[i] == ABSENT ? &row->missing : &row->count) += run;
            if (values[i] == ABSENT || !run)
                continue;
            size_t *place = &recent[(uint64_t)values[i] * 0x9E3779B97F4A7C15U >> (64 - RECENT_BITS)];
            if (*place >= tally->values.count || tally->values.items[*place] != values[i]) {
                *place = VEC_PUSH(tally->values, values[i]);
                VEC_PUSH(tally->counts, 0);
            }
            tally->counts.items[*place] += run;
        }
    }
    merge_equal_values(tally);
    row->distinct = (int64_t)tally->values.count;
}

static const char *value_name(const struct log *log, const struct log_column *column, int64_t value,
                              struct arena *arena)
{
    if (column->type == LOG_TEXT || column->type == LOG_BOOLEAN)
        return column->type == LOG_TEXT ? strings_text(&log->strings, (uint32_t)value) : value ? "true" : "false";
    return column->type == LOG_REAL ? arena_printf(arena, "%.15g", packed_to_real(value))
                                    : arena_printf(arena, "%lld", (long long)value);
}

struct popularity {
    const struct log *log;
    const struct log_column *column;
    const struct tally *tally;
};

static bool commoner(const void *context, uint32_t a, uint32_t b)
{
    const struct popularity *p = context;
    if (p->tally->counts.items[a] != p->tally->counts.items[b])
        return p->tally->counts.items[a] > p->tally->counts.items[b];
    return p->column->type == LOG_TEXT && strcmp(value_name(p->log, p->column, p->tally->values.items[a], NULL),
                                                 value_name(p->log, p->column, p->tally->values.items[b], NULL)) < 0;
}

static struct chart *chart_counts(const struct popularity *p, struct arena *arena)
{
    size_t count = p->tally->values.count;
    uint32_t *order = order_new(count);
    sort_order(order, count, commoner, p);
    struct chart *chart = chart_new(arena, CHART_COUNTS, MIN(count, MOST_VALUES_CHARTED));
    for (size_t i = 0; i < count; i++) {
        size_t bar = MIN(i, chart->count - 1);
        chart->labels[bar] =
            i == bar ? value_name(p->log, p->column, p->tally->values.items[order[i]], arena) : "(others)";
        chart->values[bar] += p->tally->counts.items[order[i]];
    }
    mem_free(order);
    return chart;
}

static double number_of(const struct log_column *column, int64_t value)
{
    return column->type == LOG_REAL ? packed_to_real(value) : (double)value;
}

static struct chart *chart_bins(const struct log_column *column, const struct tally *tally, enum unit unit,
                                struct arena *arena)
{
    struct chart *chart = chart_new(arena, CHART_HISTOGRAM, BINS);
    int64_t low = tally->values.items[0], high = VEC_LAST(tally->values);
    chart->x_min = number_of(column, low);
    chart->x_max = number_of(column, high);
    chart->x_unit = unit;
    chart->x_title = "value";
    for (size_t i = 0; i < tally->values.count; i++) {
        double share = (number_of(column, tally->values.items[i]) - chart->x_min) / (chart->x_max - chart->x_min);
        size_t bin = column->type == LOG_REAL ? (size_t)fmin(share * BINS, BINS - 1)
                                              : histogram_bin(tally->values.items[i], low, high, BINS);
        chart->values[bin] += tally->counts.items[i];
    }
    return chart;
}

static void measure_lengths(const struct log *log, struct tally *tally)
{
    VEC_EACH(value, tally->values) {
        const char *text = strings_text(&log->strings, (uint32_t)*value);
        for (*value = 0; *text; ++*value)
            utf8_next(&text);
    }
    merge_equal_values(tally);
}

static struct value typed(const struct log_column *column, int64_t value, enum unit unit)
{
    return column->type == LOG_REAL ? value_real(packed_to_real(value), unit) : value_integer(value, unit);
}

static void measure(const struct log_column *column, const struct tally *tally, enum unit unit, struct column_row *row)
{
    static const unsigned per_mille[COLUMN_PERCENTILES] = { 1, 10, 100, 500, 900, 990, 999 };
    long double sum = 0, squares = 0;
    row->zero = row->negative = row->positive = 0;
    for (size_t i = 0, seen = 0, next = 0; i < tally->values.count; i++) {
        int64_t value = tally->values.items[i];
        uint32_t count = tally->counts.items[i];
        *(value < 0 ? &row->negative : value > 0 ? &row->positive : &row->zero) += count;
        sum += (column->type == LOG_REAL ? (long double)packed_to_real(value) : (long double)value) * count;
        for (seen += count; next < COLUMN_PERCENTILES && nearest_rank((size_t)row->count, per_mille[next]) < seen;
             next++)
            row->percentiles[next] = typed(column, value, unit);
    }
    for (size_t i = 0; i < tally->values.count; i++) {
        int64_t value = tally->values.items[i];
        long double off =
            (column->type == LOG_REAL ? (long double)packed_to_real(value) : (long double)value) - sum / row->count;
        squares += off * off * tally->counts.items[i];
    }
    row->mean = (double)(sum / row->count);
    row->variance = tally->values.count > 1 ? (double)(squares / (row->count - 1)) : 0;
    row->std = sqrt(row->variance);
    row->min = typed(column, tally->values.items[0], unit);
    row->max = typed(column, VEC_LAST(tally->values), unit);
    row->at_min = tally->counts.items[0];
    row->at_max = VEC_LAST(tally->counts);
}

static void analyse(void *context, size_t index, size_t worker)
{
    static const char *const type_names[] = { "integer", "real", "boolean", "text" };
    struct analyser *analyser = context;
    struct arena *arena = &analyser->arenas[worker];
    const struct log_column *column = analyser->chosen.items[index];
    struct column_row *row = TABLE_ROW(analyser->table, struct column_row, index);
    *row = (struct column_row){
        column->name, type_names[column->type], NULL, 0, 0, 0, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, .mean = NAN,
        .std = NAN,   .variance = NAN
    };
    row->min = row->max = value_integer(ABSENT, UNIT_NUMBER);
    for (size_t i = 0; i < COLUMN_PERCENTILES; i++)
        row->percentiles[i] = row->min;
    struct tally tally = { 0 };
    count_values(analyser, column, row, &tally);
    if (row->count) {
        struct popularity popularity = { analyser->log, column, &tally };
        uint32_t top = 0;
        for (uint32_t i = 1; i < tally.values.count; i++)
            top = commoner(&popularity, i, top) ? i : top;
        row->top = value_name(analyser->log, column, tally.values.items[top], arena);
        enum unit unit = column->role >= ROLE_BYTES && !ends_with(column->name, "Count") ? UNIT_BYTES : UNIT_NUMBER;
        struct chart *chart = column->type >= LOG_BOOLEAN || row->distinct == 1
                                  ? chart_counts(&popularity, arena)
                                  : chart_bins(column, &tally, unit, arena);
        chart->y_title = "rows";
        chart_fit(chart);
        row->chart = chart;
        if (column->type == LOG_TEXT)
            measure_lengths(analyser->log, &tally);
        measure(column, &tally, unit, row);
    }
    VEC_FREE(tally.values);
    VEC_FREE(tally.counts);
}

static void analyser_free(void *context)
{
    struct analyser *analyser = context;
    for (size_t i = 0; i < MAX_WORKERS; i++)
        arena_free(&analyser->arenas[i]);
    mem_free(analyser->rows_kept);
    VEC_FREE(analyser->chosen);
    mem_free(analyser);
}

struct table *columns_table(const struct query *query, struct error *err)
{
    enum { MOST_AT_ONCE = 4 }; /* each may hold a copy of its column */
    const struct log *log = query->profile->log;
    if (!log) {
        error_set(err, ERROR_USAGE, "`columns` reads memory logs and Arrow tables, and this input is from %s",
                  query->profile->producer);
        return NULL;
    }
    struct analyser *analyser = NEW(struct analyser);
    struct matcher *matcher = matcher_new();
    VEC_EACH(column, log->columns)
        if (pattern_keeps(query->scope->filter, matcher, column->name))
            VEC_PUSH(analyser->chosen, column);
    struct table *table = table_new(&column_columns, analyser->chosen.count, sizeof(struct column_row));
    table->context = analyser;
    table->free_context = analyser_free;
    if (!matcher_finish(matcher, err)) {
        table_free(table);
        return NULL;
    }
    analyser->log = log;
    analyser->table = table;
    analyser->rows_kept = log_rows_in_scope(query);
    parallel_run(MIN(1 + log->row_count / 10000, MOST_AT_ONCE), table->row_count, analyse, analyser);
    table->caption = arena_printf(&table->arena, "%s · text is measured by its length",
                                  format_plural((int64_t)table->row_count, "column").text);
    return table;
}

void column_describe(const struct table *table, size_t index, struct page *page)
{
    static const char *const lines[][8] = {
        { "type", "count", "missing", "distinct", "top" },
        { "min", "max", "mean", "std", "variance" },
        { "zero", "negative", "positive", "at_min", "at_max" },
        { "p0_1", "p1", "p10", "p50", "p90", "p99", "p99_9" },
    };
    const struct column_row *row = TABLE_ROW(table, struct column_row, index);
    page_title(page, "%s", row->name);
    for (size_t i = 0; i < (row->count ? COUNT_OF(lines) : 1); i++)
        page_figures(page, table, index, lines[i]);
    if (row->chart)
        page_chart(page, row->chart);
}
