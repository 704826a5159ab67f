#include "analysis/survey.h"

#include "base/minmax.h"

struct survey {
    const struct rules *rules;
    const struct scope *scope;
    struct job *job;              /* NULL in a pass that only finds where each file lies */
    const struct profile *placed; /* the result of such a pass, or NULL */
};

/* The range is from the start of the whole profile, and the part is still on its profiler's clock. */
static void move_range(const struct survey *survey, const struct profile *part, struct scope *scope)
{
    const struct recording *own = &part->recordings.items[0];
    for (size_t i = 0; survey->placed && i < survey->placed->recordings.count; i++) {
        const struct recording *placed = &survey->placed->recordings.items[i];
        if (placed->input != own->input)
            continue;
        scope->from_ns = saturating_sum(scope->from_ns, own->start_ns - placed->start_ns);
        scope->to_ns = saturating_sum(scope->to_ns, own->start_ns - placed->start_ns);
        return;
    }
}

static bool reduce(void *context, const struct profile *part, struct error *err)
{
    const struct survey *survey = context;
    if (!survey->job)
        return true;
    struct scope scope = *survey->scope;
    move_range(survey, part, &scope);
    struct naming *naming = naming_new(part, survey->rules, err);
    bool ok = naming && job_add(survey->job, &(struct query){ part, naming, &scope }, err);
    naming_free(naming);
    return ok;
}

static struct profile *load_whole(const struct input_files *files, const struct load_options *options,
                                  const struct survey *survey, struct error *err)
{
    struct profile *profile = load_profile(files, options, err);
    struct naming *naming = profile ? naming_new(profile, survey->rules, err) : NULL;
    bool ok = naming && job_add(survey->job, &(struct query){ profile, naming, survey->scope }, err);
    naming_free(naming);
    if (!ok)
        profile_free(profile);
    return ok ? profile : NULL;
}

struct profile *survey_files(const struct input_files *files, const struct load_options *options,
                             const struct rules *rules, const struct scope *scope, struct job *job, struct error *err)
{
    struct survey survey = { rules, scope, job, NULL };
    struct load_options reducing = *options;
    reducing.keep_text = false;
    if (files->list.count == 1 || input_files_have_pipe(files)) /* nothing to gain, or no second look */
        return load_whole(files, &reducing, &survey, err);
    reducing.reduce = reduce;
    reducing.context = &survey;
    struct profile *placed = NULL;
    if (scope->has_from || scope->has_to) {
        survey.job = NULL;
        survey.placed = placed = load_profile(files, &reducing, err);
        survey.job = job;
        if (!placed)
            return NULL;
    }
    struct profile *profile = load_profile(files, &reducing, err);
    profile_free(placed);
    if (!profile || !profile->files_are_steps)
        return profile;
    /* Such a file's step numbers depend on the files before it, so it cannot be summed up alone. */
    enum job_detail detail = job->detail;
    profile_free(profile);
    job_free(job);
    job_init(job, detail);
    reducing.reduce = NULL;
    return load_whole(files, &reducing, &survey, err);
}
