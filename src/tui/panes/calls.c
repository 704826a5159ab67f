/* Single calls. Of a long list, only one end is ever found, and as much of it as the cursor comes to. */
#include "tui/panes/listing.h"

#include "analysis/calls_front.h"
#include "base/progress.h"

#include <limits.h>
#include <stdlib.h>

enum { SLOT_INDEX = SLOT_EXTRA, SLOT_RANKS, GROWTH = 4 };

struct calls_pane {
    struct listing listing;
    uint64_t order_stamp; /* of the list that the extent is for */
    int extent;           /* how many of its first rows are wanted or, negated, of its last */
};

static bool answer(struct task *task, struct error *err)
{
    struct table *table = calls_table(&task->query, err);
    if (table)
        page_main_table(&task->result->page, table);
    return table != NULL;
}

static bool rank_texts(struct task *task, struct error *err)
{
    task->result->text_ranks = call_text_ranks(task->query.naming);
    return cancel_check(err);
}

static bool make_index(struct task *task, struct error *err)
{
    task->result->call_index = call_index_new(task->query.naming, task->need.borrowed->text_ranks, err);
    return task->result->call_index != NULL;
}

static bool preview(struct task *task, struct error *err)
{
    struct call_front front = { task->need.number, task->need.flag, (size_t)abs(task->need.choice),
                                task->need.choice < 0 };
    size_t count;
    struct table *table =
        calls_front(&task->query, task->need.source->call_index, task->need.borrowed->text_ranks, front, &count, err);
    if (!table)
        return false;
    listing_sort_preview(task, page_own(&task->result->page, table));
    *(front.is_from_end ? &task->result->skipped_count : &task->result->unsorted_count) = count - table->row_count;
    return true;
}

static void start_at_top(struct calls_pane *calls)
{
    calls->order_stamp = listing_order_stamp(&calls->listing);
    calls->extent = FRONT_ROWS;
    listing_forget(&calls->listing.pane);
}

static void follow_cursor(struct calls_pane *calls)
{
    struct listing *listing = &calls->listing;
    if (calls->order_stamp != listing_order_stamp(listing))
        start_at_top(calls);
    const struct result *shown = listing_shown(listing);
    if (listing->wants_end)
        calls->extent = -FRONT_ROWS;
    if (!shown || shown->stamp != stamp_with(calls->order_stamp, (uint64_t)calls->extent) ||
        shown->count < (size_t)abs(calls->extent))
        return;
    size_t rows_to_edge = calls->extent < 0 ? listing->cursor : shown->count - listing->cursor;
    if (rows_to_edge < 2 * (size_t)listing->pane.height && abs(calls->extent) < INT_MAX / GROWTH) {
        calls->extent *= GROWTH;
        listing->keeps_place = true;
    }
}

static bool need(struct pane *pane, struct need *need)
{
    struct calls_pane *calls = (struct calls_pane *)pane;
    struct result **index = &pane->slots[SLOT_INDEX], **ranks = &pane->slots[SLOT_RANKS];
    if (!listing_need(pane, need)) {
        result_drop(&pane->slots[SLOT_PREVIEW]);
        calls->order_stamp = 0;
        return false;
    }
    if (profile_span_total(explorer_profile(pane->explorer)) <= ROWS_QUICK_TO_SORT)
        return true;
    follow_cursor(calls);
    if (lacks(need, (struct need){ ranks, pane->explorer->names->serial, rank_texts, .unfiltered = true }))
        return true;
    bool lacks_any =
        lacks(need, (struct need){ index, pane->explorer->loaded->serial, make_index, .unfiltered = true }) ||
        listing_need_preview(&calls->listing, preview, *index, calls->extent, need);
    need->borrowed = *ranks;
    return lacks_any;
}

static bool need_later(struct pane *pane, struct need *need)
{
    return pane->explorer->export && listing_need(pane, need) && listing_put_off((struct listing *)pane, need);
}

static bool act(struct pane *pane, enum action action)
{
    size_t row = listing_selected_row((struct listing *)pane);
    if (action == ACT_TOP && ((struct calls_pane *)pane)->extent < 0 && pane->slots[SLOT_PREVIEW])
        start_at_top((struct calls_pane *)pane);
    if (row == SIZE_MAX || (action != ACT_ENTER && action != ACT_SHOW))
        return listing_act(pane, action);
    struct span_ref span = calls_span(listing_shown((struct listing *)pane)->table, row);
    if (action == ACT_SHOW)
        explorer_show_span(pane->explorer, span);
    else
        explorer_set_subject(pane->explorer, (struct subject){ .kind = SUBJECT_SPAN, .span = span });
    return true;
}

static bool has_data(const struct explorer *explorer)
{
    return explorer_profile(explorer)->lanes.count > 0;
}

static const struct listing_type listing = { &call_columns, answer, .dependences = ON_SPANS | ON_FILTER };

const struct pane_type calls_pane = {
    .title = "Calls",
    .size = sizeof(struct calls_pane),
    .keys = { &call_keys, &table_keys, &moving_keys },
    .has_data = has_data,
    .need = need,
    .need_later = need_later,
    .act = act,
    .listing = &listing,
    LISTING_MEMBERS,
};
