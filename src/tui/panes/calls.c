/* Single calls. */
#include "tui/panes/listing.h"

#include "analysis/calls.h"

static bool answer(struct task *task, struct error *err)
{
    struct table *table = calls_table(&task->query, err);
    if (table)
        page_main_table(&task->result->page, table);
    return table != NULL;
}

static bool act(struct pane *pane, enum action action)
{
    size_t row = listing_selected_row((struct listing *)pane);
    if (row == SIZE_MAX || (action != ACT_ENTER && action != ACT_SHOW))
        return listing_act(pane, action);
    struct span_ref span = calls_span(listing_shown((struct listing *)pane)->table, row);
    if (action == ACT_SHOW)
        explorer_show_span(pane->explorer, span);
    else
        explorer_set_subject(pane->explorer, (struct subject){ .kind = SUBJECT_SPAN, .span = span });
    return true;
}

static bool has_data(const struct explorer *explorer)
{
    return explorer_profile(explorer)->lanes.count > 0;
}

static const struct listing_type listing = { &call_columns, answer, .answer_filters = true };

const struct pane_type calls_pane = {
    .title = "Calls",
    .keys = { &call_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .act = act,
    .listing = &listing,
    PLAIN_LISTING,
};
