/* Single calls. */
#include "tui/panes/listing.h"

#include "analysis/calls_front.h"

enum { SLOT_INDEX = SLOT_EXTRA };

static bool answer(struct task *task, struct error *err)
{
    struct table *table = calls_table(&task->query, err);
    if (table)
        page_main_table(&task->result->page, table);
    return table != NULL;
}

static bool make_index(struct task *task, struct error *err)
{
    task->result->call_index = call_index_new(task->query.naming, err);
    return task->result->call_index != NULL;
}

static bool preview(struct task *task, struct error *err)
{
    size_t count;
    struct table *table = calls_front(&task->query, task->need.source->call_index, task->need.number, task->need.flag,
                                      FRONT_ROWS, &count, err);
    if (table)
        listing_fill_preview(task, table, count);
    return table != NULL;
}

static bool need(struct pane *pane, struct need *need)
{
    struct result **index = &pane->slots[SLOT_INDEX];
    if (!listing_need(pane, need)) {
        result_drop(&pane->slots[SLOT_PREVIEW]);
        return false;
    }
    return profile_span_total(explorer_profile(pane->explorer)) <= ROWS_QUICK_TO_SORT ||
           lacks(need, (struct need){ index, pane->explorer->names->serial, make_index, .unfiltered = true }) ||
           listing_need_preview((struct listing *)pane, preview, *index, need);
}

static bool need_later(struct pane *pane, struct need *need)
{
    return listing_need(pane, need) && listing_put_off((struct listing *)pane, need);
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

static const struct listing_type listing = { &call_columns, answer, .dependences = ON_SPANS | ON_FILTER };

const struct pane_type calls_pane = {
    .title = "Calls",
    .keys = { &call_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .need = need,
    .need_later = need_later,
    .act = act,
    .listing = &listing,
    LISTING_MEMBERS,
};
