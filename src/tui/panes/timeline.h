/* The timeline pane's state, shared by the file that draws it and the file that moves about in it. */
#pragma once

#include "analysis/timeline/view.h"
#include "tui/explorer.h"

enum { SLOT_KEPT, SLOT_LIT };

struct timeline_pane {
    struct pane pane;
    uint32_t *rows_shown; /* by track, when the pane is alone; 0 until first laid out */
    line_list lines;
    uint64_t lines_stamp, fold_version;
    struct timeline_line at; /* the line that the cursor is on, whatever is folded */
    size_t cursor, top;
    struct span_ref chosen; /* by a key that names a span; until the cursor moves */
    int64_t chosen_cursor_ns;
    bool has_chosen, has_moved;
    struct window gap; /* the last one gone to */
};

/* False until the index is ready. Brings the lines up to date. */
bool timeline_pane_view(struct timeline_pane *pane, struct timeline_view *view);
/* The chosen span, or else the one under the cursor, or NO_SPAN. */
struct span_ref timeline_pane_selection(struct timeline_pane *pane, const struct timeline_view *view);
/* Moves the cursor to a span, unfolding its lane if need be. With FIT, zooms so that it is plain to see. */
void timeline_pane_choose(struct timeline_pane *pane, struct span_ref span, bool fit);
bool timeline_pane_act(struct pane *pane, enum action action);
void timeline_pane_click(struct pane *pane, int x, int y);
