/* The input against its baseline. */
#include "tui/panes/listing.h"

#include "analysis/compare_story.h"

static bool answer(struct task *task, struct error *err)
{
    struct table *table = compare_table((struct query[]){ task->baseline, task->query }, task->keeps_key, err);
    if (!table)
        return false;
    compare_describe(table, task->setup->names, &task->result->page);
    page_main_table(&task->result->page, table);
    return true;
}

static bool narrow(struct task *task, struct error *err)
{
    struct table *table = task->need.source->table;
    if (task->filter) {
        table = compare_narrow(table, (struct query[]){ task->baseline, task->query }, task->keeps_key, err);
        if (!table)
            return false;
        compare_describe(table, task->setup->names, &task->result->page);
    }
    uint8_t *changed = task->need.flag ? NEW_ARRAY(uint8_t, table->row_count) : NULL;
    for (size_t row = 0; changed && row < table->row_count; row++)
        changed[row] = TABLE_ROW(table, struct compare_row, row)->verdict != VERDICT_SAME;
    if (task->filter)
        listing_sort_own_table(task, table, changed);
    else
        listing_keep_rows(task, changed);
    if (changed)
        task->result->caption = arena_printf(&task->result->page.arena, "%zu changed · %s",
                                             task->result->count + task->result->unsorted_count, table->caption);
    mem_free(changed);
    return true;
}

static bool act(struct pane *pane, enum action action)
{
    struct listing *listing = (struct listing *)pane;
    if (action == ACT_ENTER)
        listing_open_row(listing, SUBJECT_COMPARE_ROW);
    else if (action == ACT_HIDE_SAME)
        listing->narrowed = !listing->narrowed;
    else if (action == ACT_GROUP && listing_shown(listing))
        explorer_next_group_key(pane->explorer,
                                ((const struct comparison *)listing_shown(listing)->table->context)->by);
    else
        return listing_act(pane, action);
    return true;
}

static bool has_data(const struct explorer *explorer)
{
    return explorer->loaded->profiles[1] != NULL;
}

static const struct listing_type listing = { &compare_columns, answer, ON_SPANS, .narrow = narrow };

const struct pane_type compare_pane = {
    .title = "Compare",
    .keys = { &compare_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .act = act,
    .listing = &listing,
    PLAIN_LISTING,
};
