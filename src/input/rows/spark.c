#include "input/rows/spark.h"

#include "base/minmax.h"
#include "base/sort.h"
#include "base/units.h"
#include "store/log.h"
#include "store/nesting.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

enum { DEEPEST_KEY = 2 };

const struct spark_key spark_keys[] = {
    { "parameterAveragingMasterExportTimesMs", "Export", NULL },
    { "ParameterAveragingMasterCountRddSizeTimesMs", "CountRDD", NULL },
    { "ParameterAveragingMasterBroadcastCreateTimesMs", "CreateBroadcast", "MapPart" },
    { "ParameterAveragingMasterFitTimesMs", "MasterFit", NULL },
    { "ParameterAveragingMasterSplitTimesMs", "Split", "MasterFit" },
    { "ParameterAveragingMasterMapPartitionsTimesMs", "MapPart", "MasterFit" },
    { "ParameterAveragingMasterAggregateTimesMs", "Aggregate", "MapPart" },
    { "ParameterAveragingMasterProcessParamsUpdaterTimesMs", "ProcessParams", "MapPart" },
    { "ParameterAveragingMasterRepartitionTimesMs", "Repartition", "MapPart" },
    { "WorkerFlatMapTotalTimeMs", "Total", NULL },
    { "WorkerFlatMapGetInitialModelTimeMs", "GetInitModel", "Total" },
    { "WorkerFlatMapDataSetGetTimesMs", "GetDataSet", "Total" },
    { "WorkerFlatMapProcessMiniBatchTimesMs", "ProcessBatch", "Total" },
    { "ParameterAveragingWorkerBroadcastGetValueTimeMs", "BroadcastGet", "GetInitModel" },
    { "ParameterAveragingWorkerInitTimeMs", "ModelInit", "GetInitModel" },
    { "ParameterAveragingWorkerFitTimesMs", "WorkerFit", "ProcessBatch" },
    { 0 },
};
enum { KEY_COUNT = COUNT_OF(spark_keys) - 1 };

static struct slice file_stem(const char *path)
{
    const char *name = basename(path);
    return (struct slice){ name, *name ? strcspn(name + 1, ".") + 1 : 0 };
}

/* KEY_COUNT if it is not one of DL4J's. */
static size_t key_index(struct slice key)
{
    size_t i = 0;
    while (i < KEY_COUNT &&
           (strlen(spark_keys[i].key) != key.length || strncasecmp(spark_keys[i].key, key.bytes, key.length) != 0))
        i++;
    return i;
}

static size_t holder_index(size_t key)
{
    size_t i = 0;
    while (i < KEY_COUNT && !(spark_keys[key].holder && same_text(spark_keys[i].op, spark_keys[key].holder)))
        i++;
    return i;
}

bool spark_is_known_file(const char *path)
{
    return key_index(file_stem(path)) < KEY_COUNT;
}

void spark_add_key(struct profile *profile)
{
    struct log *log = profile->log;
    struct slice stem = file_stem(profile_text(profile, profile->recordings.items[0].path));
    char *key =
        arena_text(&log->strings.arena, key_index(stem) < KEY_COUNT ? slice_of(spark_keys[key_index(stem)].key) : stem);
    if (key_index(stem) == KEY_COUNT)
        key[0] = (char)toupper((unsigned char)key[0]);
    log_add_column(log, "key", LOG_TEXT, ROLE_OTHER);
    packed_free(&VEC_LAST(log->columns).values);
    for (size_t row = 0, id = strings_add(&log->strings, key); row < log->row_count; row++)
        packed_add(&VEC_LAST(log->columns).values, (int64_t)id);
}

struct sheet {
    struct profile *profile;
    const struct log *log;
    const struct log_column *machine, *jvm, *thread, *start, *duration, *examples, *partitions, *key;
    struct strings lane_keys;
    VEC(size_t) first_rows; /* by lane */
    VEC(size_t) label_keys; /* by label: its place in spark_keys */
    struct idmap label_of_key;
};

static int64_t cell(const struct log_column *column, size_t row)
{
    return column ? packed_get(&column->values, row) : ABSENT;
}

static const char *text_cell(const struct sheet *sheet, const struct log_column *column, size_t row)
{
    return cell(column, row) == ABSENT ? "" : strings_text(&sheet->log->strings, (uint32_t)cell(column, row));
}

static uint32_t label_of(struct sheet *sheet, size_t row)
{
    const struct log_column *counted = cell(sheet->examples, row) != ABSENT     ? sheet->examples
                                       : cell(sheet->partitions, row) != ABSENT ? sheet->partitions
                                                                                : NULL;
    uint32_t *known = idmap_at(&sheet->label_of_key,
                               id_pair((uint32_t)cell(sheet->key, row), !counted + 2U * (counted == sheet->examples)));
    if (*known != NO_ID)
        return *known;
    struct strings *strings = &sheet->profile->strings;
    const char *name = text_cell(sheet, sheet->key, row);
    size_t key = key_index(slice_of(name));
    struct label label = { .name = strings_add(strings, name), .kind = KIND_OP };
    label.op = key < KEY_COUNT ? strings_add(strings, spark_keys[key].op) : label.name;
    label.detail = counted ? strings_add(strings, counted->name) : 0;
    for (size_t other = 0; key < KEY_COUNT && other < KEY_COUNT; other++)
        label.kind = holder_index(other) == key ? KIND_SCOPE : label.kind;
    *known = profile_add_label(sheet->profile, label);
    if (*known == sheet->label_keys.count)
        VEC_PUSH(sheet->label_keys, key);
    return *known;
}

static void add_row(struct sheet *sheet, size_t row)
{
    int64_t ids[] = { cell(sheet->machine, row), cell(sheet->jvm, row), cell(sheet->thread, row) };
    size_t index = strings_intern(&sheet->lane_keys, (struct slice){ (const char *)ids, sizeof ids }) - 1;
    if (index == sheet->first_rows.count) {
        VEC_PUSH(sheet->first_rows, row);
        VEC_PUSH(sheet->profile->lanes, (struct lane){ .side = SIDE_HOST, .nests = true });
        lane_add_column(&VEC_LAST(sheet->profile->lanes), LANE_value);
    }
    struct lane *lane = &sheet->profile->lanes.items[index];
    uint32_t span = lane_append(lane, cell(sheet->start, row) * NS_PER_MS, cell(sheet->duration, row) * NS_PER_MS,
                                label_of(sheet, row));
    lane->value[span] = MAX(cell(sheet->examples, row), cell(sheet->partitions, row));
}

struct depth_order {
    const struct sheet *sheet;
    const struct lane *lane;
    size_t depth[KEY_COUNT + 1];
};

static bool shallower(const void *context, uint32_t a, uint32_t b)
{
    const struct depth_order *order = context;
    const size_t *keys = order->sheet->label_keys.items;
    return order->depth[keys[order->lane->label[a]]] < order->depth[keys[order->lane->label[b]]];
}

/* Millisecond times tie so often that they cannot say what holds what, so parents go by key. */
static void nest_by_key(const struct sheet *sheet, struct lane *lane)
{
    struct depth_order depths = { sheet, lane, { 0 } };
    size_t holders[KEY_COUNT + 1];
    uint32_t latest[KEY_COUNT + 1][2];
    memset(latest, 0xFF, sizeof latest);
    for (size_t key = 0; key <= KEY_COUNT; key++) {
        holders[key] = holder_index(key);
        depths.depth[key] = holders[key] == KEY_COUNT ? 0 : holder_index(holders[key]) == KEY_COUNT ? 1 : DEEPEST_KEY;
    }
    uint32_t *order = order_new(lane->count);
    sort_order(order, lane->count, shallower, &depths);
    lane_reorder(lane, order, lane->count);
    mem_free(order);
    lane_sort(lane);
    lane_add_column(lane, LANE_parent);
    for (uint32_t i = 0; i < lane->count; i++) {
        size_t key = sheet->label_keys.items[lane->label[i]];
        for (int age = 1; age >= 0 && holders[key] < KEY_COUNT; age--) {
            uint32_t holder = latest[holders[key]][age];
            if (holder != NO_ID && lane_end(lane, holder) >= lane_end(lane, i))
                lane->parent[i] = holder;
        }
        latest[key][1] = latest[key][0];
        latest[key][0] = i;
    }
    lane_share_out_time(lane);
}

static int compare_ids(const struct sheet *sheet, const struct log_column *column, uint32_t a, uint32_t b)
{
    return strcmp(text_cell(sheet, column, sheet->first_rows.items[a]),
                  text_cell(sheet, column, sheet->first_rows.items[b]));
}

static bool lane_before(const void *context, uint32_t a, uint32_t b)
{
    const struct sheet *sheet = context;
    int order = compare_ids(sheet, sheet->machine, a, b);
    order = order ? order : compare_ids(sheet, sheet->jvm, a, b);
    return order ? order < 0
                 : cell(sheet->thread, sheet->first_rows.items[a]) < cell(sheet->thread, sheet->first_rows.items[b]);
}

static void name_lanes(const struct sheet *sheet)
{
    struct profile *profile = sheet->profile;
    size_t count = profile->lanes.count, machine = 0, jvm = 0;
    uint32_t *order = order_new(count);
    struct lane *sorted = NEW_UNCLEARED(struct lane, count);
    struct arena arena = { 0 };
    sort_order(order, count, lane_before, sheet);
    for (size_t i = 0; i < count; i++) {
        bool new_machine = i && compare_ids(sheet, sheet->machine, order[i - 1], order[i]);
        machine += new_machine;
        jvm += new_machine || (i && compare_ids(sheet, sheet->jvm, order[i - 1], order[i]));
        size_t row = sheet->first_rows.items[order[i]];
        int64_t thread = cell(sheet->thread, row);
        sorted[i] = profile->lanes.items[order[i]];
        sorted[i].process = strings_add(&profile->strings, arena_printf(&arena, "PC %zu, JVM %zu", machine, jvm));
        sorted[i].thread = strings_add(&profile->strings, arena_printf(&arena, "Thread %" PRId64, thread));
        sorted[i].own_ids = strings_add(&profile->strings,
                                        arena_printf(&arena, "%s\n%s\n%" PRId64, text_cell(sheet, sheet->machine, row),
                                                     text_cell(sheet, sheet->jvm, row), thread));
    }
    mem_free(profile->lanes.items);
    profile->lanes.items = sorted;
    profile->lanes.capacity = count;
    arena_free(&arena);
    mem_free(order);
}

void spark_make_lanes(struct profile *profile)
{
    const struct log *log = profile->log;
    struct sheet sheet = {
        .profile = profile,
        .log = log,
        .machine = log_column_named(log, "machineId"),
        .jvm = log_column_named(log, "jvmId"),
        .thread = log_column_named(log, "threadId"),
        .start = log_column_named(log, "startTime"),
        .duration = log_column_named(log, "durationMs"),
        .examples = log_column_named(log, "totalExampleCount"),
        .partitions = log_column_named(log, "numPartitions"),
        .key = log_column_named(log, "key"),
    };
    int64_t unusable = 0;
    for (size_t row = 0; row < log->row_count; row++) {
        if (cell(sheet.duration, row) < 0 || cell(sheet.duration, row) > TIME_LIMIT_NS / NS_PER_MS ||
            cell(sheet.thread, row) == ABSENT)
            unusable++;
        else
            add_row(&sheet, row);
    }
    profile_add_damage(profile, "a row with no thread, or a missing or negative duration, was dropped", unusable,
                       ABSENT);
    VEC_EACH(lane, profile->lanes)
        nest_by_key(&sheet, lane);
    name_lanes(&sheet);
    strings_free(&sheet.lane_keys);
    VEC_FREE(sheet.first_rows);
    VEC_FREE(sheet.label_keys);
    idmap_free(&sheet.label_of_key);
    log_free(profile->log);
    profile->log = NULL;
}
