/* Everything about one span, its args included. */
#pragma once

#include "analysis/page.h"
#include "analysis/scope.h"

/* It reads the span's file, so only one thread at a time may call it. */
void span_details(const struct query *query, const char *lane_name, struct span_ref span, struct page *page);
/* A kernel's launch, or the first device work launched from inside a host span. NO_SPAN if there is none. */
struct span_ref span_counterpart(const struct profile *profile, struct span_ref span);
