/* What is in each column of a log? */
#pragma once

#include "analysis/page.h"
#include "analysis/scope.h"

enum { COLUMN_PERCENTILES = 7 };

struct column_row {
    const char *name, *type, *top;
    int64_t count, missing, distinct, zero, negative, positive, at_min, at_max;
    struct value min, max, percentiles[COLUMN_PERCENTILES];
    double mean, std, variance;
    const struct chart *chart;
};

extern const struct columns column_columns;

/* The columns whose name the filter keeps. NULL on error, as when the profile is no log. */
struct table *columns_table(const struct query *query, struct error *err);
/* A title, the figures and the chart of one column. */
void column_describe(const struct table *table, size_t row, struct page *page);
