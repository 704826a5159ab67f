/* A set of spans, indexed so that a timeline cell can ask whether any of them is in it. */
#pragma once

#include "analysis/selection.h"
#include "analysis/timeline/index.h"

/* A bit for each span of a row, or of a whole lane. */
struct mark_set {
    uint64_t *bits;    /* NULL if none is marked */
    int64_t *reach_ns; /* by word: the latest end of a marked span in the words before it */
};

struct lane_marks {
    struct mark_set whole, *rows;
};

struct marks {
    struct lane_marks *lanes;
    struct arena arenas[MAX_WORKERS];
};

/* The spans of one row of SELECTION or, for NO_ID, all that it keeps. Only to be freed, if cancelled. */
struct marks *marks_new(const struct timeline *timeline, const struct selection *selection, uint32_t group);
void marks_free(struct marks *marks);
/* Whether a marked span before PLACE lasts past a time. A span of no length lasts one nanosecond. */
bool mark_set_reaches(const struct mark_set *set, const struct timeline_row *row, uint32_t place, int64_t time_ns);
/* The next marked span after FROM, or before it, by start and then by lane and index. FROM may be NO_SPAN, to go by
 * TIME_NS alone. NO_SPAN if there is none. */
struct span_ref marks_next(const struct marks *marks, const struct profile *profile, struct span_ref from,
                           int64_t time_ns, bool forward);
