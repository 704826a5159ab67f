#include "tui/explorer.h"

#include "analysis/ops.h"
#include "tui/axis.h"
#include "tui/exporting.h"

#include <stdio.h>

const char *const view_titles[VIEW_COUNT] = { "Overview", "Timeline", "Memory",      "Tree",  "Steps",  "Ranks",
                                              "Compare",  "Columns",  "Allocations", "Calls", "Devices" };

static struct pane *pane_new(struct explorer *explorer, const struct pane_type *type)
{
    struct pane *pane = mem_zeroed(1, type->size);
    *pane = (struct pane){ .type = type, .explorer = explorer };
    return pane;
}

static void pane_free(struct pane *pane)
{
    pane_clear(pane);
    mem_free(pane);
}

struct explorer *explorer_new(const struct explorer_setup *setup)
{
    static const struct pane_type *const types[VIEW_COUNT] = { &ops_pane,     &timeline_pane, &memory_pane,
                                                               &tree_pane,    &steps_pane,    &ranks_pane,
                                                               &compare_pane, &columns_pane,  &allocations_pane,
                                                               &calls_pane,   &devices_pane };
    struct explorer *explorer = NEW(struct explorer);
    struct error unused; /* it compiled once already */
    explorer->setup = setup;
    explorer->worker = worker_new();
    explorer->scope = setup->scope;
    explorer->scope.filter = NULL;
    if (setup->scope.filter)
        explorer->filter = pattern_compile(pattern_text(setup->scope.filter), PATTERN_FILTER, NULL, &unused);
    explorer->typed_rules = mem_strdup("");
    explorer->keeps_key = setup->keeps_key;
    explorer->wanted_rank = explorer->axis.mark_ns = ABSENT;
    explorer->span_to_show = NO_SPAN;
    for (enum view_id view = 0; view < VIEW_COUNT; view++)
        explorer->panes[view] = pane_new(explorer, types[view]);
    explorer->details = pane_new(explorer, &details_pane);
    return explorer;
}

void explorer_free(struct explorer *explorer)
{
    exporting_cancel(explorer);
    explorer_stop_work(explorer);
    worker_free(explorer->worker);
    for (enum view_id view = 0; view < VIEW_COUNT; view++)
        pane_free(explorer->panes[view]);
    pane_free(explorer->details);
    result_drop(&explorer->subject.table);
    result_drop(&explorer->timeline);
    result_drop(&explorer->heading);
    result_drop(&explorer->activity);
    result_drop(&explorer->names);
    result_drop(&explorer->loaded);
    result_drop(&explorer->outline);
    for (enum prompt_kind kind = 0; kind < PROMPT_COUNT; kind++)
        prompt_free(&explorer->prompts[kind]);
    pattern_free(explorer->filter);
    buffer_free(&explorer->clipboard);
    mem_free(explorer->typed_rules);
    mem_free(explorer->text_before_prompt);
    mem_free(explorer);
}

const struct profile *explorer_profile(const struct explorer *explorer)
{
    return explorer->names ? explorer->loaded->profiles[0] : NULL;
}

struct query explorer_query(const struct explorer *explorer)
{
    return (struct query){ explorer_profile(explorer), explorer->names->namings[0], &explorer->scope };
}

enum group_key explorer_first_key(const struct explorer *explorer)
{
    struct query query = explorer_query(explorer);
    return ops_first_key(&query);
}

uint64_t explorer_stamp(const struct explorer *explorer, unsigned dependences)
{
    uint64_t stamp = stamp_with(stamp_with(0, serial_of(explorer->loaded)), explorer->time_version);
    stamp = stamp_with(stamp, dependences & ON_NAMES ? serial_of(explorer->names) : 0);
    stamp = stamp_with(stamp, dependences & ON_SPAN_SCOPE ? explorer->scope_version : 0);
    return stamp_with(stamp, dependences & ON_FILTER ? explorer->filter_version + 1 : 0);
}

bool explorer_has_view(const struct explorer *explorer, enum view_id view)
{
    return explorer->names && explorer->panes[view]->type->has_data(explorer);
}

struct pane *explorer_focused_pane(const struct explorer *explorer)
{
    return explorer->subject.kind ? explorer->details : explorer->panes[explorer->focus];
}

size_t explorer_shown_panes(const struct explorer *explorer, struct pane *shown[MOST_PANES_SHOWN])
{
    size_t count = 0;
    bool is_split = explorer->view == VIEW_OVERVIEW && !explorer->maximised && !explorer->subject.kind;
    for (enum view_id view = VIEW_OVERVIEW; is_split && view <= VIEW_MEMORY; view++)
        if (explorer_has_view(explorer, view))
            shown[count++] = explorer->panes[view];
    if (!count && explorer->names)
        shown[count++] = explorer_focused_pane(explorer);
    for (size_t i = 0; i < count; i++)
        shown[i]->is_alone = count == 1;
    return count;
}

void explorer_set_subject(struct explorer *explorer, struct subject subject)
{
    result_keep(subject.table);
    result_drop(&explorer->subject.table);
    explorer->subject = subject;
    explorer->subject_version++;
    if (!subject.kind) /* or its page would keep a table alive */
        pane_clear(explorer->details);
}

void explorer_go_to(struct explorer *explorer, enum view_id view)
{
    explorer_set_subject(explorer, (struct subject){ 0 });
    explorer->view = explorer->focus = view;
    explorer->maximised = false;
}

void explorer_show_span(struct explorer *explorer, struct span_ref span)
{
    if (span.lane == NO_ID) {
        explorer_say(explorer, "This row has no call of its own in scope");
        return;
    }
    explorer->span_to_show = span;
    explorer_go_to(explorer, VIEW_TIMELINE);
}

void explorer_rescope(struct explorer *explorer)
{
    struct query query = explorer_query(explorer);
    explorer->time_version++;
    axis_show(explorer, scope_extent(&query));
}

static bool can_group_by(const struct profile *profile, enum group_key key)
{
    bool found = key == BY_NAME || key == BY_LANE || (key == BY_STEP && profile->steps.count) ||
                 (key == BY_RANK && profile_rank_count(profile) > 1) ||
                 (key == BY_FILE && profile->recordings.count > 1);
    for (size_t i = 0; !found && (key == BY_OP || key == BY_CATEGORY) && i < profile->labels.count; i++)
        found = key == BY_OP ? profile->labels.items[i].op != profile->labels.items[i].name
                             : profile->labels.items[i].category != 0;
    for (size_t i = 0; !found && key == BY_SHAPE && i < profile->lanes.count; i++)
        found = profile->lanes.items[i].shape != NULL;
    return found;
}

void explorer_next_group_key(struct explorer *explorer, enum group_key shown)
{
    do
        shown = (shown + 1) % GROUP_KEY_COUNT;
    while (!can_group_by(explorer_profile(explorer), shown));
    explorer->scope.by = shown;
    explorer->keeps_key = true;
}

void explorer_say(struct explorer *explorer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(explorer->message.text, sizeof explorer->message.text, format, args);
    va_end(args);
    explorer->message.kind = ERROR_NONE;
}
