/* The steps. Enter scopes every pane to one. */
#include "tui/panes/listing.h"

#include "analysis/steps.h"
#include "tui/loading.h"

enum { SPARKLINE_POINTS = 200 };

/* All steps are listed, whichever is in scope, so that another can be chosen. */
static bool answer(struct task *task, struct error *err)
{
    struct job scratch;
    if (!task->result->names->source->job)
        task->scope.steps.count = 0;
    const struct job *job = task_job(task, JOB_STEPS, &scratch, err);
    if (job)
        steps_describe(job, task->query.profile, &task->scope, SPARKLINE_POINTS, &task->result->page);
    job_free(&scratch);
    return job != NULL;
}

static bool act(struct pane *pane, enum action action)
{
    struct explorer *explorer = pane->explorer;
    size_t index = listing_selected_row((struct listing *)pane);
    if (action != ACT_ENTER || index == SIZE_MAX)
        return listing_act(pane, action);
    const struct step_row *row = TABLE_ROW(listing_shown((struct listing *)pane)->table, struct step_row, index);
    number_list_set_one(&explorer->scope.steps, row->step.number);
    if (explorer->loaded->job) {
        explorer->wanted_rank = row->rank;
        return true;
    }
    explorer_rescope(explorer);
    explorer_go_to(explorer, explorer_has_view(explorer, VIEW_OVERVIEW) ? VIEW_OVERVIEW : VIEW_STEPS);
    return true;
}

static bool has_data(const struct explorer *explorer)
{
    return explorer_profile(explorer)->steps.count > 0;
}

static const struct listing_type listing = { .columns = &step_columns, .answer = answer, .dependences = ON_SPANS };

const struct pane_type steps_pane = {
    .title = "Steps",
    .keys = { &scoping_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .act = act,
    .listing = &listing,
    PLAIN_LISTING,
};
