/* A pane that is a table. Scrolling, sorting and selecting live here, once.
 *
 * Its rows come in three stages, so that each change redoes as little as it can: the table, its order, and the part
 * of that order which is shown. Of a long table only the front is sorted at first, and the rest once that is drawn.
 * Where even the table is slow to make, a pane may first make a preview: a table of only the rows in sight. */
#pragma once

#include "tui/explorer.h"

enum { SLOT_TABLE, SLOT_SORTED, SLOT_SHOWN, SLOT_PREVIEW, SLOT_EXTRA };
enum { FRONT_ROWS = 250, ROWS_QUICK_TO_SORT = 65536 };

struct listing {
    struct pane pane;
    bool started;
    size_t sort;
    bool reverse;
    struct column_choice chosen;
    size_t cursor, top, scroll;
    uint64_t seen_serial; /* of the result that the cursor is a place in */
    char *followed;       /* the name of a row that the user chose, which the cursor stays on; or NULL */
    size_t seen_skipped;  /* the rows of the whole list that come before that result */
    bool keeps_place;     /* in the next result, which has more of the same list */
    bool wants_end;       /* the cursor goes there once the rest is sorted */
    struct table_layout layout;
    int header_y;
    unsigned variant; /* the pane's own setting for its table, which is a task's `number` */
    bool narrowed;    /* and for its third stage, which is a task's `flag` */
};

struct listing_type {
    const struct columns *columns;
    /* Fills the page of the task's result, with the table as its data. The page's other parts go above the table. */
    bool (*answer)(struct task *task, struct error *err);
    unsigned dependences; /* of that answer, as explorer_stamp takes them */
    /* The rest may be NULL. */
    void (*sort)(struct task *task, bool only_front);     /* fills the result's order and counts */
    bool (*narrow)(struct task *task, struct error *err); /* from the sorted source to the rows shown */
};

bool listing_need(struct pane *pane, struct need *need);
bool listing_need_later(struct pane *pane, struct need *need);
void listing_draw(struct pane *pane, struct canvas canvas, int x);
bool listing_act(struct pane *pane, enum action action);
void listing_click(struct pane *pane, int x, int y);
const char *listing_selected_text(struct pane *pane);
bool listing_table(struct pane *pane, struct table_view *view);
void listing_forget(struct pane *pane);

/* The members of a pane_type: those that most listings share, and all for one that adds only its own actions. */
#define LISTING_MEMBERS                                                                                           \
    .draw = listing_draw, .click = listing_click, .selected_text = listing_selected_text, .table = listing_table, \
    .forget = listing_forget
#define PLAIN_LISTING \
    LISTING_MEMBERS, .size = sizeof(struct listing), .need = listing_need, .need_later = listing_need_later

/* Takes its settings from the command line, the first time. listing_need calls it. */
void listing_start(struct listing *listing);
/* Of all that its table depends on. */
uint64_t listing_table_stamp(const struct listing *listing);
uint64_t listing_order_stamp(const struct listing *listing); /* and its order too */
/* Whether it lacks a preview, which RUN makes from SOURCE. The task's `number` and `flag` say how to sort it. */
bool listing_need_preview(struct listing *listing, bool (*run)(struct task *task, struct error *err),
                          struct result *source, int choice, struct need *need);
/* For such a RUN: gives the result TABLE, in order. */
void listing_sort_preview(struct task *task, struct table *table);
/* Turns a need for the rows behind a preview into one that no frame waits for. Always true. */
bool listing_put_off(const struct listing *listing, struct need *need);

/* The result on screen, or NULL if there is none yet. */
struct result *listing_shown(struct listing *listing);
/* The selected row's place in that result's table, or SIZE_MAX. */
size_t listing_selected_row(struct listing *listing);
/* Opens the details of the selected row. */
void listing_open_row(struct listing *listing, enum subject_kind kind);
/* For a `narrow`: keeps the sorted source's rows that KEPT marks, or all of them for NULL. */
void listing_keep_rows(struct task *task, const uint8_t *kept);
/* A `narrow` for rows that have only their name to match. */
bool listing_narrow_by_name(struct task *task, struct error *err);
/* For a `narrow` that had to make a table of its own: takes it over, and keeps rows likewise, sorted as the source is.
 */
void listing_sort_own_table(struct task *task, struct table *table, const uint8_t *kept);
