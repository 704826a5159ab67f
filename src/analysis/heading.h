/* The lines above every answer, which guard against a wrong first impression. */
#pragma once

#include "analysis/job.h"
#include "analysis/page.h"

/* "trace.json", or the folder of several files. */
const char *profile_title(const struct profile *profile, struct arena *arena);
/* "trace.json · PyTorch · 1,204 spans · 6 steps · 1.07 s" */
const char *profile_summary(const struct profile *profile, struct arena *arena);
/* PROFILE need only have its recordings and steps. With INTERACTIVE, advice names keys and not options. */
void heading_describe(const struct job *job, const struct profile *profile, const struct scope *scope, bool interactive,
                      struct page *page);
/* Sets JOB up with what that needs. Of the scope, only the range and the steps count. */
bool heading_job(const struct query *query, struct job *job, struct error *err);
/* Both together, for a profile that has its spans. */
bool heading_of_query(const struct query *query, bool interactive, struct page *page, struct error *err);
