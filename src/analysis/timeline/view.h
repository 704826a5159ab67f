/* A look at the timeline: which lines are shown, and what is in each cell of a line. */
#pragma once

#include "analysis/timeline/marks.h"

enum { OP_COLOURS = 12 };

#define FOLDED_ROW (NO_ID - 1)
#define GROUP_HEADING NO_ID

struct timeline_line {
    uint32_t track;
    uint32_t row; /* or one of the two above */
};

typedef VEC(struct timeline_line) line_list;

struct timeline_view {
    const struct timeline *timeline;
    const struct naming *naming;
    const uint8_t *colours; /* by label */
    struct window window;
    const struct marks *lit;  /* the spans that stand out, or NULL */
    const struct marks *kept; /* the spans that are not dimmed; NULL for all */
    const struct timeline_line *lines;
    size_t line_count;
};

struct timeline_cell {
    struct span_ref span; /* the longest in the cell, or NO_SPAN */
    float busy;           /* 0 to 1 */
    bool lit, dimmed;
};

/* What to write on a span's bar. Spark's keys are long and alike, so there it is their short name. */
const char *bar_label(const struct timeline_view *view, struct span_ref span);
/* Out of scope, aside or waiting. The cell must have a span. */
bool cell_is_faint(const struct timeline_view *view, struct timeline_cell cell);
/* For each label, the colour of its op. The ops with most time get colours of their own. Free with mem_free. */
uint8_t *op_colours(const struct naming *naming);
/* ROWS_SHOWN gives, by track, how many of its rows to show: 1 folds it, and 0 leaves it out. With HEADINGS, a process
 * with several tracks gets a line of its own. */
void timeline_lay_out(const struct timeline *timeline, const uint32_t *rows_shown, bool headings, line_list *lines);
/* For each track, 1 if the selection has spans on it, else 0. Free with mem_free. */
uint32_t *tracks_in_selection(const struct selection *selection);
void timeline_fill_cells(const struct timeline_view *view, struct timeline_line line, size_t width,
                         struct timeline_cell *cells);

struct legend_entry {
    const char *op;
    uint8_t colour;
    double cells;
};

/* The ops on screen. All zeroes is empty. */
struct legend {
    struct idmap index;
    VEC(struct legend_entry) entries;
};

void legend_add_cells(struct legend *legend, const struct timeline_view *view, const struct timeline_cell *cells,
                      size_t width);
/* Puts first the ops that take most cells. */
void legend_sort(struct legend *legend);
void legend_free(struct legend *legend);
