#include "input/rows/log_series.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/units.h"
#include "store/log.h"

enum { MOST_LEVELS = 8 };

/* Columns that are sampled together, for the whole runtime or for each workspace. */
struct level_group {
    const struct log *log;
    const struct log_column *columns[MOST_LEVELS];
    const char *names[MOST_LEVELS];
    size_t count;
    bool by_workspace;
    struct series_set series;
    VEC(int64_t) owners; /* by clock: the workspace's name in the log's strings */
};

static bool is_always_zero(const struct log_column *column)
{
    int64_t min = INT64_MAX, max = INT64_MIN;
    packed_range(&column->values, 0, column->values.count, &min, &max);
    return min == 0 && max == 0;
}

/* The logger puts the heap limit in runtimeFreeMemory and 0 in runtimeMaxMemory, so free heap is unknown. */
static bool has_swapped_heap(const struct log *log)
{
    const struct log_column *limit = log_column_named(log, "runtimeMaxMemory");
    return limit && log_column_named(log, "runtimeFreeMemory") && is_always_zero(limit);
}

static void choose_columns(struct level_group *group, enum log_role role, bool swapped_heap)
{
    VEC_EACH(column, group->log->columns) {
        if (column->role != role || group->count == MOST_LEVELS ||
            (swapped_heap && same_text(column->name, "runtimeMaxMemory")))
            continue;
        group->names[group->count] =
            swapped_heap && same_text(column->name, "runtimeFreeMemory") ? "runtimeMaxMemory" : column->name;
        group->columns[group->count++] = column;
    }
}

static uint32_t add_owner(struct level_group *group, int64_t owner)
{
    uint32_t clock = series_add_clock(&group->series, NS_PER_MS);
    VEC_PUSH(group->owners, owner);
    for (size_t i = 0; i < group->count; i++)
        series_add(&group->series, (struct series){ .clock = clock, .is_bytes = !ends_with(group->names[i], "Count") });
    return clock;
}

static void add_run(struct level_group *group, uint32_t clock, const int64_t *times, int64_t values[][PACKED_BLOCK],
                    size_t first, size_t end)
{
    packed_add_all(&group->series.clocks.items[clock].ticks, times + first, end - first);
    for (size_t i = 0; i < group->count; i++)
        packed_add_all(&group->series.list.items[clock * group->count + i].values, values[i] + first, end - first);
}

/* An aggregate log repeats the runtime's figures on the row of each workspace: those rows are one sample. */
static bool repeats_sample(const struct level_group *group, size_t row, int64_t time, int64_t values[][PACKED_BLOCK])
{
    bool same = row && packed_get(&log_column_with_role(group->log, ROLE_TIME)->values, row - 1) == time;
    for (size_t i = 0; same && i < group->count; i++)
        same = packed_get(&group->columns[i]->values, row - 1) == values[i][row % PACKED_BLOCK];
    return same;
}

static void fill_group(void *context, size_t index, size_t worker)
{
    (void)worker;
    struct level_group *group = (struct level_group *)context + index;
    const struct log *log = group->log;
    const struct log_column *workspace = group->by_workspace ? log_column_with_role(log, ROLE_WORKSPACE) : NULL;
    bool drops_repeats = !group->by_workspace && !log_column_with_role(log, ROLE_EVENT);
    if (!group->count || (group->by_workspace && !workspace))
        return;
    uint32_t *clocks = ids_new(strings_count(&log->strings));
    for (size_t first = 0; first < log->row_count; first += PACKED_BLOCK) {
        int64_t times[PACKED_BLOCK], owners[PACKED_BLOCK] = { 0 }, values[MOST_LEVELS][PACKED_BLOCK];
        size_t count = MIN(log->row_count - first, PACKED_BLOCK);
        packed_read(&log_column_with_role(log, ROLE_TIME)->values, first, count, times);
        if (workspace)
            packed_read(&workspace->values, first, count, owners);
        for (size_t i = 0; i < group->count; i++)
            packed_read(&group->columns[i]->values, first, count, values[i]);
        for (size_t row = 0; row < count; row++)
            if (times[row] == ABSENT || (drops_repeats && repeats_sample(group, first + row, times[row], values)))
                owners[row] = ABSENT;
        for (size_t row = 0, end = 0; row < count; row = end) {
            while (end < count && owners[end] == owners[row])
                end++;
            if (owners[row] == ABSENT)
                continue;
            if (clocks[owners[row]] == NO_ID)
                clocks[owners[row]] = add_owner(group, owners[row]);
            add_run(group, clocks[owners[row]], times, values, row, end);
        }
    }
    mem_free(clocks);
    for (size_t i = 0; i < group->series.list.count; i++)
        group->series.list.items[i].name = (uint32_t)i;
    series_set_finish(&group->series);
}

static void move_group(struct profile *profile, struct level_group *group)
{
    struct buffer name = { 0 };
    uint32_t *names = NEW_UNCLEARED(uint32_t, group->owners.count * group->count);
    for (size_t i = 0; i < group->owners.count * group->count; i++) {
        name.length = 0;
        if (group->by_workspace)
            buffer_printf(&name, "%s/",
                          strings_text(&group->log->strings, (uint32_t)group->owners.items[i / group->count]));
        buffer_add_text(&name, group->names[i % group->count]);
        names[i] = strings_intern(&profile->strings, buffer_slice(&name));
    }
    series_set_absorb(&profile->series, &group->series, names, 0, 0);
    mem_free(names);
    buffer_free(&name);
    VEC_FREE(group->owners);
}

/* The log has no level of its own bytes, so this is their running sum. */
static void add_net_bytes(struct profile *profile)
{
    const struct log *log = profile->log;
    const struct log_column *event = log_column_with_role(log, ROLE_EVENT),
                            *bytes = log_column_with_role(log, ROLE_BYTES);
    if (!event || !bytes)
        return;
    struct series_set set = { 0 };
    series_add(&set,
               (struct series){ .clock = series_add_clock(&set, NS_PER_MS), .is_bytes = true, .is_relative = true });
    int64_t allocation = strings_find(&log->strings, slice_of("ALLOCATION")),
            freeing = strings_find(&log->strings, slice_of("DEALLOCATION"));
    for (size_t row = 0; row < log->row_count; row++) {
        int64_t time = packed_get(&log_column_with_role(log, ROLE_TIME)->values, row);
        int64_t type = packed_get(&event->values, row), size = packed_get(&bytes->values, row);
        if (time == ABSENT || size == ABSENT || (type != allocation && type != freeing))
            continue;
        packed_add(&set.clocks.items[0].ticks, time);
        packed_add(&set.list.items[0].changes, type == allocation ? size : -size);
    }
    series_set_finish(&set);
    series_set_absorb(&profile->series, &set, &(uint32_t){ strings_add(&profile->strings, "netBytesEstimate") }, 0, 0);
}

void log_make_series(struct profile *profile)
{
    const struct log *log = profile->log;
    if (!log_column_with_role(log, ROLE_TIME))
        return;
    struct level_group groups[] = { { .log = log }, { .log = log, .by_workspace = true } };
    bool swapped_heap = has_swapped_heap(log);
    choose_columns(&groups[0], ROLE_RUNTIME_LEVEL, swapped_heap);
    choose_columns(&groups[1], ROLE_WORKSPACE_LEVEL, false);
    parallel_run(1 + log->row_count / 10000, COUNT_OF(groups), fill_group, groups);
    move_group(profile, &groups[0]);
    move_group(profile, &groups[1]);
    if (!profile->series.list.count)
        add_net_bytes(profile);
    if (swapped_heap)
        profile_add_fact(profile, "heap",
                         "the logger wrote the heap limit as runtimeFreeMemory; its series is named "
                         "runtimeMaxMemory here, and free heap is unknown");
}
