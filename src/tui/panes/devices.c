/* The devices. */
#include "tui/panes/listing.h"

#include "analysis/devices.h"
#include "tui/loading.h"

static bool answer(struct task *task, struct error *err)
{
    struct job scratch;
    const struct job *job = task_job(task, JOB_DEVICES, &scratch, err);
    if (job)
        page_main_table(&task->result->page, devices_table(job, task->query.profile, &task->scope));
    job_free(&scratch);
    return job != NULL;
}

static bool has_data(const struct explorer *explorer)
{
    return explorer->loaded->job || profile_span_count(explorer_profile(explorer), SIDE_DEVICE);
}

static const struct listing_type listing = { .columns = &device_columns, .answer = answer, .dependences = ON_SPANS };

const struct pane_type devices_pane = {
    .title = "Devices",
    .keys = { &table_keys, &moving_keys },
    .has_data = has_data,
    .act = listing_act,
    .listing = &listing,
    PLAIN_LISTING,
};
