#include "analysis/chart.h"

#include "base/minmax.h"

struct chart *chart_new(struct arena *arena, enum chart_kind kind, size_t count)
{
    struct chart *chart = ARENA_NEW(arena, struct chart, 1);
    *chart = (struct chart){ .kind = kind, .count = count, .x_unit = UNIT_NUMBER, .y_unit = UNIT_COUNT };
    chart->values = ARENA_NEW(arena, double, count);
    if (kind >= CHART_COUNTS)
        chart->labels = ARENA_NEW(arena, const char *, count);
    return chart;
}

void chart_fit(struct chart *chart)
{
    chart->y_min = chart->y_max = 0;
    for (size_t i = 0; i < chart->count; i++) {
        chart->y_min = fmin(chart->y_min, (chart->lows ? chart->lows : chart->values)[i]);
        chart->y_max = fmax(chart->y_max, chart->values[i]);
    }
}

double chart_peak_in(const struct chart *chart, size_t column, size_t width)
{
    size_t first = column * chart->count / width, end = MAX((column + 1) * chart->count / width, first + 1);
    double peak = NAN;
    for (size_t i = first; i < MIN(end, chart->count); i++)
        peak = fmax(peak, chart->values[i]);
    return peak;
}

size_t histogram_bin(int64_t value, int64_t low, int64_t high, size_t bins)
{
    uint64_t above = (uint64_t)value - (uint64_t)low, range = (uint64_t)high - (uint64_t)low, product;
    if (value >= high)
        return bins - 1;
    return __builtin_mul_overflow(above, bins, &product) ? (size_t)((unsigned __int128)above * bins / range)
                                                         : product / range;
}

struct chart *histogram_chart(struct arena *arena, const int64_t *values, size_t count, int64_t low, int64_t high,
                              size_t bins, enum unit unit)
{
    struct chart *chart = chart_new(arena, CHART_HISTOGRAM, bins);
    for (size_t i = 0; i < count; i++)
        chart->values[histogram_bin(values[i], low, high, bins)]++;
    chart->x_title = unit == UNIT_NS ? "duration" : "value";
    chart->y_title = "calls";
    chart->x_unit = unit;
    chart->x_min = (double)low;
    chart->x_max = (double)high;
    chart_fit(chart);
    return chart;
}

struct chart *sequence_chart(struct arena *arena, const int64_t *values, size_t count, size_t resolution,
                             enum unit unit)
{
    struct chart *chart = chart_new(arena, CHART_LEVELS, MIN(count, resolution));
    chart->lows = ARENA_NEW(arena, double, chart->count);
    for (size_t part = 0, i = 0; part < chart->count; part++) {
        int64_t low = INT64_MAX, high = INT64_MIN;
        for (size_t end = (part + 1) * count / chart->count; i < end; i++) {
            low = MIN(low, values[i]);
            high = MAX(high, values[i]);
        }
        chart->lows[part] = (double)low;
        chart->values[part] = (double)high;
    }
    chart->x_title = "call";
    chart->y_title = unit == UNIT_NS ? "duration" : "value";
    chart->x_unit = UNIT_COUNT;
    chart->y_unit = unit;
    chart->x_min = 1;
    chart->x_max = (double)count;
    chart_fit(chart);
    return chart;
}
