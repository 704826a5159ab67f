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
    return mark->span == NO_ID;
}

static bool mark_before(const void *context, uint32_t a, uint32_t b)
{
    const struct mark *marks = context;
    return marks[a].ts != marks[b].ts ? marks[a].ts < marks[b].ts : marks[a].goes_first > marks[b].goes_first;
}

/* An end closes what began earlier, so it goes before a beginning at the same time. The exception is a span of no
 * length, whose end follows its beginning in the file. Returns NULL if the marks are in order as they are. */
static uint32_t *order_marks(struct mark *marks, size_t count)
{
    size_t begun_now = 0;
    bool is_sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        struct mark *mark = &marks[i];
        if (i && mark[-1].ts != mark->ts)
            begun_now = 0;
        mark->goes_first = is_end(mark) && !begun_now;
        begun_now = is_end(mark) ? begun_now - (begun_now > 0) : begun_now + 1;
        is_sorted &= !i || !mark_before(marks, i, i - 1);
    }
    uint32_t *order = is_sorted ? NULL : order_new(count);
    if (order)
        sort_order(order, count, mark_before, marks);
    return order;
}

/* LANE holds the spans of the list, unless that is async. */
static inline void end_span(struct trace *trace, const struct mark_list *list, uint32_t lane, uint32_t begin,
                            int64_t end_ts)
{
    const struct mark *mark = &list->marks.items[begin];
    lane = list->lanes.count ? (uint32_t)packed_get(&list->lanes, begin) : lane;
    trace->lanes.items[lane].spans.dur[mark->span] = MIN(end_ts - mark->ts, TIME_LIMIT_NS);
}

static void note_unpaired(struct troubles *troubles, const struct mark_list *list, const struct mark *mark)
{
    if (mark)
        troubles_note(troubles, is_end(mark) ? TROUBLE_NEVER_BEGAN : TROUBLE_NEVER_ENDED,
                      (uint64_t)packed_get(&list->offsets, (size_t)(mark - list->marks.items)));
}

/* INNERMOST gives, by key, the place on the stack of the innermost open span. It comes and is left all NO_ID. */
static void pair_list(struct trace *trace, struct mark_list *list, uint32_t lane, uint32_t *innermost,
                      struct troubles *troubles)
{
    if (!list)
        return;
    struct mark *marks = list->marks.items;
    uint32_t *order = order_marks(marks, list->marks.count);
    VEC(struct open_span) open = { 0 };
    const struct mark *early_end = NULL; /* it may be that of a span of no length, written before its beginning */
    for (uint32_t i = 0; i < list->marks.count; i++) {
        uint32_t index = order ? order[i] : i;
        const struct mark *mark = &marks[index];
        if (!is_end(mark) && early_end && early_end->ts == mark->ts && early_end->key == mark->key) {
            end_span(trace, list, lane, index, mark->ts);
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
            note_unpaired(troubles, list, early_end);
            early_end = mark;
            continue;
        }
        end_span(trace, list, lane, open.items[place].mark, mark->ts);
        innermost[marks[open.items[place].mark].key] = open.items[place].below_with_key;
        open.items[place].ended = true;
        while (open.count && VEC_LAST(open).ended)
            open.count--;
    }
    note_unpaired(troubles, list, early_end);
    VEC_EACH(span, open) {
        innermost[marks[span->mark].key] = NO_ID;
        if (!span->ended)
            note_unpaired(troubles, list, &marks[span->mark]);
    }
    VEC_FREE(open);
    mem_free(order);
}

void pair_marks(struct trace *trace)
{
    uint32_t *innermost = ids_new(MAX(strings_count(&trace->profile->strings), trace->async_keys.count + 1));
    for (uint32_t lane = 0; lane < trace->lanes.count; lane++) {
        pair_list(trace, trace->lanes.items[lane].marks, lane, innermost, &trace->troubles);
        mark_list_drop(&trace->lanes.items[lane].marks);
    }
    /* Async spans are often lifetimes that outlast the recording, so a missing half is no damage. */
    struct troubles async = { 0 };
    pair_list(trace, trace->async_marks, NO_ID, innermost, &async);
    mark_list_drop(&trace->async_marks);
    if (async.count[TROUBLE_NEVER_BEGAN] || async.count[TROUBLE_NEVER_ENDED])
        profile_add_fact(trace->profile, "async spans", "%s with no end, %s with no beginning",
                         format_count(async.count[TROUBLE_NEVER_ENDED]).text,
                         format_count(async.count[TROUBLE_NEVER_BEGAN]).text);
    mem_free(innermost);
}
