/* Which single calls, and when? Spans are listed unfolded. */
#pragma once

#include "analysis/page.h"
#include "analysis/selection.h"

extern const struct columns call_columns;

/* NULL on error. */
struct table *calls_table(const struct query *query, struct error *err);
struct span_ref calls_span(const struct table *table, size_t row);
/* A few calls in the order given, each shown by the span that stands for it and with the length of the whole call.
 * It borrows the selection and the lengths. */
struct table *whole_calls_table(const struct selection *selection, const struct span_ref *spans, const int64_t *lengths,
                                size_t count);
