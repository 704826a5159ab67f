/* The results that every pane stands on: the profiles, their names after rules, and the header. */
#pragma once

#include "tui/explorer.h"

/* As a pane's `need`. Until this lacks nothing, no pane is asked. */
bool loading_need(struct explorer *explorer, struct need *need);
bool heading_need(struct explorer *explorer, struct need *need);
/* Call when the `loaded` slot has a new result: lets go of all that came from the one before. */
void loading_replaced(struct explorer *explorer);
/* Call when the `names` slot has a new result: the first for a load opens a view. */
void loading_named(struct explorer *explorer);
/* The job to draw steps, devices or ranks from: the outline's, or SCRATCH, which is filled and must be freed. */
const struct job *task_job(struct task *task, enum job_detail detail, struct job *scratch, struct error *err);
