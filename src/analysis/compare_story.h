/* A comparison in words: the answer first, and the details of one row. */
#pragma once

#include "analysis/compare.h"

/* NAMES label the two sides; either may be NULL. */
void compare_describe(const struct table *table, const char *const names[2], struct page *page);
void compare_row_details(const struct table *table, size_t row, struct page *page);
