/* The samples that a comparison judges by: each row's self time in each step. */
#pragma once

#include "analysis/ops.h"

struct quartiles {
    int64_t p25, p50, p75;
};

static inline bool quartiles_are_apart(struct quartiles a, struct quartiles b)
{
    return b.p25 > a.p75 || a.p25 > b.p75;
}

struct step_samples {
    size_t step_count;       /* 0 if the one sample is the whole self time */
    struct quartiles *rows;  /* by row of the op table */
    struct quartiles totals; /* of all its rows together */
    struct quartiles walls;  /* only with steps */
    /* A cell is a row's time in one step. Only those with spans are listed: rows times steps could be billions. */
    size_t cell_count;
    int64_t *cell_keys; /* ascending: an id_pair of the row, and the step's place among those in scope */
    int64_t *cell_times;
};

size_t count_steps_in_scope(const struct query *query);
void step_samples_init(struct step_samples *samples, const struct query *query, const struct table *ops, bool by_step);
/* The totals of only the rows that KEPT marks. */
struct quartiles step_samples_totals(const struct step_samples *samples, const uint8_t *kept);
void step_samples_free(struct step_samples *samples);
