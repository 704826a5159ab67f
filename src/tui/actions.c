/* What keys do, other than in a pane or a prompt. */
#include "tui/explorer.h"

#include "analysis/ops.h"
#include "tui/exporting.h"
#include "tui/prompting.h"

static void switch_view(struct explorer *explorer, enum view_id view)
{
    if (explorer_has_view(explorer, view))
        explorer_go_to(explorer, view);
    else
        explorer_say(explorer,
                     view == VIEW_COMPARE ? "To compare, start with --baseline"
                                          : "This input has nothing for the %s view",
                     view_titles[view]);
}

static void next_pane(struct explorer *explorer)
{
    size_t count = explorer->view == VIEW_OVERVIEW ? VIEW_MEMORY + 1 : VIEW_ALLOCATIONS + 1;
    enum view_id next = explorer->focus;
    for (size_t tried = 0; tried < count && !explorer->subject.kind; tried++) {
        next = (enum view_id)((next + 1) % count);
        if (!explorer_has_view(explorer, next))
            continue;
        if (explorer->view == VIEW_OVERVIEW)
            explorer->focus = next;
        else
            explorer_go_to(explorer, next);
        break;
    }
}

static void switch_side(struct explorer *explorer)
{
    const struct profile *profile = explorer_profile(explorer);
    unsigned now = scope_sides(&explorer->scope, explorer->view == VIEW_TREE ? 1U << SIDE_HOST : default_side(profile));
    enum side other = now == 1U << SIDE_HOST ? SIDE_DEVICE : SIDE_HOST;
    if (!profile_span_count(profile, other)) {
        explorer_say(explorer, "This input has no %s work", side_names[other]);
        return;
    }
    explorer->scope.sides = 1U << other;
    explorer->scope.kinds = 0;
    if (!explorer->keeps_key)
        explorer->scope.by = explorer_first_key(explorer);
    explorer->scope_version++;
}

static bool go_back(struct explorer *explorer)
{
    if (explorer->subject.kind)
        explorer_set_subject(explorer, (struct subject){ 0 });
    else if (explorer->maximised)
        explorer->maximised = false;
    else if (explorer->view != explorer->home)
        explorer_go_to(explorer, explorer->home);
    else
        return false;
    return true;
}

static bool widen_scope(struct explorer *explorer)
{
    struct scope *scope = &explorer->scope;
    if (explorer->loaded->job) /* an outline cannot be summed up again */
        return false;
    if (scope->has_from || scope->has_to)
        scope->has_from = scope->has_to = false;
    else if (scope->steps.count)
        scope->steps.count = 0;
    else if (scope->ranks.count)
        scope->ranks.count = 0;
    else if (scope_has_filter(scope))
        *scope = (struct scope){ .by = scope->by, .sides = scope->sides };
    else
        return false;
    explorer_rescope(explorer);
    return true;
}

static void clear(struct explorer *explorer)
{
    if (explorer->subject.kind)
        go_back(explorer);
    else if (explorer->axis.mark_ns != ABSENT)
        explorer->axis.mark_ns = ABSENT;
    else if (explorer->filter)
        prompting_set_filter(explorer, "");
    else if (!widen_scope(explorer) && !go_back(explorer))
        explorer->wanted_rank = ABSENT;
}

static void copy(struct explorer *explorer)
{
    struct pane *pane = explorer_focused_pane(explorer);
    const char *text = pane->type->selected_text ? pane->type->selected_text(pane) : NULL;
    if (text)
        text_add_clean(&explorer->clipboard, text, KEEP_NO_CONTROLS);
    explorer_say(explorer, text ? "Copied: %s" : "Nothing to copy here", text);
}

static void reload(struct explorer *explorer)
{
    const struct explorer_setup *setup = explorer->setup;
    if (input_files_have_pipe(setup->files) || (setup->baseline && input_files_have_pipe(setup->baseline)))
        explorer_say(explorer, "A pipe cannot be read again");
    else
        explorer->load_version++;
}

static void act(struct explorer *explorer, enum action action, const char *key)
{
    switch (action) {
    case ACT_VIEW:
    case ACT_CALLS:
    case ACT_DEVICES:
        switch_view(explorer, action == ACT_VIEW    ? (enum view_id)(key[0] - '1')
                              : action == ACT_CALLS ? VIEW_CALLS
                                                    : VIEW_DEVICES);
        break;
    case ACT_NEXT_PANE:
        next_pane(explorer);
        break;
    case ACT_MAXIMISE:
        explorer->maximised = explorer->view == VIEW_OVERVIEW && !explorer->maximised;
        break;
    case ACT_FILTER:
    case ACT_RULES:
    case ACT_EXPORT:
        prompting_open(explorer, action == ACT_FILTER  ? PROMPT_FILTER
                                 : action == ACT_RULES ? PROMPT_RULES
                                                       : PROMPT_EXPORT);
        break;
    case ACT_HELP:
    case ACT_NOTICES:
        explorer_set_subject(explorer, (struct subject){ .kind = action == ACT_HELP ? SUBJECT_HELP : SUBJECT_INFO });
        break;
    case ACT_SIDE:
        switch_side(explorer);
        break;
    case ACT_WAITS:
        explorer->scope.hides_waits = !explorer->scope.hides_waits;
        explorer->scope_version++;
        break;
    case ACT_COPY:
        copy(explorer);
        break;
    case ACT_RELOAD:
        reload(explorer);
        break;
    case ACT_CLEAR:
        clear(explorer);
        break;
    case ACT_BACK:
        explorer->quits = !go_back(explorer);
        break;
    default:
        break;
    }
}

/* While files are read there is nothing to act on, but the reading can be stopped. */
static void press_while_loading(struct explorer *explorer, enum action action)
{
    if (action != ACT_BACK && action != ACT_CLEAR)
        return;
    if (!explorer->names)
        explorer->quits = true;
    else if (explorer->outline && explorer->wanted_rank != ABSENT)
        explorer->wanted_rank = ABSENT;
    else
        explorer->loaded->stamp = explorer->task->need.stamp;
}

bool explorer_is_loading(const struct explorer *explorer)
{
    return !explorer->names || (explorer->task && explorer->task->need.slot == &explorer->loaded);
}

void explorer_press(struct explorer *explorer, const char *key)
{
    enum action global = action_of(&global_keys, key);
    explorer->message = (struct error){ 0 };
    explorer->wants_repaint |= global == ACT_REDRAW;
    if (explorer->prompt) {
        prompting_press(explorer, key);
        return;
    }
    explorer->quits |= global == ACT_QUIT;
    if (explorer->export) {
        if (global == ACT_BACK || global == ACT_CLEAR)
            exporting_cancel(explorer);
        return;
    }
    if (explorer_is_loading(explorer)) {
        press_while_loading(explorer, global);
        return;
    }
    struct pane *pane = explorer_focused_pane(explorer);
    for (const struct key_group *const *group = pane->type->keys; *group; group++)
        if (action_of(*group, key) && pane->type->act(pane, action_of(*group, key)))
            return;
    act(explorer, global, key);
}

void explorer_click(struct explorer *explorer, int x, int y)
{
    struct pane *shown[MOST_PANES_SHOWN];
    size_t count = explorer->prompt || explorer->export || explorer_is_loading(explorer)
                       ? 0
                       : explorer_shown_panes(explorer, shown);
    for (size_t i = 0; i < count; i++) {
        if (y < shown[i]->y || y >= shown[i]->y + shown[i]->height)
            continue;
        for (enum view_id view = 0; view < VIEW_COUNT; view++)
            explorer->focus = explorer->panes[view] == shown[i] ? view : explorer->focus;
        if (shown[i]->type->click)
            shown[i]->type->click(shown[i], x, y - shown[i]->y);
    }
    for (enum view_id view = 0; count && y == explorer->tabs_y && view < VIEW_COUNT; view++)
        if (x >= explorer->tab_x[view] && x < explorer->tab_x[view + 1])
            switch_view(explorer, view);
}
