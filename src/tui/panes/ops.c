/* The op table. A filter reuses the rows, unless it splits one. */
#include "tui/panes/listing.h"

#include "analysis/ops.h"
#include "base/progress.h"

enum { SPANS_QUICK_TO_SELECT = 200000 };

static bool make_table(struct task *task, bool needs_percentiles, struct table **table, struct error *err)
{
    *table = ops_table(&task->query, err);
    if (!*table)
        return false;
    task->result->lacks_percentiles =
        !needs_percentiles &&
        selection_span_bound(((struct ops *)(*table)->context)->selection) > SPANS_QUICK_TO_SELECT;
    if (!task->result->lacks_percentiles)
        ops_add_percentiles(*table);
    return true;
}

static bool answer(struct task *task, struct error *err)
{
    struct table *table;
    if (!make_table(task, false, &table, err))
        return false;
    page_main_table(&task->result->page, table);
    return true;
}

static bool sorts_by_percentile(size_t column)
{
    return column != SIZE_MAX && op_columns.list[column].key[0] == 'p' && is_digit(op_columns.list[column].key[1]);
}

static bool narrow(struct task *task, struct error *err)
{
    const struct result *sorted = task->need.source;
    struct result *result = task->result;
    uint8_t *labels = task->filter ? naming_filter(task->query.naming, task->filter, err) : NULL;
    uint8_t *rows = labels ? ops_rows_kept(sorted->table, labels) : NULL;
    bool ok = !task->filter || labels;
    struct table *own = NULL;
    if (ok && (rows || !task->filter)) {
        listing_keep_rows(task, rows);
        result->caption = rows ? ops_caption(result->table, rows, &result->page.arena) : result->caption;
    } else if (ok && (ok = make_table(task, sorts_by_percentile(sorted->sort), &own, err))) {
        listing_sort_own_table(task, own, NULL);
    }
    mem_free(labels);
    mem_free(rows);
    return ok;
}

static bool find_percentiles(struct task *task, struct error *err)
{
    task->result->percentiles = ops_find_percentiles(task->need.source->table);
    return cancel_check(err);
}

static bool need_percentiles_of(struct pane *pane, struct result *owner, struct need *need)
{
    if (!owner || !owner->lacks_percentiles)
        return false;
    if (lacks(need,
              (struct need){ &pane->slots[SLOT_EXTRA], owner->serial, find_percentiles, owner, .unfiltered = true }))
        return true;
    if (pane->explorer->task) /* which may be reading the table */
        return false;
    ops_set_percentiles(owner->table, pane->slots[SLOT_EXTRA]->percentiles);
    pane->slots[SLOT_EXTRA]->percentiles = NULL;
    owner->lacks_percentiles = false;
    owner->revision += sorts_by_percentile(((struct listing *)pane)->sort);
    result_drop(&pane->slots[SLOT_EXTRA]);
    return false;
}

static bool need(struct pane *pane, struct need *need)
{
    struct listing *listing = (struct listing *)pane;
    struct result *table = pane->slots[SLOT_TABLE];
    if (listing_need(pane, need) && need->slot == &pane->slots[SLOT_TABLE])
        return true;
    if ((sorts_by_percentile(listing->sort) && need_percentiles_of(pane, table, need)) || listing_need(pane, need))
        return true;
    if (pane->explorer->setup->opening == OPEN_DETAILS && !listing->seen_serial)
        listing_open_row(listing, SUBJECT_OP_ROW);
    return false;
}

static bool need_later(struct pane *pane, struct need *need)
{
    struct result *shown = listing_shown((struct listing *)pane);
    return (shown && need_percentiles_of(pane, result_table_owner(shown), need)) || listing_need_later(pane, need);
}

static bool act(struct pane *pane, enum action action)
{
    struct listing *listing = (struct listing *)pane;
    size_t row = listing_selected_row(listing);
    if (action == ACT_ENTER)
        listing_open_row(listing, SUBJECT_OP_ROW);
    else if (action == ACT_SHOW && row != SIZE_MAX)
        explorer_show_span(pane->explorer, ops_slowest_span(listing_shown(listing)->table, row));
    else if (action == ACT_GROUP)
        explorer_next_group_key(pane->explorer, pane->explorer->scope.by);
    else
        return listing_act(pane, action);
    return true;
}

static bool has_data(const struct explorer *explorer)
{
    const struct profile *profile = explorer_profile(explorer);
    return profile_span_count(profile, SIDE_HOST) || profile_span_count(profile, SIDE_DEVICE) ||
           (explorer->scope.kinds && profile->lanes.count);
}

/* By all its rows, so that the panes do not jump while a filter is typed. */
static int wanted_height(struct pane *pane)
{
    const struct result *all = pane->slots[SLOT_TABLE];
    return all && all->table && all->table->row_count < 1000 ? (int)all->table->row_count + 3 : 1000;
}

static const struct listing_type listing = { &op_columns, answer, ON_SPANS, .narrow = narrow };

const struct pane_type ops_pane = {
    .title = "Ops",
    .size = sizeof(struct listing),
    .keys = { &op_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .need = need,
    .need_later = need_later,
    .act = act,
    .wanted_height = wanted_height,
    .listing = &listing,
    LISTING_MEMBERS,
};
