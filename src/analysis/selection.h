/* A scope worked out for one profile: which spans it keeps, and the row that each belongs to. Every analysis of spans
 * reads them through this, so they cannot disagree about what a call or a row is. */
#pragma once

#include "analysis/scope.h"
#include "base/parallel.h"

enum { SELECTION_BATCH = 2048, NOT_A_CALL = -1 };

struct lane_range {
    uint32_t first, end; /* the spans that start in the range; empty on a lane of another side or rank */
    bool kept;           /* by --lane too */
};

struct selection {
    const struct profile *profile;
    const struct naming *naming;
    enum group_key by;
    unsigned sides;
    int64_t min_dur_ns;
    bool omits_device_time;
    struct lane_range *lanes;
    uint8_t *steps_kept;    /* NULL if all are */
    bool looks_past_labels; /* to keep a span, or to find its row */

    size_t row_count;
    VEC(const char *) row_names; /* empty where a row is the id of its name, as for labels and shapes */
    uint32_t *label_rows;        /* NO_ID if the label is left out; otherwise its row, if rows go by label */
    uint32_t *lane_rows, *step_rows;

    /* Where device spans that share a launching call are one call: its length, and the span that stands for it. */
    int64_t *call_ns;
    struct span_ref *call_heads;
    struct arena arena;
};

/* USUAL_SIDES applies if the scope names none. It keeps no pointer to the scope. NULL on error. */
struct selection *selection_new(const struct query *query, unsigned usual_sides, struct error *err);
void selection_free(struct selection *selection);

/* Steps through one lane's range. No batch crosses a multiple of SELECTION_BATCH. */
struct span_batch {
    uint32_t lane, first, count;
    uint32_t rows[SELECTION_BATCH]; /* NO_ID for a span that is left out */
};

/* Set BATCH->count to 0 before the first call for a lane. Stops early on cancel. */
bool selection_next(const struct selection *selection, uint32_t lane, struct span_batch *batch);

/* The same from any span in a lane's range, for at most COUNT spans. */
bool selection_read(const struct selection *selection, struct span_ref first, uint32_t count, struct span_batch *batch);

/* For each span of a batch: the call's length if the span stands for one, else NOT_A_CALL. It may lie in ROOM. */
const int64_t *selection_call_lengths(const struct selection *selection, const struct span_batch *batch,
                                      int64_t room[SELECTION_BATCH]);

#define EACH_BATCH(batch, selection, lane) for ((batch).count = 0; selection_next((selection), (lane), &(batch));)

/* Cuts the spans in scope into PART_COUNT parts, the same each time, and visits the parts in parallel. */
typedef void batch_visitor(void *context, const struct span_batch *batch, size_t part);
void selection_visit(const struct selection *selection, size_t part_count, batch_visitor *visit, void *context);
/* The same for a visitor that needs no fixed parts: it is told its worker in their place. A worker gets its batches in
 * order, with gaps, and a slow one gets fewer. */
void selection_share_out(const struct selection *selection, size_t workers, batch_visitor *visit, void *context);
/* How many parts or threads pay, if each needs a copy of so many rows. */
size_t selection_part_count(const struct selection *selection, size_t copied_rows);

/* For a span in a lane's range that is not folded, and whose label has LABEL_ROW. NO_ID if it is left out. */
uint32_t selection_regroup(const struct selection *selection, struct span_ref span, uint32_t label_row)
    __attribute__((pure));

static inline uint32_t selection_group_of(const struct selection *selection, struct span_ref span)
{
    uint32_t row = selection->label_rows[profile_lane(selection->profile, span)->label[span.index]];
    return selection->looks_past_labels ? selection_regroup(selection, span, row) : row;
}

static inline const char *selection_row_name(const struct selection *selection, uint32_t row)
{
    if (selection->by >= BY_LANE)
        return selection->row_names.items[row];
    return row ? naming_text(selection->naming, row) : selection->by == BY_SHAPE ? "(no shape)" : "(none)";
}

static inline bool rows_go_by_label(enum group_key by)
{
    return by != BY_SHAPE && by < BY_LANE;
}

size_t selection_span_bound(const struct selection *selection); /* at least as many as it keeps */
/* Self time on its sides in the range, steps and ranks, before any other filter. */
int64_t selection_whole_ns(const struct selection *selection);
