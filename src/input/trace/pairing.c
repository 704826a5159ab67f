#include "input/trace/pairing.h"

#include "base/minmax.h"
#include "base/sort.h"

struct open_span {
    uint32_t mark;
    uint32_t below_with_key; /* a place on the stack, or NO_ID */
    bool ended;
};

static bool is_end(const struct mark *mark)
{
    return mark->span.index == NO_ID;
}

static bool mark_before(const void *context, uint32_t a, uint32_t b)
{
    const struct mark *marks = context;
    return marks[a].ts != marks[b].ts ? marks[a].ts < marks[b].ts : marks[a].goes_first > marks[b].goes_first;
}

/* An end closes what began earlier, so it goes before a beginning at the same time. The exception is a span of no
 * length, whose end follows its beginning in the file. Returns NULL if the marks are in order as they are. */
static uint32_t *order_marks(mark_list *marks)
{
    size_t begun_now = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < marks->count; i++) {
        struct mark *mark = &marks->items[i];
        if (i && mark[-1].ts != mark->ts)
            begun_now = 0;
        mark->goes_first = is_end(mark) && !begun_now;
        begun_now = is_end(mark) ? begun_now - (begun_now > 0) : begun_now + 1;
        is_sorted &= !i || !mark_before(marks->items, i, i - 1);
    }
    uint32_t *order = is_sorted ? NULL : order_new(marks->count);
    if (order)
        sort_order(order, marks->count, mark_before, marks->items);
    return order;
}

/* INNERMOST gives, by key, the place on the stack of the innermost open span. It comes and is left all NO_ID. */
static void pair_list(struct trace *trace, mark_list *marks, uint32_t *innermost, struct troubles *troubles)
{
    uint32_t *order = order_marks(marks);
    VEC(struct open_span) open = { 0 };
    const struct mark *early_end = NULL; /* it may be that of a span of no length, written before its beginning */
    for (uint32_t i = 0; i < marks->count; i++) {
        uint32_t index = order ? order[i] : i;
        const struct mark *mark = &marks->items[index];
        if (!is_end(mark) && early_end && early_end->ts == mark->ts && early_end->key == mark->key) {
            trace->lanes.items[mark->span.lane].spans.dur[mark->span.index] = 0;
            early_end = NULL;
            continue;
        }
        if (!is_end(mark)) {
            uint32_t below = innermost[mark->key];
            innermost[mark->key] = (uint32_t)VEC_PUSH(open, (struct open_span){ index, below, false });
            continue;
        }
        uint32_t place = mark->key ? innermost[mark->key] : (uint32_t)open.count - 1;
        if (place == NO_ID || !open.count) {
            if (early_end)
                troubles_note(troubles, TROUBLE_NEVER_BEGAN, early_end->offset);
            early_end = mark;
            continue;
        }
        const struct mark *begin = &marks->items[open.items[place].mark];
        trace->lanes.items[begin->span.lane].spans.dur[begin->span.index] = MIN(mark->ts - begin->ts, TIME_LIMIT_NS);
        innermost[begin->key] = open.items[place].below_with_key;
        open.items[place].ended = true;
        while (open.count && VEC_LAST(open).ended)
            open.count--;
    }
    if (early_end)
        troubles_note(troubles, TROUBLE_NEVER_BEGAN, early_end->offset);
    VEC_EACH(span, open) {
        innermost[marks->items[span->mark].key] = NO_ID;
        if (!span->ended)
            troubles_note(troubles, TROUBLE_NEVER_ENDED, marks->items[span->mark].offset);
    }
    VEC_FREE(open);
    mem_free(order);
    VEC_FREE(*marks);
}

void pair_marks(struct trace *trace)
{
    uint32_t *innermost = ids_new(MAX(strings_count(&trace->profile->strings), trace->async_keys.count + 1));
    VEC_EACH(lane, trace->lanes)
        pair_list(trace, &lane->marks, innermost, &trace->troubles);
    /* Async spans are often lifetimes that outlast the recording, so a missing half is no damage. */
    struct troubles async = { 0 };
    pair_list(trace, &trace->async_marks, innermost, &async);
    if (async.count[TROUBLE_NEVER_BEGAN] || async.count[TROUBLE_NEVER_ENDED])
        profile_add_fact(trace->profile, "async spans", "%s with no end, %s with no beginning",
                         format_count(async.count[TROUBLE_NEVER_ENDED]).text,
                         format_count(async.count[TROUBLE_NEVER_BEGAN]).text);
    mem_free(innermost);
}
