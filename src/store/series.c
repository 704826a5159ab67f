#include "store/series.h"

#include "base/minmax.h"
#include "base/sort.h"

uint32_t series_add_clock(struct series_set *set, int64_t tick_ns)
{
    return (uint32_t)VEC_PUSH(set->clocks, (struct sample_clock){ .tick_ns = tick_ns });
}

uint32_t series_add(struct series_set *set, struct series series)
{
    return (uint32_t)VEC_PUSH(set->list, series);
}

static void series_free(struct series *series)
{
    packed_free(&series->values);
    packed_free(&series->changes);
    packed_free(&series->lanes);
}

static bool tick_before(const void *context, uint32_t a, uint32_t b)
{
    const int64_t *ticks = context;
    return ticks[a] < ticks[b];
}

/* Sorts the clock, and returns the order for its series to follow, or NULL if it was sorted. */
static uint32_t *sort_clock(struct sample_clock *clock)
{
    if (packed_ascends(&clock->ticks))
        return NULL;
    int64_t *ticks = packed_read_all(&clock->ticks);
    uint32_t *order = order_new(clock->ticks.count);
    sort_order(order, clock->ticks.count, tick_before, ticks);
    mem_free(ticks);
    packed_reorder(&clock->ticks, order);
    return order;
}

static void add_up_changes(struct series *series)
{
    uint64_t level = 0; /* unsigned, so that absurd input wraps and does no worse */
    packed_free(&series->values);
    for (size_t i = 0; i < series->changes.count; i++)
        packed_add(&series->values, (int64_t)(level += (uint64_t)packed_get(&series->changes, i)));
}

void series_set_finish(struct series_set *set)
{
    uint32_t **orders = NEW_ARRAY(uint32_t *, set->clocks.count);
    for (size_t i = 0; i < set->clocks.count; i++)
        orders[i] = sort_clock(&set->clocks.items[i]);
    size_t kept = 0;
    VEC_EACH(series, set->list) {
        if (orders[series->clock]) {
            packed_reorder(&series->values, orders[series->clock]);
            packed_reorder(&series->changes, orders[series->clock]);
            packed_reorder(&series->lanes, orders[series->clock]);
        }
        if (series->is_relative && series->changes.count)
            add_up_changes(series);
        int64_t min = INT64_MAX, max = INT64_MIN;
        packed_range(&series->values, 0, series->values.count, &min, &max);
        if (min <= max)
            set->list.items[kept++] = *series;
        else
            series_free(series);
    }
    set->list.count = kept;
    for (size_t i = 0; i < set->clocks.count; i++)
        mem_free(orders[i]);
    mem_free(orders);
}

void series_set_extent(const struct series_set *set, int64_t *first_ns, int64_t *last_ns)
{
    VEC_EACH(series, set->list) {
        int64_t first = series_time(set, series, 0), last = series_time(set, series, series->values.count - 1);
        *first_ns = MIN(*first_ns, first);
        *last_ns = MAX(*last_ns, last);
    }
}

void series_set_shift(struct series_set *set, int64_t by_ns)
{
    VEC_EACH(clock, set->clocks)
        clock->origin_ns += by_ns;
}

void series_set_absorb(struct series_set *set, struct series_set *from, const uint32_t *string_ids,
                       uint32_t first_recording, uint32_t first_lane)
{
    VEC_EACH(series, from->list) {
        series->name = string_ids[series->name];
        series->recording += first_recording;
        series->clock += (uint32_t)set->clocks.count;
        series->first_lane += first_lane;
        VEC_PUSH(set->list, *series);
    }
    VEC_EACH(clock, from->clocks)
        VEC_PUSH(set->clocks, *clock);
    VEC_FREE(from->list);
    VEC_FREE(from->clocks);
}

void series_set_free(struct series_set *set)
{
    VEC_EACH(series, set->list)
        series_free(series);
    VEC_EACH(clock, set->clocks)
        packed_free(&clock->ticks);
    VEC_FREE(set->list);
    VEC_FREE(set->clocks);
}

int64_t series_time(const struct series_set *set, const struct series *series, size_t index)
{
    const struct sample_clock *clock = &set->clocks.items[series->clock];
    return packed_get(&clock->ticks, index) * clock->tick_ns + clock->origin_ns;
}

size_t series_find(const struct series_set *set, const struct series *series, int64_t time_ns)
{
    const struct sample_clock *clock = &set->clocks.items[series->clock];
    int64_t on_clock;
    if (__builtin_sub_overflow(time_ns, clock->origin_ns, &on_clock))
        return time_ns < 0 ? 0 : clock->ticks.count;
    return packed_lower_bound(&clock->ticks, on_clock / clock->tick_ns + (on_clock % clock->tick_ns > 0));
}
