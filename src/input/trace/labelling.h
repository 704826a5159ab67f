/* Moves a trace's spans into the profile: the dialect turns signatures into labels, and lanes get their names, their
 * order and one side each. */
#pragma once

#include "input/dialect/dialect.h"

/* What later passes need to know of a label and the store does not keep. Labels made after it have no entry. */
struct label_mark {
    int64_t step; /* as in struct meaning */
    bool launches_kernel;
};

struct label_marks {
    VEC(struct label_mark) by_label;
};

void label_lanes(struct trace *trace, const struct dialect *dialect, struct label_marks *marks);
