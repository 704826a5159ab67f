/* The call tree, with rows that fold. It opens along the hottest path. */
#include "tui/panes/listing.h"

#include "base/progress.h"
#include "tui/panes/tree_folds.h"

enum { SLOT_PATHS = SLOT_EXTRA, SLOT_SUMS };

struct tree_pane {
    struct listing listing;
    struct folds folds;
    uint64_t folds_stamp; /* of the table that they are for */
    bool awaits_rows;     /* that an unfolding will show */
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
    struct table *table = tree_table_of(&task->query, task->need.source->path_sums, task->need.number, SIZE_MAX, err);
    if (table)
        page_main_table(&task->result->page, table);
    return table != NULL;
}

/* A source is an earlier preview, only to be sorted again. That of an inverted tree borrows the sums. Where none can be
 * made, a result with no table says so. */
static bool preview(struct task *task, struct error *err)
{
    const struct result *sums = task->need.borrowed;
    struct table *table = task->need.source ? task->need.source->table
                          : sums ? tree_table_of(&task->query, sums->path_sums, true, ROWS_QUICK_TO_SORT, err)
                                 : tree_preview(&task->query, err);
    if (table)
        listing_sort_preview(task, task->need.source ? table : page_own(&task->result->page, table));
    return table ? cancel_check(err) : err->kind == ERROR_NONE;
}

/* Ascending. */
static uint32_t *rows_in(const struct result *shown, size_t *count)
{
    uint8_t *is_shown = NEW_ARRAY(uint8_t, shown->table->row_count);
    uint32_t *rows = NEW_UNCLEARED(uint32_t, shown->count);
    for (size_t place = 0; place < shown->count; place++)
        is_shown[shown->order[place]] = true;
    for (uint32_t row = 0, found = 0; found < shown->count; row++) {
        rows[found] = row;
        found += is_shown[row];
    }
    mem_free(is_shown);
    *count = shown->count;
    return rows;
}

/* The front of a tree is the rows that are shown. */
static void sort(struct task *task, bool only_front)
{
    struct result *result = task->result;
    const struct result *shown = task->need.borrowed;
    uint32_t *front = !only_front ? NULL
                      : shown     ? rows_in(shown, &result->count)
                                  : folds_first_rows(result->table, &result->count);
    result->unsorted_count = result->table->row_count - result->count;
    result->order = tree_order(result->table, front, result->count, result->sort, result->reverse);
    mem_free(front);
}

/* Folding is cheap enough to do here and now, so the third stage never goes to the worker. The cursor goes to ROW,
 * unless that is SIZE_MAX. */
static void show_open_rows(struct tree_pane *tree, struct result *sorted, size_t row)
{
    struct result **slot = &tree->listing.pane.slots[SLOT_SHOWN], *shown = folds_show(&tree->folds, sorted);
    result_drop(slot);
    *slot = shown;
    if (row == SIZE_MAX)
        return;
    tree->listing.seen_serial = shown->serial;
    for (size_t place = 0; place < shown->count; place++)
        tree->listing.cursor = shown->order[place] == row ? place : tree->listing.cursor;
}

static void show_sorted(struct tree_pane *tree, struct result *sorted)
{
    const struct result *shown = tree->listing.pane.slots[SLOT_SHOWN];
    if (shown && shown->source == sorted)
        return;
    size_t row = listing_selected_row(&tree->listing);
    uint64_t stamp = listing_table_stamp(&tree->listing);
    bool is_same_tree = shown && stamp == tree->folds_stamp;
    if (!shown || shown->table != sorted->table) {
        struct folds folds = folds_at_first(sorted, tree->listing.pane.explorer->filter != NULL);
        if (is_same_tree)
            row = folds_carry_over(&tree->folds, shown->table, &folds, sorted->table, row);
        mem_free(tree->folds.open);
        tree->folds = folds;
        tree->folds_stamp = stamp;
        tree->awaits_rows = false;
    }
    bool is_same_order = is_same_tree && shown->sort == sorted->sort && shown->reverse == sorted->reverse;
    show_open_rows(tree, sorted, is_same_order ? row : SIZE_MAX);
}

static bool need_whole_tree(struct pane *pane, struct need *need)
{
    struct result **slots = pane->slots, **index = &slots[SLOT_PATHS];
    const struct result *names = pane->explorer->names;
    if (*index && (*index)->stamp != names->serial && call_paths_fit((*index)->paths, names->namings[0]))
        (*index)->stamp = names->serial;
    uint64_t stamp = stamp_with(explorer_stamp(pane->explorer, ON_SPANS), pane->explorer->scope.by);
    if (lacks(need, (struct need){ index, names->serial, make_index, .unfiltered = true }) ||
        lacks(need, (struct need){ &slots[SLOT_SUMS], stamp, add_up, *index, .unfiltered = true }))
        return true;
    if (!slots[SLOT_SUMS]->path_sums || !listing_need(pane, need))
        return false;
    if (need->slot == &slots[SLOT_TABLE])
        need->source = slots[SLOT_SUMS];
    else if (slots[SLOT_SHOWN] && slots[SLOT_SHOWN]->table == need->source->table)
        need->borrowed = slots[SLOT_SHOWN];
    return true;
}

/* Top down, the slow part is the index; inverted, it is the rows. A preview stands in from when that is what is LACKING
 * until the whole tree is there. */
static bool wants_preview(const struct tree_pane *tree, struct result *const *lacking)
{
    const struct explorer *explorer = tree->listing.pane.explorer;
    struct result *const *slots = tree->listing.pane.slots;
    if (tree->listing.variant)
        return (lacking == &slots[SLOT_TABLE] || (lacking == &slots[SLOT_SORTED] && slots[SLOT_PREVIEW])) &&
               slots[SLOT_SUMS]->path_sums->names.nodes.count > ROWS_QUICK_TO_SORT &&
               !(explorer->filter && slots[SLOT_SUMS]->path_sums->selection->call_ns);
    return (lacking == &slots[SLOT_PATHS] || slots[SLOT_PREVIEW]) && !explorer->filter &&
           scope_sides(&explorer->scope, 1U << SIDE_HOST) == 1U << SIDE_HOST &&
           profile_span_count(explorer_profile(explorer), SIDE_HOST) > ROWS_QUICK_TO_SORT;
}

static bool need(struct pane *pane, struct need *need)
{
    struct tree_pane *tree = (struct tree_pane *)pane;
    struct result **slots = pane->slots;
    listing_start(&tree->listing);
    bool lacks_whole = need_whole_tree(pane, need);
    if (lacks_whole && wants_preview(tree, need->slot)) {
        bool has_rows = slots[SLOT_SHOWN] && tree->folds_stamp == listing_table_stamp(&tree->listing);
        if (listing_need_preview(&tree->listing, preview, has_rows ? result_table_owner(slots[SLOT_SHOWN]) : NULL, 0,
                                 need)) {
            need->borrowed = tree->listing.variant ? slots[SLOT_SUMS] : NULL;
            return true;
        }
        if (!slots[SLOT_PREVIEW]->table)
            return need_whole_tree(pane, need);
        show_sorted(tree, slots[SLOT_PREVIEW]);
        return false;
    }
    if (!lacks_whole && slots[SLOT_SORTED] && slots[SLOT_SORTED]->table)
        show_sorted(tree, slots[SLOT_SORTED]);
    result_drop(&slots[SLOT_PREVIEW]);
    return lacks_whole;
}

static bool need_later(struct pane *pane, struct need *need)
{
    struct tree_pane *tree = (struct tree_pane *)pane;
    bool lacks_any =
        need_whole_tree(pane, need) ? listing_put_off(&tree->listing, need) : listing_need_later(pane, need);
    need->is_out_of_sight = !tree->awaits_rows;
    tree->awaits_rows &= lacks_any;
    return lacks_any;
}

static void fold(struct tree_pane *tree, size_t row, enum action action)
{
    struct result *shown = listing_shown(&tree->listing);
    const struct tree_row *about = tree_row_at(shown->table, row);
    uint8_t *open = tree->folds.open;
    if (action == ACT_UNFOLD_ALL) {
        bool is_preview = shown->source == tree->listing.pane.slots[SLOT_PREVIEW];
        tree->folds.are_all_open = is_preview ? !tree->folds.are_all_open : shown->count < shown->table->row_count;
        memset(open, tree->folds.are_all_open, shown->table->row_count);
    } else if (action == ACT_LEFT && !(open[row] && (about->descendants || about->is_cut))) {
        row = about->parent == NO_ID ? row : about->parent;
    } else {
        open[row] = action == ACT_FOLD ? !open[row] : action == ACT_RIGHT;
    }
    tree->awaits_rows = true;
    show_open_rows(tree, shown->source, row);
}

static bool act(struct pane *pane, enum action action)
{
    struct tree_pane *tree = (struct tree_pane *)pane;
    size_t row = listing_selected_row(&tree->listing);
    if (action == ACT_INVERT)
        tree->listing.variant = !tree->listing.variant;
    else if (row == SIZE_MAX)
        return false;
    else if (action == ACT_SHOW)
        explorer_show_span(pane->explorer, tree_row_at(listing_shown(&tree->listing)->table, row)->sum->slowest);
    else if (action == ACT_FOLD || action == ACT_UNFOLD_ALL || action == ACT_LEFT || action == ACT_RIGHT)
        fold(tree, row, action);
    else
        return listing_act(pane, action);
    return true;
}

static const char *selected_text(struct pane *pane)
{
    size_t row = listing_selected_row((struct listing *)pane);
    return row == SIZE_MAX ? NULL : tree_name(listing_shown((struct listing *)pane)->table, row);
}

static void forget(struct pane *pane)
{
    struct tree_pane *tree = (struct tree_pane *)pane;
    mem_free(tree->folds.open);
    tree->folds.open = NULL;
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
    .need_later = need_later,
    .draw = listing_draw,
    .act = act,
    .click = listing_click,
    .selected_text = selected_text,
    .table = listing_table,
    .forget = forget,
    .listing = &listing,
};
