#include "tui/panes/tree_folds.h"

uint32_t *folds_first_rows(const struct table *table, size_t *count)
{
    uint32_t *rows = NEW_UNCLEARED(uint32_t, table->row_count);
    uint8_t *shows_children = NEW_UNCLEARED(uint8_t, table->row_count);
    size_t shown = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        bool is_shown = tree_row_at(table, row)->parent == NO_ID || shows_children[tree_row_at(table, row)->parent];
        shows_children[row] = is_shown && tree_row_is_hot(table, row);
        rows[shown] = row;
        shown += is_shown;
    }
    mem_free(shows_children);
    *count = shown;
    return rows;
}

/* With a filter every row leads to a match, so all are open if they are few. */
struct folds folds_at_first(const struct result *sorted, bool is_filtered)
{
    enum { FEW_ROWS = 200 };
    const struct table *table = sorted->table;
    struct folds folds = { .open = NEW_ARRAY(uint8_t, table->row_count) };
    for (size_t place = 0; place < sorted->count; place++)
        folds.open[sorted->order[place]] =
            (is_filtered && table->row_count < FEW_ROWS && !tree_row_at(table, sorted->order[place])->is_cut) ||
            tree_row_is_hot(table, sorted->order[place]);
    return folds;
}

size_t folds_carry_over(const struct folds *from, const struct table *preview, struct folds *to,
                        const struct table *table, size_t row)
{
    struct trie known = { 0 }; /* whose nodes are the preview's rows */
    for (size_t i = 0; i < preview->row_count; i++)
        trie_child(&known, tree_row_at(preview, i)->parent, tree_row_at(preview, i)->name_id);
    uint32_t *twins = NEW_UNCLEARED(uint32_t, table->row_count);
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < table->row_count; i++) {
        uint32_t parent = tree_row_at(table, i)->parent, twin_parent = parent == NO_ID ? NO_ID : twins[parent];
        bool may_have_twin =
            parent == NO_ID || (twin_parent != NO_ID && tree_row_at(preview, twin_parent)->descendants);
        twins[i] = may_have_twin ? trie_find(&known, twin_parent, tree_row_at(table, i)->name_id) : NO_ID;
        to->open[i] = twins[i] == NO_ID ? to->open[i] || from->are_all_open : from->open[twins[i]];
        found = twins[i] == row ? i : found;
    }
    to->are_all_open = from->are_all_open;
    mem_free(twins);
    trie_free(&known);
    return found;
}

struct result *folds_show(const struct folds *folds, struct result *sorted)
{
    struct result *shown = result_new();
    ((struct tree *)sorted->table->context)->open = folds->open;
    shown->source = result_keep(sorted);
    shown->table = sorted->table;
    shown->sort = sorted->sort;
    shown->reverse = sorted->reverse;
    shown->caption = sorted->caption;
    shown->order = NEW_UNCLEARED(uint32_t, sorted->count);
    uint32_t deepest = UINT32_MAX;
    for (size_t place = 0; place < sorted->count; place++) {
        const struct tree_row *row = tree_row_at(sorted->table, sorted->order[place]);
        if (row->depth > deepest)
            continue;
        shown->order[shown->count++] = sorted->order[place];
        bool shows_children = folds->open[sorted->order[place]] && !row->is_cut;
        deepest = shows_children ? UINT32_MAX : row->depth;
        place += shows_children || sorted->unsorted_count ? 0 : row->descendants;
    }
    return shown;
}
