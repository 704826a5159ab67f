/* Where does the time go? */
#pragma once

#include "analysis/page.h"
#include "analysis/percentiles.h"

struct op_row {
    const char *name, *op;
    int64_t count, total_ns, self_ns, min_ns, p50_ns, p95_ns, p99_ns, max_ns, device_ns;
    double pct, mean_ns, std_ns;
    struct span_ref slowest;
    uint32_t group; /* its row in the selection */
    enum kind kind;
};

/* The op and the kind with most of a row's time. */
struct main_label {
    uint32_t op;
    enum kind kind;
};

/* The context of an op table, whose rows are those of its totals. */
struct ops {
    struct selection *selection;
    struct totals totals;
    struct main_label *main_labels;  /* by summed row */
    struct percentiles *percentiles; /* by summed row; NULL until they are added */
    bool with_device;
    int64_t self_ns, whole_ns, wait_ns, largest_ns;
};

extern const struct columns op_columns;

/* Percentiles are absent until ops_add_percentiles. NULL on error. */
struct table *ops_table(const struct query *query, struct error *err);
struct op_row ops_row(const struct table *table, size_t row);
/* The span to show for a row's slowest call: of the kernels that make one call, the longest. */
struct span_ref ops_slowest_span(const struct table *table, size_t row);
void ops_add_percentiles(struct table *table);
/* The same in two steps: the first leaves the table as it is, and the second takes over the first's result. */
struct percentiles *ops_find_percentiles(const struct table *table);
void ops_set_percentiles(struct table *table, struct percentiles *percentiles);
/* One line about the rows that KEPT marks, or about all of them for NULL. */
const char *ops_caption(const struct table *table, const uint8_t *kept, struct arena *arena);
/* For each row, whether a filter that keeps LABELS_KEPT keeps it. NULL if it keeps only a part of some row, which
 * must then be added up again. Free with mem_free. */
uint8_t *ops_rows_kept(const struct table *table, const uint8_t *labels_kept);
/* Raw kernel names make a poor first screen, so the device opens by op if host ops launched most of its time. */
enum group_key ops_first_key(const struct query *query);
