/* Allocations and frees, by one key or another. */
#include "tui/panes/listing.h"

#include "analysis/allocations.h"
#include "base/minmax.h"

static const char *const log_keys[] = { "dtype,event", "object", "thread", "workspace" }, *const trace_keys[] = {
    "series,op", "thread", "series"
};

static bool answer(struct task *task, struct error *err)
{
    const struct profile *profile = task->query.profile;
    size_t count = profile->log ? COUNT_OF(log_keys) : COUNT_OF(trace_keys), choice = task->need.number % (count + 1);
    const char *first = task->setup->allocation_keys ? task->setup->allocation_keys : allocations_usual_keys(profile);
    const char *keys = !choice ? first : profile->log ? log_keys[choice - 1] : trace_keys[choice - 1];
    struct table *table = allocations_table(&task->query, keys, err);
    if (table)
        page_main_table(&task->result->page, table);
    return table != NULL;
}

static bool act(struct pane *pane, enum action action)
{
    ((struct listing *)pane)->variant += action == ACT_GROUP;
    return action == ACT_GROUP || listing_act(pane, action);
}

static bool has_data(const struct explorer *explorer)
{
    return allocations_usual_keys(explorer_profile(explorer)) != NULL;
}

static const struct listing_type listing = { &allocation_columns, answer, ON_NAMES, .narrow = listing_narrow_by_name };

const struct pane_type allocations_pane = {
    .title = "Allocations",
    .keys = { &allocation_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .act = act,
    .listing = &listing,
    PLAIN_LISTING,
};
