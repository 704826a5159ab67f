/* Gives the worker whatever is most needed, and cancels what no longer is. */
#include "tui/loading.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/units.h"
#include "tui/exporting.h"

enum urgency { NEEDS_NOTHING, NEEDS_LATER, NEEDS_NOW };

static enum urgency find_need(struct explorer *explorer, struct need *need)
{
    if ((exporting_is_writing(explorer) && exporting_need(explorer, need)) || loading_need(explorer, need) ||
        heading_need(explorer, need))
        return NEEDS_NOW;
    struct pane *shown[MOST_PANES_SHOWN];
    size_t count = explorer_shown_panes(explorer, shown);
    for (size_t i = 0; i < count; i++)
        if (shown[i]->type->need(shown[i], need))
            return NEEDS_NOW;
    for (size_t i = 0; i < count; i++)
        if (shown[i]->type->need_later && shown[i]->type->need_later(shown[i], need))
            return NEEDS_LATER;
    return exporting_need(explorer, need) ? NEEDS_NOW : NEEDS_NOTHING;
}

static void start_task(struct explorer *explorer, const struct need *need)
{
    struct task *task = NEW(struct task);
    *task = (struct task){
        .need = *need, .setup = explorer->setup, .scope = explorer->scope, .keeps_key = explorer->keeps_key
    };
    task->typed_rules = mem_strdup(explorer->typed_rules);
    if (explorer->filter && !need->unfiltered)
        task->scope.filter = task->filter =
            pattern_compile(pattern_text(explorer->filter), PATTERN_FILTER, NULL, &task->error);
    struct result *result = task->result = result_new();
    result->stamp = need->stamp;
    result->source = result_keep(need->source);
    result_keep(need->borrowed);
    if (need->slot != &explorer->loaded && need->slot != &explorer->names) {
        result->names = result_keep(explorer->names);
        task->query = (struct query){ explorer->loaded->profiles[0], explorer->names->namings[0], &task->scope };
        task->baseline = (struct query){ explorer->loaded->profiles[1], explorer->names->namings[1], &task->scope };
    }
    explorer->task = task;
    cancel_set(false);
    progress_begin(0);
    worker_start(explorer->worker, task);
}

static void accept_result(struct explorer *explorer, struct task *task)
{
    struct result **slot = task->need.slot;
    result_drop(slot);
    *slot = result_keep(task->result);
    if (slot == &explorer->loaded)
        loading_replaced(explorer);
    else if (slot == &explorer->names)
        loading_named(explorer);
}

/* The last result stays, and counts as the answer, so that the task is not tried again and again. */
static void accept_failure(struct explorer *explorer, struct task *task)
{
    struct result **slot = task->need.slot;
    explorer->message = task->error;
    if (slot == &explorer->loaded && explorer->outline && explorer->wanted_rank != ABSENT) {
        explorer->wanted_rank = ABSENT;
        return;
    }
    if (!*slot && (slot == &explorer->loaded || slot == &explorer->names)) {
        explorer->failure = task->error;
        explorer->quits = true;
        return;
    }
    if (!*slot)
        *slot = result_new();
    (*slot)->stamp = task->need.stamp;
}

static void finish_task(struct explorer *explorer)
{
    struct task *task = explorer->task;
    explorer->task = NULL;
    if (!cancel_requested())
        (task->succeeded ? accept_result : accept_failure)(explorer, task);
    cancel_set(false);
    result_drop(&task->result);
    result_drop(&task->need.borrowed);
    pattern_free(task->filter);
    mem_free(task->typed_rules);
    mem_free(task);
}

void explorer_stop_work(struct explorer *explorer)
{
    if (!explorer->task)
        return;
    cancel_set(true);
    worker_collect(explorer->worker, -1);
    finish_task(explorer);
}

bool explorer_work(struct explorer *explorer, int timeout_ms)
{
    int64_t started_ns = monotonic_ns();
    bool has_news = false;
    for (struct need need; !explorer->quits;) {
        enum urgency wanted = find_need(explorer, &need);
        if (!wanted && !explorer->task)
            break;
        bool is_awaited = !wanted || !need.is_out_of_sight || explorer->export;
        explorer->busy_since_ns = !is_awaited ? 0 : explorer->busy_since_ns ? explorer->busy_since_ns : monotonic_ns();
        if (!is_awaited && has_news && timeout_ms >= 0) /* it would take the cores from the frame that shows them */
            return true;
        if (!explorer->task)
            start_task(explorer, &need);
        else if (!wanted || need.slot != explorer->task->need.slot || need.stamp != explorer->task->need.stamp)
            cancel_set(true);
        /* A frame that is already late does not wait for what can be filled in afterwards. */
        int64_t from_ns = wanted == NEEDS_LATER ? MIN(explorer->busy_since_ns, started_ns) : started_ns;
        int64_t left_ms = is_awaited ? timeout_ms - (monotonic_ns() - from_ns) / NS_PER_MS : 0;
        if (!worker_collect(explorer->worker, timeout_ms < 0 ? -1 : (int)MAX(left_ms, 0)))
            return true;
        finish_task(explorer);
        has_news = true;
    }
    explorer->busy_since_ns = 0;
    return false;
}
