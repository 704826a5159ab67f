/* Under which callers? */
#pragma once

#include "analysis/page.h"
#include "analysis/path_sums.h"

/* An inverted tree follows callers this far, since deep recursion would make it grow with the square of the depth. */
enum { MOST_CALLERS = 128 };

struct tree_row {
    struct path_sum sum;
    const char *name;
    uint32_t parent; /* a row, always an earlier one; or NO_ID */
    bool has_children;
    int64_t depth;
};

struct tree {
    unsigned sides;
    bool is_inverted;
    int64_t whole_ns;
    const uint8_t *open; /* by row, for the explorer's fold marks; NULL shows none */
    struct buffer text;  /* of the last path or indented name asked for, so the table is for one thread */
};

extern const struct columns tree_columns;

/* The host's calls, unless the scope asks for the device, whose work then hangs under the calls that launched it.
 * PATHS may be NULL, and they are then found anew. NULL on error. */
struct table *tree_table(const struct query *query, const struct call_paths *paths, bool inverted, struct error *err);
/* The same, from SUMS of the query's scope without its filter. */
struct table *tree_table_of(const struct query *query, const struct path_sums *sums, bool inverted, struct error *err);
/* COUNT rows depth first, with siblings sorted by COLUMN. ROWS ascend and hold their parents; NULL is all of them.
 * Free with mem_free. */
uint32_t *tree_order(const struct table *table, const uint32_t *rows, size_t count, size_t column, bool reverse);
/* Names from the root down, joined by semicolons. Valid until the next call on this table. */
const char *tree_path(const struct table *table, size_t row);
