/* The columns of a log. */
#include "tui/panes/listing.h"

#include "analysis/columns.h"

/* Columns are slow to measure and have only a name to match, so all are measured once. */
static bool answer(struct task *task, struct error *err)
{
    struct table *table = columns_table(&task->query, err);
    if (table)
        page_main_table(&task->result->page, table);
    return table != NULL;
}

static bool act(struct pane *pane, enum action action)
{
    if (action == ACT_ENTER)
        listing_open_row((struct listing *)pane, SUBJECT_COLUMN);
    return action == ACT_ENTER || listing_act(pane, action);
}

static bool has_data(const struct explorer *explorer)
{
    return explorer_profile(explorer)->log != NULL;
}

static const struct listing_type listing = { &column_columns, answer, .narrow = listing_narrow_by_name };

const struct pane_type columns_pane = {
    .title = "Columns",
    .keys = { &column_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .act = act,
    .listing = &listing,
    PLAIN_LISTING,
};
