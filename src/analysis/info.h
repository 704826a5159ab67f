/* What is this file, and can I trust it? */
#pragma once

#include "analysis/page.h"
#include "analysis/scope.h"

extern const struct columns info_columns;

/* The notices are in the data, but not among the lines. */
void info_describe(const struct query *query, struct page *page);
/* A line for each notice, or one that says there is none. */
void notices_describe(const struct profile *profile, struct page *page);
