#include "analysis/levels.h"

#include "base/minmax.h"
#include "base/sort.h"

#include <math.h>

/* A log joined from two layouts has gaps in some columns. The search for a value before one goes this far. */
enum { LONGEST_GAP = 64 };

int64_t window_edge(struct window view, size_t index, size_t count)
{
    return (int64_t)(view.from_ns + ((__int128)view.to_ns - view.from_ns) * (__int128)index / (__int128)count);
}

static int64_t level_before(const struct series *series, size_t index)
{
    int64_t level = ABSENT;
    for (size_t back = 1; level == ABSENT && back <= MIN(index, LONGEST_GAP); back++)
        level = packed_get(&series->values, index - back);
    return level;
}

int64_t series_level_at(const struct profile *profile, const struct series *series, int64_t time_ns)
{
    return level_before(series, series_find(&profile->series, series, time_ns + 1));
}

/* The range of the samples from FIRST up to END, and of the level that they start from unless the first replaces it
 * at once. */
static void widen_by_window(const struct profile *profile, const struct series *series, int64_t from_ns, size_t first,
                            size_t end, int64_t *low, int64_t *high)
{
    bool replaced = first < series->values.count && series_time(&profile->series, series, first) == from_ns;
    int64_t held = replaced ? packed_get(&series->values, first) : level_before(series, first);
    if (held != ABSENT) {
        *low = MIN(*low, held);
        *high = MAX(*high, held);
    }
    packed_range(&series->values, first, end, low, high);
}

void series_envelope(const struct profile *profile, const struct series *series, struct window view, size_t count,
                     double *lows, double *highs)
{
    const struct recording *recording = &profile->recordings.items[series->recording];
    size_t first = SIZE_MAX;
    for (size_t part = 0; part < count && recording->start_ns < view.to_ns && recording->end_ns >= view.from_ns;
         part++) {
        int64_t from_ns = window_edge(view, part, count), to_ns = window_edge(view, part + 1, count);
        if (to_ns < recording->start_ns || from_ns > recording->end_ns)
            continue;
        first = first == SIZE_MAX ? series_find(&profile->series, series, from_ns) : first;
        size_t end = series_find(&profile->series, series, to_ns);
        int64_t low = INT64_MAX, high = INT64_MIN;
        widen_by_window(profile, series, from_ns, first, end, &low, &high);
        if (low <= high) {
            lows[part] = fmin(lows[part], series_real(series, low));
            highs[part] = fmax(highs[part], series_real(series, high));
        }
        first = end;
    }
}

static double highest_level(const struct series *series)
{
    int64_t low = INT64_MAX, high = INT64_MIN;
    packed_range(&series->values, 0, series->values.count, &low, &high);
    return series_real(series, high);
}

const struct series *main_memory_series(const struct profile *profile, uint32_t recording)
{
    const struct series *best = NULL;
    bool best_on_device = false;
    VEC_EACH(series, profile->series.list) {
        const char *name = profile_text(profile, series->name);
        if (series->recording != recording || !series->is_bytes || series->is_relative || ends_with(name, "/reserved"))
            continue;
        bool on_device = !strcasestr(name, "cpu") && !strcasestr(name, "host");
        if (!best || on_device > best_on_device ||
            (on_device == best_on_device && highest_level(series) > highest_level(best))) {
            best = series;
            best_on_device = on_device;
        }
    }
    return best;
}

int64_t series_peak_bytes(const struct profile *profile, const struct series *series, const struct window *windows,
                          size_t count)
{
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (size_t i = 0; series && i < count; i++)
        widen_by_window(profile, series, windows[i].from_ns, series_find(&profile->series, series, windows[i].from_ns),
                        series_find(&profile->series, series, windows[i].to_ns + 1), &low, &high);
    if (low > high || !series->is_real)
        return high;
    return fabs(series_real(series, high)) < 0x1p62 ? llround(series_real(series, high)) : ABSENT;
}

/* The innermost op open on a lane at a time; failing that, the innermost span; else NO_ID. */
static uint32_t op_running_on(const struct profile *profile, const struct lane *lane, int64_t time_ns, size_t *hint)
{
    enum { DEEPEST_SEARCH = 1000 };
    *hint = lower_bound_near(lane->start, lane->count, time_ns + 1, *hint);
    uint32_t at = (uint32_t)*hint - 1, innermost = NO_ID;
    for (int climbed = 0; at != NO_ID && climbed < DEEPEST_SEARCH; at = lane_parent(lane, at), climbed++) {
        if (lane_end(lane, at) < time_ns + lane->nests) /* a flat lane's op reports its memory as it ends */
            continue;
        if (profile_label(profile, lane, at)->kind == KIND_OP)
            return at;
        innermost = innermost == NO_ID ? at : innermost;
    }
    return innermost;
}

struct span_ref op_running_at_sample(const struct profile *profile, const struct series *series, size_t index,
                                     size_t *hint)
{
    int64_t time_ns = series_time(&profile->series, series, index), latest_ns = INT64_MIN;
    struct span_ref found = NO_SPAN;
    uint32_t first = 0, end = (uint32_t)profile->lanes.count;
    if (series->lanes.count) {
        int64_t own = packed_get(&series->lanes, index);
        first = own == NO_ID ? 0 : series->first_lane + (uint32_t)own;
        end = own == NO_ID ? 0 : first + 1;
    }
    for (uint32_t l = first; l < end; l++) {
        const struct lane *lane = &profile->lanes.items[l];
        uint32_t at = lane->recording == series->recording && lane->side == SIDE_HOST
                          ? op_running_on(profile, lane, time_ns, hint)
                          : NO_ID;
        if (at != NO_ID && lane->start[at] > latest_ns) {
            latest_ns = lane->start[at];
            found = (struct span_ref){ l, at };
        }
    }
    return found;
}
