/* What goes into a saved profile, renumbered so that nothing out of scope leaves a trace. See input/saved.h. */
#pragma once

#include "analysis/selection.h"
#include "input/saved.h"

/* Old ids to new ones and back. */
struct renumbering {
    uint32_t *new_ids; /* NO_ID where left out */
    VEC(uint32_t) old_ids;
};

struct sample_run {
    uint32_t series;
    size_t first, end;
};

struct export_plan {
    const struct profile *profile;
    struct selection *selection;
    struct renumbering recordings, lanes, labels, shapes, steps, calls, series;
    struct lane_plan {
        uint8_t *kept;       /* NULL if the whole lane is */
        uint32_t *positions; /* of each span's nearest kept ancestor, or of itself */
    } * lane_plans;
    struct window *extents; /* by recording; the end is inside */
    VEC(struct sample_run) samples;
    int64_t row_count;
    bool uses[SAVED_FIELD_COUNT];
};

struct export_plan *export_plan_new(const struct query *query, struct error *err);
void export_plan_free(struct export_plan *plan);
void export_write_header(const struct export_plan *plan, struct buffer *out);
/* Fills OUT with one field of COUNT spans of a lane. */
void export_span_field(const struct export_plan *plan, uint32_t lane, const uint32_t *spans, size_t count,
                       enum saved_field field, int64_t *out);
void export_sample_row(const struct export_plan *plan, uint32_t series, size_t index, int64_t cells[SAVED_FIELD_COUNT]);

static inline bool export_keeps(const struct export_plan *plan, uint32_t lane, uint32_t index)
{
    return plan->lanes.new_ids[lane] != NO_ID && (!plan->lane_plans[lane].kept || plan->lane_plans[lane].kept[index]);
}
