/* Which rows of a tree are open, and so which are shown. All zeroes is empty. */
#pragma once

#include "analysis/tree.h"
#include "tui/result.h"

struct folds {
    uint8_t *open;     /* by row */
    bool are_all_open; /* by the user's last word, so rows that come later are too */
};

/* The rows that are shown at first, ascending. Free with mem_free. */
uint32_t *folds_first_rows(const struct table *table, size_t *count);
/* For a sorted result that holds at least those. */
struct folds folds_at_first(const struct result *sorted, bool is_filtered);
/* Copies folds from a preview to another table of the same tree. Returns the row there of the preview's ROW, or
 * SIZE_MAX. */
size_t folds_carry_over(const struct folds *from, const struct table *preview, struct folds *to,
                        const struct table *table, size_t row);
/* A result of the rows in SORTED that no closed row hides. */
struct result *folds_show(const struct folds *folds, struct result *sorted);
