/* Everything about one row of an op table. */
#pragma once

#include "analysis/ops.h"

/* The page borrows the table. */
void row_details(const struct table *ops, uint32_t row, size_t resolution, struct page *page);
