/* Moves a trace's spans into the profile: the dialect turns signatures into labels, and lanes get their names, their
 * order and one side each. */
#pragma once

#include "input/dialect/dialect.h"

/* What later passes need to know of labels and the store does not keep. Few labels have any of it. */
enum { MARKS_STEP = 1, LAUNCHES_KERNEL = 2 };

struct label_marks {
    VEC(uint8_t) by_label; /* labels made after this pass have no entry */
    struct idmap step_places;
    VEC(int64_t) steps; /* as in struct meaning */
};

/* For a label that marks a step: its number, or how to find that. */
int64_t label_marks_step(const struct label_marks *marks, uint32_t label);
void label_marks_free(struct label_marks *marks);

void label_lanes(struct trace *trace, const struct dialect *dialect, struct label_marks *marks);
