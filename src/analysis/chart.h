/* What a chart shows, apart from how: a terminal and an SVG draw the same model. */
#pragma once

#include "analysis/value.h"
#include "base/arena.h"

enum chart_kind {
    CHART_LEVELS,    /* VALUES across equal parts of the x range; NaN where there is none */
    CHART_HISTOGRAM, /* counts in equal bins */
    CHART_COUNTS,    /* a labelled bar for each value */
    CHART_STACK,     /* labelled parts of one bar that is Y_MAX long */
    CHART_HEAT,      /* a labelled cell for each value */
};

struct chart {
    enum chart_kind kind;
    const char *title; /* or NULL */
    size_t count;
    double *values;
    double *lows; /* for levels, the least in each part, where VALUES has the greatest; or NULL */
    const char **labels;
    const char *x_title, *y_title;
    enum unit x_unit, y_unit;
    double x_min, x_max, y_min, y_max;
};

struct chart *chart_new(struct arena *arena, enum chart_kind kind, size_t count);
/* Sets the y range to hold 0 and every value. */
void chart_fit(struct chart *chart);
/* The greatest value under part COLUMN of WIDTH, so that no spike is lost; NaN if there is none. */
double chart_peak_in(const struct chart *chart, size_t column, size_t width);

/* The bin of a value, among BINS equal ones from LOW to HIGH with the last closed. */
size_t histogram_bin(int64_t value, int64_t low, int64_t high, size_t bins);
struct chart *histogram_chart(struct arena *arena, const int64_t *values, size_t count, int64_t low, int64_t high,
                              size_t bins, enum unit unit);
/* VALUES in their order, in at most RESOLUTION parts. */
struct chart *sequence_chart(struct arena *arena, const int64_t *values, size_t count, size_t resolution,
                             enum unit unit);
