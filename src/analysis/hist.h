/* Always slow, or only sometimes? */
#pragma once

#include "analysis/call_lists.h"

enum { USUAL_BINS = 20 };

struct hist_request {
    size_t bins;
    bool of_value;      /* Spark's counts, not durations */
    bool with_sequence; /* also chart the calls in start order */
    bool with_charts, with_data;
    size_t resolution;
};

extern const struct columns hist_columns;

/* For the COUNT rows of the op table in ROWS. The page's data has a row for each bin. */
void hist_describe(const struct table *ops, const uint32_t *rows, size_t count, const struct hist_request *request,
                   struct page *page);
/* Adds the charts of one row's calls, of which there is at least one. */
void hist_add_charts(struct call_list calls, const struct hist_request *request, struct page *page);
