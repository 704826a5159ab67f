/* What changed between two profiles, and is it more than noise? */
#pragma once

#include "analysis/step_samples.h"

enum verdict { VERDICT_SAME, VERDICT_SLOWER, VERDICT_FASTER, VERDICT_ADDED, VERDICT_REMOVED };

struct compare_row {
    const char *name, *op;
    const struct op_row *sides[2]; /* NULL where it is absent */
    enum verdict verdict;
    int64_t delta_ns;
    double delta_pct, ratio;
};

/* The context of a compare table. */
struct comparison {
    struct table *ops[2];
    struct op_row *figures[2]; /* of their rows */
    struct step_samples samples[2];
    enum group_key by;
    bool is_filtered;
    bool is_borrowed; /* all that it points to is another table's */
    int64_t largest_delta_ns;
};

extern const struct columns compare_columns;

/* The two QUERIES share one scope. Unless KEEP_KEY, rows by name may be joined by op instead. NULL on error. */
struct table *compare_table(const struct query queries[2], bool keep_key, struct error *err);
/* The same, from WHOLE: the table of those queries without their filter. It may borrow from that. */
struct table *compare_narrow(const struct table *whole, const struct query queries[2], bool keep_key,
                             struct error *err);
/* Whether B is slower than A by over PERCENT, beyond noise. If so, WHY gets a sentence. */
bool compare_exceeds(const struct table *table, double limit_pct, struct buffer *why);
/* Whether these two producers name the same op types differently, so that the `samediff` rules are needed. */
bool compare_needs_samediff_names(const struct profile *a, const struct profile *b);
