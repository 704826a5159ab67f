#include "analysis/lane_merge.h"

static void push(struct lane_merge *merge, const struct lane *lane, uint32_t index)
{
    if (index == lane->count)
        return;
    struct merge_cursor cursor = { lane->start[index], lane, index };
    size_t at = VEC_PUSH(merge->heap, cursor);
    for (; at && merge->heap.items[(at - 1) / 2].start_ns > cursor.start_ns; at = (at - 1) / 2)
        merge->heap.items[at] = merge->heap.items[(at - 1) / 2];
    merge->heap.items[at] = cursor;
}

static struct merge_cursor pop(struct lane_merge *merge)
{
    struct merge_cursor *heap = merge->heap.items, top = heap[0], last = heap[--merge->heap.count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < merge->heap.count; at = child) {
        child += child + 1 < merge->heap.count && heap[child + 1].start_ns < heap[child].start_ns;
        if (heap[child].start_ns >= last.start_ns)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

void lane_merge_add(struct lane_merge *merge, const struct lane *lane)
{
    push(merge, lane, 0);
}

const struct lane *lane_merge_next(struct lane_merge *merge, uint32_t *first, uint32_t *end)
{
    if (!merge->heap.count) {
        VEC_FREE(merge->heap);
        return NULL;
    }
    struct merge_cursor cursor = pop(merge);
    int64_t others_start = merge->heap.count ? merge->heap.items[0].start_ns : INT64_MAX;
    uint32_t index = cursor.index + 1;
    while (index < cursor.lane->count && cursor.lane->start[index] <= others_start)
        index++;
    *first = cursor.index;
    *end = index;
    push(merge, cursor.lane, index);
    return cursor.lane;
}
