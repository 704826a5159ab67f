/* Which single calls, and when? Spans are listed unfolded. */
#pragma once

#include "analysis/page.h"
#include "analysis/selection.h"

extern const struct columns call_columns;

/* Each row is a struct span_ref. NULL on error. */
struct table *calls_table(const struct query *query, struct error *err);
/* A few calls in the order given, each shown by the span that stands for it and with the length of the whole call.
 * It borrows the selection and the lengths. */
struct table *whole_calls_table(const struct selection *selection, const struct span_ref *spans, const int64_t *lengths,
                                size_t count);
