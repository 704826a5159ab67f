/* A pane draws cells and answers actions. It reads no keys, runs no loop, and asks the worker for anything slow. */
#pragma once

#include "draw/table.h"
#include "tui/keys.h"
#include "tui/worker.h"

struct explorer;

enum { PANE_SLOTS = 6 };

/* The start of every pane's own struct. */
struct pane {
    const struct pane_type *type;
    struct explorer *explorer;
    struct result *slots[PANE_SLOTS];
    int y, height; /* on the screen, with its title line */
    bool is_alone;
};

struct pane_type {
    const char *title;
    size_t size;
    const struct key_group *keys[5]; /* tried in order, before the global keys; ends with NULL */
    bool (*has_data)(const struct explorer *explorer);
    /* False if it lacks nothing. Called whenever anything may have changed. */
    bool (*need)(struct pane *pane, struct need *need);
    /* The first row is a rule for its title, which it may add to from X on. Any size may come, 0 included. */
    void (*draw)(struct pane *pane, struct canvas canvas, int x);
    bool (*act)(struct pane *pane, enum action action); /* false if it has no use for the action */
    /* The rest may be NULL. */
    bool (*need_later)(struct pane *pane, struct need *need); /* asked once no pane lacks anything else */
    const char *(*own_title)(struct pane *pane);
    void (*click)(struct pane *pane, int x, int y);
    bool (*offers)(struct pane *pane, enum action action); /* whether to hint at it now */
    int (*wanted_height)(struct pane *pane);
    const char *(*selected_text)(struct pane *pane);
    bool (*table)(struct pane *pane, struct table_view *view);
    void (*forget)(struct pane *pane); /* frees all that it holds about the profile, besides its slots */
    const struct listing_type *listing;
};

/* In the order of the views that show them alone. */
extern const struct pane_type ops_pane, timeline_pane, memory_pane, tree_pane, steps_pane, ranks_pane, compare_pane,
    columns_pane, allocations_pane, calls_pane, devices_pane, details_pane;

/* Fills NEED and returns true, unless its slot already holds a result with its stamp. */
static inline bool lacks(struct need *need, struct need wanted)
{
    *need = wanted;
    return !*wanted.slot || (*wanted.slot)->stamp != wanted.stamp;
}

/* Lets go of all that the pane holds about the profile. */
void pane_clear(struct pane *pane);
/* Adds a text to a pane's title line, and returns the x after it. */
int draw_caption(struct canvas canvas, int x, const char *text, unsigned style);
/* Moves *CURSOR among COUNT rows, for the actions of `moving_keys` that do. */
bool move_cursor(size_t *cursor, size_t count, int page_rows, enum action action);
/* Moves *TOP as little as keeps the cursor in sight and the rows full. */
void scroll_to_cursor(size_t *top, size_t cursor, size_t count, int rows);
