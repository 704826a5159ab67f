/* The call tree, with rows that fold. It opens along the hottest path. */
#include "tui/panes/listing.h"

#include "analysis/tree.h"

enum { SLOT_PATHS = SLOT_EXTRA, SLOT_SUMS };

struct tree_pane {
    struct listing listing;
    uint8_t *open;        /* by row */
    uint64_t open_serial; /* of the table that this is for */
};

static bool make_index(struct task *task, struct error *err)
{
    task->result->paths = call_paths_new(task->query.naming, err);
    return task->result->paths != NULL;
}

static bool add_up(struct task *task, struct error *err)
{
    task->result->path_sums = path_sums_new(&task->query, task->need.source->paths, err);
    return task->result->path_sums != NULL;
}

static bool answer(struct task *task, struct error *err)
{
    struct table *table = tree_table_of(&task->query, task->need.borrowed->path_sums, task->need.number, err);
    if (table)
        page_main_table(&task->result->page, table);
    return table != NULL;
}

static const struct tree_row *row_of(const struct result *result, size_t row)
{
    return TABLE_ROW(result->table, struct tree_row, row);
}

static bool has_good_share(const struct result *result, size_t row)
{
    enum { SHARE = 10 };
    const struct tree *about = result->table->context;
    return !about->is_inverted && row_of(result, row)->sum.total_ns >= about->whole_ns / SHARE;
}

/* The front of a tree is the roots, and what lies under the rows that are open at first. */
static void sort(struct result *result, bool only_front)
{
    size_t row_count = result->table->row_count;
    uint32_t *front = only_front ? NEW_UNCLEARED(uint32_t, row_count) : NULL;
    if (front) {
        uint8_t *shows_children = NEW_UNCLEARED(uint8_t, row_count);
        result->count = 0;
        for (uint32_t row = 0; row < row_count; row++) {
            bool is_shown = row_of(result, row)->parent == NO_ID || shows_children[row_of(result, row)->parent];
            shows_children[row] = is_shown && has_good_share(result, row);
            front[result->count] = row;
            result->count += is_shown;
        }
        mem_free(shows_children);
    }
    result->unsorted_count = row_count - result->count;
    result->order = tree_order(result->table, front, result->count, result->sort, result->reverse);
    mem_free(front);
}

/* With a filter every row leads to a match, so all are open at first if they are few. */
static void open_at_first(struct tree_pane *tree, const struct result *sorted)
{
    enum { FEW_ROWS = 200 };
    size_t row_count = sorted->table->row_count;
    bool all = tree->listing.pane.explorer->filter && row_count < FEW_ROWS;
    mem_free(tree->open);
    tree->open = NEW_ARRAY(uint8_t, row_count);
    tree->open_serial = sorted->source->serial;
    for (size_t row = 0; row < row_count; row++)
        tree->open[row] = all || has_good_share(sorted, row);
}

/* Folding is cheap enough to do here and now, so the third stage never goes to the worker. */
static void show_open_rows(struct tree_pane *tree)
{
    struct result **slots = tree->listing.pane.slots, *sorted = slots[SLOT_SORTED], *shown = result_new();
    if (tree->open_serial != sorted->source->serial)
        open_at_first(tree, sorted);
    ((struct tree *)sorted->table->context)->open = tree->open;
    shown->source = result_keep(sorted);
    shown->table = sorted->table;
    shown->sort = sorted->sort;
    shown->reverse = sorted->reverse;
    shown->caption = sorted->caption;
    shown->order = NEW_UNCLEARED(uint32_t, sorted->count);
    int64_t deepest = INT64_MAX;
    for (size_t place = 0; place < sorted->count; place++) {
        uint32_t row = sorted->order[place];
        if (row_of(sorted, row)->depth > deepest)
            continue;
        shown->order[shown->count++] = row;
        deepest = tree->open[row] ? INT64_MAX : row_of(sorted, row)->depth;
    }
    result_drop(&slots[SLOT_SHOWN]);
    slots[SLOT_SHOWN] = shown;
}

static void refold(struct tree_pane *tree, size_t selected_row)
{
    show_open_rows(tree);
    const struct result *shown = listing_shown(&tree->listing);
    for (size_t place = 0; place < shown->count; place++)
        tree->listing.cursor = shown->order[place] == selected_row ? place : tree->listing.cursor;
}

static bool need(struct pane *pane, struct need *need)
{
    struct tree_pane *tree = (struct tree_pane *)pane;
    struct result **index = &pane->slots[SLOT_PATHS];
    const struct result *names = pane->explorer->names;
    if (*index && (*index)->stamp != names->serial && call_paths_fit((*index)->paths, names->namings[0]))
        (*index)->stamp = names->serial;
    if (lacks(need, (struct need){ index, names->serial, make_index, .unfiltered = true }) ||
        lacks(need, (struct need){ &pane->slots[SLOT_SUMS],
                                   stamp_with(explorer_stamp(pane->explorer, ON_SPANS), pane->explorer->scope.by),
                                   add_up, *index, .unfiltered = true }))
        return true;
    if (!pane->slots[SLOT_SUMS]->path_sums)
        return false;
    if (listing_need(pane, need)) {
        need->borrowed = pane->slots[SLOT_SUMS];
        if (need->slot == &pane->slots[SLOT_SORTED] && tree->open_serial == need->source->serial)
            need->choice = SORT_ALL; /* since any row may have been opened */
        return true;
    }
    const struct result *sorted = pane->slots[SLOT_SORTED], *shown = pane->slots[SLOT_SHOWN];
    if (!sorted || (shown && shown->source == sorted))
        return false;
    if (shown && shown->source->stamp == sorted->stamp) /* the rest of the same order */
        refold(tree, listing_selected_row(&tree->listing));
    else
        show_open_rows(tree);
    return false;
}

static bool act(struct pane *pane, enum action action)
{
    struct tree_pane *tree = (struct tree_pane *)pane;
    size_t row = listing_selected_row(&tree->listing);
    const struct result *shown = listing_shown(&tree->listing);
    if (action == ACT_INVERT)
        tree->listing.variant = !tree->listing.variant;
    else if (row == SIZE_MAX)
        return false;
    else if (action == ACT_SHOW)
        explorer_show_span(pane->explorer, row_of(shown, row)->sum.slowest);
    else if (action != ACT_FOLD && action != ACT_UNFOLD_ALL && action != ACT_LEFT && action != ACT_RIGHT)
        return listing_act(pane, action);
    else if (action == ACT_UNFOLD_ALL)
        memset(tree->open, shown->count < shown->table->row_count, shown->table->row_count);
    else if (action == ACT_LEFT && !(tree->open[row] && row_of(shown, row)->has_children))
        row = row_of(shown, row)->parent == NO_ID ? row : row_of(shown, row)->parent;
    else
        tree->open[row] = action == ACT_FOLD ? !tree->open[row] : action == ACT_RIGHT;
    if (action != ACT_INVERT && action != ACT_SHOW)
        refold(tree, row);
    return true;
}

static const char *selected_text(struct pane *pane)
{
    size_t row = listing_selected_row((struct listing *)pane);
    return row == SIZE_MAX ? NULL : row_of(listing_shown((struct listing *)pane), row)->name;
}

static void forget(struct pane *pane)
{
    struct tree_pane *tree = (struct tree_pane *)pane;
    mem_free(tree->open);
    tree->open = NULL;
    listing_forget(pane);
}

static bool has_data(const struct explorer *explorer)
{
    VEC_EACH(lane, explorer_profile(explorer)->lanes)
        if (lane->nests || lane->launch)
            return true;
    return false;
}

static const struct listing_type listing = { &tree_columns, answer, .dependences = ON_SPANS | ON_FILTER, .sort = sort };

const struct pane_type tree_pane = {
    .title = "Tree",
    .size = sizeof(struct tree_pane),
    .keys = { &tree_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .need = need,
    .need_later = listing_need_later,
    .draw = listing_draw,
    .act = act,
    .click = listing_click,
    .selected_text = selected_text,
    .table = listing_table,
    .forget = forget,
    .listing = &listing,
};
