#include "analysis/hist.h"

struct bin_row {
    const char *name;
    struct value from, to;
    int64_t count;
};

#define BIN(member) FIELD(struct bin_row, member)
static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN, "The row of the op table", BIN(name) },
    { "from", "From", UNIT_NUMBER, COLUMN_MAIN | COLUMN_ASCENDING, "The least whole nanosecond, or count, in the bin",
      BIN(from) },
    { "to", "To", UNIT_NUMBER, COLUMN_MAIN | COLUMN_ASCENDING, "Where the next bin starts; the last bin includes it",
      BIN(to) },
    { "count", "Count", UNIT_COUNT, COLUMN_MAIN, "Calls in the bin", BIN(count) },
};
const struct columns hist_columns = COLUMNS(columns);

static enum unit unit_of(const struct hist_request *request)
{
    return request->of_value ? UNIT_COUNT : UNIT_NS;
}

static struct chart *bin_calls(struct call_list calls, const struct hist_request *request, struct arena *arena,
                               int64_t *low, int64_t *high)
{
    *low = INT64_MAX;
    *high = INT64_MIN;
    call_list_range(calls, low, high);
    return histogram_chart(arena, calls.values, calls.count, *low, *high, request->bins, unit_of(request));
}

void hist_add_charts(struct call_list calls, const struct hist_request *request, struct page *page)
{
    int64_t low, high;
    struct chart *histogram = bin_calls(calls, request, &page->arena, &low, &high);
    if (low == high) {
        page_line(page, TONE_DIM, "%s: %s", request->of_value ? "Every value" : "Every call",
                  format_quantity((double)low, unit_of(request)).text);
        return;
    }
    if (request->with_sequence) {
        struct chart *sequence =
            sequence_chart(&page->arena, calls.values, calls.count, request->resolution, unit_of(request));
        sequence->title = request->of_value ? "Values in start order" : "Durations in start order";
        histogram->title = request->of_value ? "Histogram of values" : "Histogram of durations";
        page_chart(page, sequence);
    }
    page_chart(page, histogram);
}

/* Rounded up, which makes the edges exact for whole numbers. */
static int64_t bin_edge(int64_t low, int64_t high, size_t bin, size_t bins)
{
    return (int64_t)(low + (((__int128)high - low) * (__int128)bin + (__int128)bins - 1) / (__int128)bins);
}

static void add_bins(struct table *table, const char *name, struct call_list calls, const struct hist_request *request)
{
    struct arena scratch = { 0 };
    int64_t low, high;
    const struct chart *chart = bin_calls(calls, request, &scratch, &low, &high);
    for (size_t bin = 0; bin < request->bins; bin++)
        *TABLE_ROW(table, struct bin_row, table->row_count++) =
            (struct bin_row){ name, value_integer(bin_edge(low, high, bin, request->bins), unit_of(request)),
                              value_integer(bin_edge(low, high, bin + 1, request->bins), unit_of(request)),
                              (int64_t)chart->values[bin] };
    arena_free(&scratch);
}

void hist_describe(const struct table *ops, const uint32_t *rows, size_t count, const struct hist_request *request,
                   struct page *page)
{
    struct call_lists lists;
    call_lists_gather(&lists, ops, rows, count,
                      request->of_value        ? VALUES_BY_START
                      : request->with_sequence ? CALLS_BY_START
                                               : CALLS_ANY_ORDER);
    if (request->with_data) {
        page->data = page_own(page, table_new(&hist_columns, count * request->bins, sizeof(struct bin_row)));
        page->data->row_count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        struct op_row row = ops_row(ops, rows[i]);
        struct call_list calls = call_list_of(&lists, i);
        if (calls.count && request->with_data)
            add_bins(page->data, row.name, calls, request);
        if (!calls.count || !request->with_charts)
            continue;
        page_title(page, "%s", row.name);
        page_line(page, TONE_DIM, "%s · total %s · p50 %s · max %s", format_plural(row.count, "call").text,
                  format_ns((double)row.total_ns).text, format_ns((double)row.p50_ns).text,
                  format_ns((double)row.max_ns).text);
        hist_add_charts(calls, request, page);
    }
    call_lists_free(&lists);
}
