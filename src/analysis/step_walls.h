/* How long the steps in scope take, and which of them stand out. */
#pragma once

#include "analysis/scope.h"

struct step_walls {
    VEC(int64_t) numbers; /* ascending */
    VEC(int64_t) walls;   /* of each number: the longest on any rank */
    int64_t median_ns;    /* ABSENT with no steps */
};

/* The steps that start in the range, on the ranks in scope. */
bool step_is_in_scope(const struct profile *profile, const struct scope *scope, const struct step *step);
void step_walls_init(struct step_walls *walls, const struct profile *profile, const struct scope *scope);
void step_walls_free(struct step_walls *walls);

static inline bool is_outlier(int64_t wall_ns, int64_t median_ns)
{
    return median_ns > 0 && wall_ns - median_ns > median_ns;
}
