/* The ranks. Enter scopes every pane to one, or loads it if they do not all fit. */
#include "tui/panes/listing.h"

#include "analysis/ranks.h"
#include "tui/loading.h"

static bool answer(struct task *task, struct error *err)
{
    struct job scratch;
    int64_t unmatched;
    const struct job *job = task_job(task, JOB_COLLECTIVES, &scratch, err);
    task->scope.ranks.count = 0;
    bool ok = job && ranks_describe(job, task->query.profile, &task->scope, &task->result->page, &unmatched, err);
    job_free(&scratch);
    return ok;
}

static bool act(struct pane *pane, enum action action)
{
    struct explorer *explorer = pane->explorer;
    size_t index = listing_selected_row((struct listing *)pane);
    int64_t rank = index == SIZE_MAX
                       ? ABSENT
                       : TABLE_ROW(listing_shown((struct listing *)pane)->table, struct rank_row, index)->rank;
    if (action != ACT_ENTER || rank == ABSENT)
        return listing_act(pane, action);
    if (explorer->loaded->job) {
        explorer->wanted_rank = rank;
        return true;
    }
    number_list_set_one(&explorer->scope.ranks, rank);
    explorer_rescope(explorer);
    explorer_go_to(explorer, explorer_has_view(explorer, VIEW_OVERVIEW) ? VIEW_OVERVIEW : VIEW_RANKS);
    return true;
}

static bool has_data(const struct explorer *explorer)
{
    return profile_rank_count(explorer_profile(explorer)) > 1;
}

static const struct listing_type listing = { .columns = &rank_columns, .answer = answer, .dependences = ON_SPANS };

const struct pane_type ranks_pane = {
    .title = "Ranks",
    .keys = { &scoping_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .act = act,
    .listing = &listing,
    PLAIN_LISTING,
};
