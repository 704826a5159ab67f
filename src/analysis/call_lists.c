#include "analysis/call_lists.h"

#include "base/minmax.h"
#include "base/sort.h"

static void put_in_start_order(struct call_lists *lists, size_t index, const struct profile *profile)
{
    size_t count = lists->end[index] - lists->first[index];
    struct span_ref *spans = lists->spans + lists->first[index];
    int64_t *values = lists->values + lists->first[index];
    if (!count || spans[0].lane == spans[count - 1].lane)
        return;
    int64_t *spare = NEW_UNCLEARED(int64_t, count);
    uint32_t *order = order_new(count);
    for (size_t i = 0; i < count; i++)
        spare[i] = profile_lane(profile, spans[i])->start[spans[i].index];
    sort_by_keys(spare, order, count);
    for (size_t i = 0; i < count; i++)
        spare[i] = values[order[i]];
    memcpy(values, spare, count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        memcpy(&spare[i], &spans[order[i]], sizeof *spans);
    memcpy(spans, spare, count * sizeof *spans);
    mem_free(order);
    mem_free(spare);
}

void call_lists_gather(struct call_lists *lists, const struct table *ops, const uint32_t *rows, size_t count,
                       enum call_gathering how)
{
    const struct selection *selection = ((const struct ops *)ops->context)->selection;
    uint32_t *list_of_group = ids_new(selection->row_count);
    *lists = (struct call_lists){ .first = NEW_ARRAY(size_t, count + 1), .end = NEW_ARRAY(size_t, count) };
    for (uint32_t i = 0; i < count; i++) {
        struct op_row row = ops_row(ops, rows[i]);
        list_of_group[row.group] = i;
        lists->end[i] = lists->first[i];
        lists->first[i + 1] = lists->first[i] + (size_t)row.count;
    }
    lists->values = NEW_UNCLEARED(int64_t, lists->first[count]);
    if (how != CALLS_ANY_ORDER)
        lists->spans = NEW_UNCLEARED(struct span_ref, lists->first[count]);

    struct span_batch batch;
    int64_t room[SELECTION_BATCH];
    for (uint32_t l = 0; l < selection->profile->lanes.count; l++) {
        const int64_t *counts = selection->profile->lanes.items[l].value;
        EACH_BATCH(batch, selection, l) {
            const int64_t *call_ns = selection_call_lengths(selection, &batch, room);
            for (uint32_t k = 0; k < batch.count; k++) {
                uint32_t list = batch.rows[k] == NO_ID ? NO_ID : list_of_group[batch.rows[k]];
                int64_t value = how != VALUES_BY_START ? call_ns[k] : counts ? counts[batch.first + k] : ABSENT;
                if (list == NO_ID || call_ns[k] == NOT_A_CALL || value == ABSENT)
                    continue;
                size_t place = lists->end[list]++;
                lists->values[place] = value;
                if (lists->spans)
                    lists->spans[place] = (struct span_ref){ l, batch.first + k };
            }
        }
    }
    for (size_t i = 0; lists->spans && i < count; i++)
        put_in_start_order(lists, i, selection->profile);
    mem_free(list_of_group);
}

void call_lists_free(struct call_lists *lists)
{
    mem_free(lists->first);
    mem_free(lists->end);
    mem_free(lists->values);
    mem_free(lists->spans);
}

struct call_list call_list_of(const struct call_lists *lists, size_t index)
{
    size_t first = lists->first[index];
    return (struct call_list){ lists->end[index] - first, lists->values + first,
                               lists->spans ? lists->spans + first : NULL };
}

void call_list_range(struct call_list calls, int64_t *low, int64_t *high)
{
    for (size_t i = 0; i < calls.count; i++) {
        *low = MIN(*low, calls.values[i]);
        *high = MAX(*high, calls.values[i]);
    }
}
