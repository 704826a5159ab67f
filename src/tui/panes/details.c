/* A page to read and scroll: the details of a row or a span, the notices, or the help. */
#include "tui/explorer.h"

#include "analysis/columns.h"
#include "analysis/compare_story.h"
#include "analysis/info.h"
#include "analysis/row_details.h"
#include "analysis/span_details.h"
#include "base/minmax.h"
#include "draw/page.h"

enum { SEQUENCE_POINTS = 400 };

struct details {
    struct pane pane;
    size_t top;
    uint64_t seen_stamp;
};

static void describe_keys(struct page *page)
{
    for (const struct key_group *const *group = all_key_groups; *group; group++) {
        page_title(page, "%s", (*group)->title);
        for (const struct binding *binding = (*group)->bindings; binding->keys; binding++)
            page_line(page, TONE_NORMAL, "  %-12s %s", binding->action == ACT_VIEW ? "1 to 9" : binding->keys,
                      binding->help);
    }
    page_title(page, "Columns of the op table");
    for (size_t i = 0; i < op_columns.count; i++)
        if (*op_columns.list[i].title)
            page_line(page, TONE_NORMAL, "  %-12s %s", op_columns.list[i].title, op_columns.list[i].help);
}

static void describe_span(const struct task *task, struct page *page)
{
    const struct tracks *tracks = &task->query.naming->tracks;
    span_details(&task->query, tracks->list[tracks->of_lane[task->need.span.lane]].name, task->need.span, page);
}

static bool describe(struct task *task, struct error *err)
{
    struct page *page = &task->result->page;
    enum subject_kind kind = (enum subject_kind)task->need.choice;
    (void)err;
    if (kind == SUBJECT_HELP) {
        describe_keys(page);
    } else if (kind == SUBJECT_INFO) {
        page_title(page, "Notices");
        notices_describe(task->query.profile, page);
        if (task->baseline.profile && task->baseline.profile->notices.list.count)
            notices_describe(task->baseline.profile, page);
        info_describe(&task->query, page);
    } else if (kind == SUBJECT_SPAN) {
        describe_span(task, page);
    } else if (kind == SUBJECT_OP_ROW) {
        row_details(task->need.source->table, (uint32_t)task->need.number, SEQUENCE_POINTS, page);
    } else {
        (kind == SUBJECT_COLUMN ? column_describe : compare_row_details)(task->need.source->table, task->need.number,
                                                                         page);
    }
    return true;
}

static uint64_t stamp_of(const struct explorer *explorer)
{
    return stamp_with(serial_of(explorer->names), explorer->subject_version);
}

static bool need(struct pane *pane, struct need *need)
{
    const struct subject *subject = &pane->explorer->subject;
    return lacks(need,
                 (struct need){ &pane->slots[0], stamp_of(pane->explorer), describe, subject->table, .unfiltered = true,
                                .number = subject->row, .span = subject->span, .choice = (int)subject->kind });
}

static const struct page *page_of(struct details *details)
{
    const struct result *result = details->pane.slots[0];
    if (!result || result->stamp != stamp_of(details->pane.explorer))
        return NULL;
    details->top = details->seen_stamp == result->stamp ? details->top : 0;
    details->seen_stamp = result->stamp;
    return &result->page;
}

static size_t top_count(const struct details *details, const struct page *page)
{
    return (size_t)MAX(page_height(page, details->pane.explorer->width - 2) - (details->pane.height - 1), 0) + 1;
}

static void draw(struct pane *pane, struct canvas canvas, int x)
{
    struct details *details = (struct details *)pane;
    const struct page *page = page_of(details);
    if (!page)
        return;
    size_t count = top_count(details, page);
    details->top = MIN(details->top, count - 1);
    draw_caption(canvas, x, details->top + 1 < count ? "more below: j, PgDn" : "", STYLE_DIM);
    struct canvas body = canvas_part(canvas, 1, 1, canvas.width - 2, canvas.height - 1);
    draw_page(canvas_part(body, 0, -(int)details->top, body.width, body.height + (int)details->top), page);
}

static struct span_ref span_of(const struct subject *subject)
{
    if (subject->kind == SUBJECT_OP_ROW)
        return ops_slowest_span(subject->table->table, subject->row);
    return subject->kind == SUBJECT_SPAN ? subject->span : NO_SPAN;
}

static const char *own_title(struct pane *pane)
{
    enum subject_kind kind = pane->explorer->subject.kind;
    return kind == SUBJECT_HELP ? "Help" : kind == SUBJECT_INFO ? "About the input" : pane->type->title;
}

static bool offers(struct pane *pane, enum action action)
{
    const struct subject *subject = &pane->explorer->subject;
    return action == ACT_ENTER ? subject->kind == SUBJECT_OP_ROW : action == ACT_SHOW && span_of(subject).lane != NO_ID;
}

static bool act(struct pane *pane, enum action action)
{
    struct details *details = (struct details *)pane;
    const struct page *page = page_of(details);
    struct span_ref span = span_of(&pane->explorer->subject);
    if (!offers(pane, action))
        return page && move_cursor(&details->top, top_count(details, page), pane->height - 2, action);
    if (action == ACT_SHOW)
        explorer_show_span(pane->explorer, span);
    else
        explorer_set_subject(pane->explorer, (struct subject){ .kind = SUBJECT_SPAN, .span = span });
    return true;
}

static const char *selected_text(struct pane *pane)
{
    const struct page *page = page_of((struct details *)pane);
    return page && page->parts.count ? page->parts.items[0].text : NULL;
}

const struct pane_type details_pane = {
    .title = "Details",
    .size = sizeof(struct details),
    .keys = { &details_keys, &moving_keys },
    .need = need,
    .draw = draw,
    .act = act,
    .own_title = own_title,
    .offers = offers,
    .selected_text = selected_text,
};
