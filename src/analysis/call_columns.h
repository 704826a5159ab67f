/* What a table of calls is made of, and its cells. Every cell is a number: that of a text is the text's id. */
#pragma once

#include "analysis/selection.h"
#include "analysis/table.h"

enum { ROWS_PER_BLOCK = 64 };

/* Rows that follow each other on one lane. */
struct lane_run {
    uint32_t lane, end_row;
};

/* The context of a table. A row is only its span's index, since there may be millions. Its lane is that of its run. */
struct calls {
    const struct naming *naming;
    const struct selection *selection;
    struct selection *owned;
    VEC(struct lane_run) runs;
    VEC(uint32_t) run_of_block;  /* that has the block's first row */
    const struct depths *depths; /* NULL for whole calls */
    struct depths *owned_depths;
    const int64_t *lengths; /* by row, for whole calls; else NULL */
};

extern const struct columns call_columns;

static inline struct span_ref calls_span(const struct table *table, size_t row)
{
    const struct calls *calls = table->context;
    const struct lane_run *run = &calls->runs.items[calls->run_of_block.items[row / ROWS_PER_BLOCK]];
    while (row >= run->end_row)
        run++;
    return (struct span_ref){ run->lane, *TABLE_ROW(table, uint32_t, row) };
}

/* One column for COUNT spans of a lane, whether or not they have rows. A cell may be ABSENT, and a text is given as
 * its entry in TEXT_RANKS. The result is ROOM, or a part of the lane. */
const int64_t *call_cells(const struct calls *calls, size_t column, const uint32_t *text_ranks, struct span_ref first,
                          uint32_t count, int64_t *room);
/* Whether it is plain that all spans of the lane have the same cell. */
bool call_cells_are_alike(const struct lane *lane, size_t column);
/* For a column that a span's label decides: the id of that label's text. Otherwise ABSENT. */
int64_t call_label_text(const struct naming *naming, size_t column, size_t label);
/* The ids of texts run from 0 up to this. */
size_t call_text_count(const struct naming *naming);
const char *call_text(const struct naming *naming, size_t id);
