/* The commands that need only a summary of each file: steps, devices and ranks. */
#include "cli/commands.h"

#include "analysis/devices.h"
#include "analysis/heading.h"
#include "analysis/ranks.h"
#include "analysis/steps.h"
#include "analysis/survey.h"
#include "cli/messages.h"

enum { SPARKLINE_POINTS = 880 };

static bool describe_ranks(struct session *session, const struct job *job, const struct profile *profile,
                           struct error *err)
{
    int64_t unmatched;
    if (!ranks_describe(job, profile, &session->scope, &session->page, &unmatched, err))
        return false;
    if (unmatched)
        tell_user(arena_printf(&session->page.arena,
                               "notice: %s: %s did not overlap in time on all ranks, so no waiting is given for them",
                               profile_title(profile, &session->page.arena),
                               format_plural(unmatched, "collective").text));
    return true;
}

static bool run_job(struct session *session, enum job_detail detail, struct error *err)
{
    struct job job;
    job_init(&job, detail);
    const struct profile *profile = session->profiles[INPUT] =
        survey_files(&session->files[INPUT], &session->load, &session->rules, &session->scope, &job, err);
    bool ok = profile && session_check(session, profile, err);
    if (ok && session_is_for_people(session))
        heading_describe(&job, profile, &session->scope, false, &session->page);
    if (ok && detail == JOB_DEVICES)
        page_main_table(&session->page, devices_table(&job, profile, &session->scope));
    else if (ok && detail == JOB_STEPS)
        steps_describe(&job, profile, &session->scope, SPARKLINE_POINTS, &session->page);
    else if (ok)
        ok = describe_ranks(session, &job, profile, err);
    job_free(&job);
    return ok && session_show(session, NULL, err);
}

bool run_devices(struct session *session, struct error *err)
{
    return run_job(session, JOB_DEVICES, err);
}

bool run_steps(struct session *session, struct error *err)
{
    return run_job(session, JOB_STEPS, err);
}

bool run_ranks(struct session *session, struct error *err)
{
    return run_job(session, JOB_COLLECTIVES, err);
}
