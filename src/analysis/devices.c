#include "analysis/devices.h"

static struct value get_busy(const struct table *table, size_t row)
{
    const struct activity *activity = &TABLE_ROW(table, struct device_row, row)->activity;
    return value_integer(activity->wall_ns - activity->idle_ns, UNIT_NS);
}

static struct value get_overlap(const struct table *table, size_t row)
{
    const struct activity *activity = &TABLE_ROW(table, struct device_row, row)->activity;
    return value_real(percent(activity->comm_ns - activity->exposed_comm_ns, activity->comm_ns), UNIT_PCT);
}

#define DEVICE(member) FIELD(struct device_row, member)
static const struct column columns[] = {
    { "rank", "Rank", UNIT_ID, COLUMN_MAIN | COLUMN_ASCENDING, "The rank that it belongs to", DEVICE(rank) },
    { "device", "Device", UNIT_TEXT, COLUMN_MAIN, "The device, with all its streams", DEVICE(name) },
    { "wall_ns", "Wall", UNIT_NS, COLUMN_MAIN, "From its first work to its last, or the steps or range in scope",
      DEVICE(activity.wall_ns) },
    { "busy_ns", "Busy", UNIT_NS, COLUMN_WIDE, "Time under any work", .get = get_busy },
    { "compute_ns", "Compute", UNIT_NS, COLUMN_MAIN, "Time under a kernel", DEVICE(activity.compute_ns) },
    { "exposed_comm_ns", "Exp. comm", UNIT_NS, COLUMN_MAIN, "Time under a collective and no kernel",
      DEVICE(activity.exposed_comm_ns) },
    { "exposed_copy_ns", "Exp. copy", UNIT_NS, COLUMN_MAIN, "Time under a copy and neither of those",
      DEVICE(activity.exposed_copy_ns) },
    { "idle_ns", "Idle", UNIT_NS, COLUMN_MAIN, "The rest of the wall", DEVICE(activity.idle_ns) },
    { "comm_ns", "Comm", UNIT_NS, COLUMN_WIDE, "Time under a collective", DEVICE(activity.comm_ns) },
    { "overlap_pct", "Overlap %", UNIT_PCT, COLUMN_MAIN, "The share of that which is also under a kernel",
      .get = get_overlap },
    { "bar", "", UNIT_CHART, COLUMN_WIDE, "Compute, comm, copy and idle", DEVICE(bar) },
};
const struct columns device_columns = COLUMNS(columns);

struct table *devices_table(const struct job *job, const struct profile *profile, const struct scope *scope)
{
    size_t most = 0;
    VEC_EACH(summary, job->summaries)
        most += summary->devices.count;
    struct table *table = table_new(&device_columns, most, sizeof(struct device_row));
    struct strings keys = { 0 };
    struct buffer key = { 0 };
    table->row_count = 0;
    for (size_t i = 0; i < profile->recordings.count; i++) {
        int64_t rank = profile->recordings.items[i].rank;
        if (!number_list_has(&scope->ranks, rank))
            continue;
        VEC_EACH(device, job_summary(job, profile, i)->devices) {
            key.length = 0;
            buffer_add(&key, &rank, sizeof rank);
            buffer_add_text(&key, device->name);
            size_t index = strings_intern(&keys, buffer_slice(&key)) - 1;
            struct device_row *row = TABLE_ROW(table, struct device_row, index);
            if (index == table->row_count) {
                *row = (struct device_row){ .rank = rank, .name = arena_text(&table->arena, slice_of(device->name)) };
                table->row_count++;
            }
            activity_add(&row->activity, &device->activity, 1);
        }
    }
    for (size_t i = 0; i < table->row_count; i++) {
        struct device_row *row = TABLE_ROW(table, struct device_row, i);
        row->bar = activity_chart(&table->arena, &row->activity, row->activity.wall_ns);
    }
    table_dull_empty_columns(table);
    table->caption = table->row_count ? NULL : "No device work in scope";
    strings_free(&keys);
    buffer_free(&key);
    return table;
}
