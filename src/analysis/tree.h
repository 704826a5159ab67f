/* Under which callers? */
#pragma once

#include "analysis/page.h"
#include "analysis/path_sums.h"

/* An inverted tree follows callers this far, since deep recursion would make it grow with the square of the depth. */
enum { MOST_CALLERS = 128 };
/* A row is hot if it has at least one part in so many of the time. */
enum { HOT_SHARE = 10 };

/* Most rows have one path, and borrow its sum, since there may be a million and each filter makes them anew. */
struct tree_row {
    const struct path_sum *sum;
    uint32_t name_id;
    uint32_t parent; /* a row, always an earlier one; or NO_ID */
    uint32_t descendants;
    uint32_t depth : 29;
    uint32_t has_calls : 1; /* top down; else it is only on the way to rows that have */
    uint32_t owns_sum : 1;
    uint32_t is_cut : 1; /* in a preview: the rows under it are missing, or lack some of their calls */
};

struct tree {
    const struct naming *naming;
    struct path_sums *own_sums; /* or NULL */
    bool is_inverted, has_device;
    int64_t whole_ns;
    const uint8_t *open; /* by row, for the explorer's fold marks; NULL shows none */
    struct buffer text;  /* of the last path or indented name asked for, so the table is for one thread */
};

extern const struct columns tree_columns;

/* The host's calls, unless the scope asks for the device, whose work then hangs under the calls that launched it.
 * PATHS may be NULL, and they are then found anew. NULL on error. */
struct table *tree_table(const struct query *query, const struct call_paths *paths, bool inverted, struct error *err);
/* The same, from SUMS of the query's scope without its filter. It borrows them. Where there are more than
 * MOST_INVERTED rows to invert, it may make only the roots, as a preview. */
struct table *tree_table_of(const struct query *query, const struct path_sums *sums, bool inverted,
                            size_t most_inverted, struct error *err);
/* A part of the host's tree, top down, in which hot rows have all their children. NULL on error, or where it cannot
 * be made. */
struct table *tree_preview(const struct query *query, struct error *err);
/* COUNT rows depth first, with siblings sorted by COLUMN. ROWS ascend and hold their parents; NULL is all of them.
 * Free with mem_free. */
uint32_t *tree_order(const struct table *table, const uint32_t *rows, size_t count, size_t column, bool reverse);
/* The same for the first WANTED roots and all rows under them, which are *COUNT. */
uint32_t *tree_first_rows(const struct table *table, size_t column, bool reverse, size_t wanted, size_t *count);
/* Names from the root down, joined by semicolons. Valid until the next call on this table. */
const char *tree_path(const struct table *table, size_t row);

static inline const struct tree_row *tree_row_at(const struct table *table, size_t row)
{
    return TABLE_ROW(table, struct tree_row, row);
}

static inline const char *tree_name(const struct table *table, size_t row)
{
    return naming_text(((const struct tree *)table->context)->naming, tree_row_at(table, row)->name_id);
}

static inline bool tree_row_is_hot(const struct table *table, size_t row)
{
    const struct tree *tree = table->context;
    return !tree->is_inverted && tree_row_at(table, row)->sum->total_ns >= tree->whole_ns / HOT_SHARE;
}
