#include "tui/loading.h"

#include "analysis/compare.h"
#include "analysis/heading.h"
#include "analysis/ops.h"
#include "analysis/survey.h"
#include "analysis/timeline/view.h"

static bool load_outline(struct task *task, struct error *err)
{
    struct rules rules = { 0 };
    struct result *result = task->result;
    result->job = NEW(struct job);
    job_init(result->job, JOB_COLLECTIVES);
    if (rules_from_sources(&rules, task->setup->rules, err))
        result->profiles[0] =
            survey_files(task->setup->files, &task->setup->load, &rules, &task->setup->scope, result->job, err);
    rules_free(&rules);
    return result->profiles[0] != NULL;
}

static bool load(struct task *task, struct error *err)
{
    const struct explorer_setup *setup = task->setup;
    struct result *result = task->result;
    struct load_options options = setup->load;
    struct number_list one_rank;
    if (task->need.flag) {
        number_list_set_one(&one_rank, (int64_t)task->need.number);
        options.ranks = &one_rank;
    }
    options.keep_text = true;
    result->profiles[0] = load_profile(setup->files, &options, err);
    if (!result->profiles[0] && err->kind == ERROR_MEMORY && !task->need.flag && !setup->baseline &&
        setup->files->list.count > 1 && !input_files_have_pipe(setup->files)) {
        struct error too_large = *err;
        if (load_outline(task, err) && profile_rank_count(result->profiles[0]) < 2) {
            *err = too_large;
            return false;
        }
    }
    options.keep_text = false;
    if (!result->profiles[0] ||
        (setup->baseline && !(result->profiles[1] = load_profile(setup->baseline, &options, err))))
        return false;
    for (int side = 0; side < 2 && result->profiles[side]; side++)
        if (setup->strict && !notices_refuse_damage(&result->profiles[side]->notices, err))
            return false;
    return scope_check_steps(&setup->scope, result->profiles[0], err);
}

static bool name(struct task *task, struct error *err)
{
    struct profile *const *profiles = task->need.source->profiles;
    struct rules rules = { 0 };
    bool translates = profiles[1] && compare_needs_samediff_names(profiles[0], profiles[1]);
    bool ok = rules_from_sources(&rules, task->setup->rules, err) && rules_add_typed(&rules, task->typed_rules, err) &&
              (!translates || rules_add_source(&rules, "samediff", err));
    for (int side = 0; ok && side < 2 && profiles[side]; side++)
        ok = (task->result->namings[side] = naming_new(profiles[side], &rules, err)) != NULL;
    rules_free(&rules);
    const struct naming *naming = ok ? task->result->namings[0] : NULL;
    if (naming)
        task->result->colours = op_colours(naming);
    for (size_t i = 0; naming && i < naming->profile->labels.count; i++)
        if (kind_side(naming->kinds[i]) == SIDE_DEVICE)
            task->result->kinds_stamp = stamp_with(task->result->kinds_stamp, naming->kinds[i]);
    return ok;
}

bool loading_need(struct explorer *explorer, struct need *need)
{
    uint64_t stamp = stamp_with(explorer->load_version, (uint64_t)explorer->wanted_rank);
    if (explorer->outline && explorer->outline->stamp == stamp && explorer->loaded != explorer->outline) {
        result_drop(&explorer->loaded);
        explorer->loaded = result_keep(explorer->outline);
        loading_replaced(explorer);
    }
    return lacks(need, (struct need){ &explorer->loaded, stamp, load, .number = (size_t)explorer->wanted_rank,
                                      .flag = explorer->wanted_rank != ABSENT }) ||
           lacks(need, (struct need){ &explorer->names, stamp_with(explorer->loaded->serial, explorer->rules_version),
                                      name, .source = explorer->loaded });
}

void loading_replaced(struct explorer *explorer)
{
    for (enum view_id view = 0; view < VIEW_COUNT; view++)
        pane_clear(explorer->panes[view]);
    explorer_set_subject(explorer, (struct subject){ 0 });
    explorer->span_to_show = NO_SPAN;
    result_drop(&explorer->timeline);
    result_drop(&explorer->heading);
    result_drop(&explorer->activity);
    result_drop(&explorer->names);
    if (explorer->loaded->job && explorer->outline != explorer->loaded) {
        result_drop(&explorer->outline);
        explorer->outline = result_keep(explorer->loaded);
    }
}

static enum view_id first_useful_view(const struct explorer *explorer)
{
    static const enum view_id preferred[] = { VIEW_OVERVIEW, VIEW_MEMORY, VIEW_COLUMNS, VIEW_TIMELINE, VIEW_RANKS };
    for (size_t i = 0; i < sizeof preferred / sizeof *preferred; i++)
        if (explorer_has_view(explorer, preferred[i]))
            return preferred[i];
    return VIEW_OVERVIEW;
}

void loading_named(struct explorer *explorer)
{
    const struct explorer_setup *setup = explorer->setup;
    bool is_first = !explorer->started_serial;
    if (explorer->started_serial == explorer->loaded->serial)
        return;
    explorer->started_serial = explorer->loaded->serial;
    if (!explorer->keeps_key)
        explorer->scope.by = explorer_first_key(explorer);
    explorer_rescope(explorer);
    enum view_id wanted = is_first ? setup->view : explorer->outline ? VIEW_OVERVIEW : explorer->view;
    bool has_it = explorer_has_view(explorer, wanted);
    explorer_go_to(explorer, has_it ? wanted : first_useful_view(explorer));
    if (is_first || explorer->outline || !explorer_has_view(explorer, explorer->home))
        explorer->home = explorer->view;
    if (explorer->loaded->job)
        explorer_say(explorer, "These ranks do not all fit in memory. Enter loads one, and Esc comes back");
    else if (!has_it && wanted != VIEW_OVERVIEW)
        explorer_say(explorer, "This input has nothing for the %s view", view_titles[wanted]);
    if (is_first && setup->opening == OPEN_INFO)
        explorer_set_subject(explorer, (struct subject){ .kind = SUBJECT_INFO });
}

const struct job *task_job(struct task *task, enum job_detail detail, struct job *scratch, struct error *err)
{
    const struct job *outline = task->result->names->source->job;
    job_init(scratch, detail);
    return outline ? outline : job_add(scratch, &task->query, err) ? scratch : NULL;
}

static bool measure_devices(struct task *task, struct error *err)
{
    task->result->job = NEW(struct job);
    return heading_job(&task->query, task->result->job, err);
}

static bool describe_heading(struct task *task, struct error *err)
{
    (void)err;
    heading_describe(task->need.borrowed->job, task->query.profile, &task->scope, true, &task->result->page);
    return true;
}

/* Rules seldom change the kind of a kernel, which is all that the devices' activity takes from them. */
bool heading_need(struct explorer *explorer, struct need *need)
{
    uint64_t stamp = stamp_with(explorer_stamp(explorer, 0), explorer->names->kinds_stamp);
    if (!explorer->loaded->job &&
        lacks(need, (struct need){ &explorer->activity, stamp, measure_devices, .unfiltered = true }))
        return true;
    struct result *summed = explorer->loaded->job ? explorer->loaded : explorer->activity;
    return summed->job && lacks(need, (struct need){ &explorer->heading, explorer_stamp(explorer, ON_SPANS),
                                                     describe_heading, .borrowed = summed, .unfiltered = true });
}
