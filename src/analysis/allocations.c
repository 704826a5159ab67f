#include "analysis/allocations.h"

#include "analysis/log_rows.h"
#include "analysis/memory.h"
#include "analysis/tracks.h"
#include "base/minmax.h"

struct allocation_row {
    const char *name;
    int64_t allocs, frees, alloc_bytes, freed_bytes, net_bytes;
};

#define ALLOCATION(member) FIELD(struct allocation_row, member)
static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN, "The values of the keys, joined by commas", ALLOCATION(name) },
    { "allocs", "Allocs", UNIT_COUNT, COLUMN_MAIN, "Allocations", ALLOCATION(allocs) },
    { "frees", "Frees", UNIT_COUNT, COLUMN_MAIN, "Frees", ALLOCATION(frees) },
    { "alloc_bytes", "Allocated", UNIT_BYTES, COLUMN_MAIN | COLUMN_DEFAULT_SORT, "Bytes allocated",
      ALLOCATION(alloc_bytes) },
    { "freed_bytes", "Freed", UNIT_BYTES, COLUMN_MAIN, "Bytes freed", ALLOCATION(freed_bytes) },
    { "net_bytes", "Net", UNIT_BYTES, COLUMN_MAIN, "The difference; from a DL4J log, only an estimate",
      ALLOCATION(net_bytes) },
};
const struct columns allocation_columns = COLUMNS(columns);

enum key { KEY_OP, KEY_EVENT, KEY_OBJECT, KEY_DTYPE, KEY_THREAD, KEY_WORKSPACE, KEY_SERIES, KEY_COUNT };

static const struct {
    const char *name;
    enum log_role role; /* ROLE_OTHER if a log does not have it */
    bool in_traces;
} key_table[KEY_COUNT] = {
    { "op", ROLE_OTHER, true },     { "event", ROLE_EVENT, true },   { "object", ROLE_OBJECT, false },
    { "dtype", ROLE_DTYPE, false }, { "thread", ROLE_THREAD, true }, { "workspace", ROLE_WORKSPACE, false },
    { "series", ROLE_OTHER, true },
};

struct grouping {
    enum key keys[KEY_COUNT];
    size_t key_count;
    struct strings text_lists; /* the addresses of a row's texts; the id is its place, plus 1 */
    VEC(uint32_t) row_of_list;
    struct strings names;
    VEC(struct allocation_row) rows;
    bool overflowed;
};

static bool has_key(const struct profile *profile, enum key key)
{
    if (!profile->log)
        return key_table[key].in_traces;
    return key_table[key].role != ROLE_OTHER && log_column_with_role(profile->log, key_table[key].role);
}

static bool parse_keys(struct grouping *grouping, const struct profile *profile, const char *text, struct error *err)
{
    for (const char *at = text; grouping->key_count < KEY_COUNT; at++) {
        struct slice word = { at, strcspn(at, ",") };
        enum key key = 0;
        while (key < KEY_COUNT && !slice_is(word, key_table[key].name))
            key++;
        if (key == KEY_COUNT || !has_key(profile, key))
            break;
        grouping->keys[grouping->key_count++] = key;
        at += word.length;
        if (!*at)
            return true;
    }
    struct buffer usable = { 0 };
    for (enum key key = 0; key < KEY_COUNT; key++)
        if (has_key(profile, key))
            buffer_printf(&usable, "%s%s", usable.length ? ", " : "", key_table[key].name);
    error_set(err, ERROR_USAGE, "--by %s: the allocations of this input can be grouped by %s", text,
              buffer_text(&usable));
    buffer_free(&usable);
    return false;
}

/* Texts are interned, so their addresses find the row without joining them again. */
static struct allocation_row *row_of(struct grouping *grouping, const char *const *texts)
{
    size_t list = strings_intern(&grouping->text_lists,
                                 (struct slice){ (const char *)texts, grouping->key_count * sizeof *texts }) -
                  1;
    if (list == grouping->row_of_list.count) {
        struct buffer name = { 0 };
        for (size_t i = 0; i < grouping->key_count; i++)
            buffer_printf(&name, "%s%s", i ? "," : "", texts[i]);
        uint32_t id = strings_intern(&grouping->names, buffer_slice(&name));
        if (id > grouping->rows.count)
            VEC_PUSH(grouping->rows, (struct allocation_row){ .name = strings_text(&grouping->names, id) });
        VEC_PUSH(grouping->row_of_list, id - 1);
        buffer_free(&name);
    }
    return &grouping->rows.items[grouping->row_of_list.items[list]];
}

static void add_event(struct grouping *grouping, struct allocation_row *row, bool is_free, int64_t bytes)
{
    int64_t *sum = is_free ? &row->freed_bytes : &row->alloc_bytes;
    ++*(is_free ? &row->frees : &row->allocs);
    grouping->overflowed |= __builtin_add_overflow(*sum, bytes, sum) ||
                            __builtin_sub_overflow(row->alloc_bytes, row->freed_bytes, &row->net_bytes);
}

static void add_log(struct grouping *grouping, const struct query *query)
{
    const struct log *log = query->profile->log;
    const struct log_column *event = log_column_with_role(log, ROLE_EVENT),
                            *size = log_column_with_role(log, ROLE_BYTES);
    int64_t allocation = strings_find(&log->strings, slice_of("ALLOCATION")),
            freeing = strings_find(&log->strings, slice_of("DEALLOCATION"));
    uint8_t *kept = log_rows_in_scope(query);
    for (size_t first = 0; first < log->row_count; first += PACKED_BLOCK) {
        int64_t events[PACKED_BLOCK], sizes[PACKED_BLOCK], cells[KEY_COUNT][PACKED_BLOCK];
        size_t count = MIN(log->row_count - first, PACKED_BLOCK);
        packed_read(&event->values, first, count, events);
        packed_read(&size->values, first, count, sizes);
        for (size_t k = 0; k < grouping->key_count; k++)
            packed_read(&log_column_with_role(log, key_table[grouping->keys[k]].role)->values, first, count, cells[k]);
        for (size_t i = 0; i < count; i++) {
            const char *texts[KEY_COUNT];
            if ((kept && !kept[first + i]) || (events[i] != allocation && events[i] != freeing))
                continue;
            for (size_t k = 0; k < grouping->key_count; k++)
                texts[k] = cells[k][i] == ABSENT ? "(none)" : strings_text(&log->strings, (uint32_t)cells[k][i]);
            add_event(grouping, row_of(grouping, texts), events[i] == freeing, sizes[i] == ABSENT ? 0 : sizes[i]);
        }
    }
    mem_free(kept);
}

static const char *text_of_change(const struct query *query, const struct tracks *tracks, const struct series *series,
                                  size_t index, enum key key)
{
    if (key == KEY_SERIES)
        return profile_text(query->profile, series->name);
    if (key == KEY_EVENT)
        return packed_get(&series->changes, index) < 0 ? "DEALLOCATION" : "ALLOCATION";
    if (key == KEY_OP) {
        const char *op = op_name_at_sample(query, series, index);
        return op ? op : "(no op)";
    }
    int64_t lane = packed_get(&series->lanes, index);
    return lane == NO_ID ? "(none)" : tracks->list[tracks->of_lane[series->first_lane + lane]].name;
}

static size_t add_changes(struct grouping *grouping, const struct query *query)
{
    const struct series_set *set = &query->profile->series;
    struct tracks tracks;
    struct idmap devices = { 0 };
    tracks_init(&tracks, query->profile);
    VEC_EACH(series, set->list) {
        window_list windows = series->changes.count ? scope_windows(query, series->recording) : (window_list){ 0 };
        VEC_EACH(window, windows) {
            *idmap_at(&devices, series->name) = 0;
            for (size_t i = series_find(set, series, window->from_ns), end = series_find(set, series, window->to_ns);
                 i < end; i++) {
                const char *texts[KEY_COUNT];
                for (size_t k = 0; k < grouping->key_count; k++)
                    texts[k] = text_of_change(query, &tracks, series, i, grouping->keys[k]);
                int64_t bytes = packed_get(&series->changes, i);
                add_event(grouping, row_of(grouping, texts), bytes < 0, bytes < 0 ? -bytes : bytes);
            }
        }
        VEC_FREE(windows);
    }
    size_t device_count = devices.count;
    idmap_free(&devices);
    tracks_free(&tracks);
    return device_count;
}

const char *allocations_usual_keys(const struct profile *profile)
{
    if (profile->log) {
        bool has_events =
            log_column_with_role(profile->log, ROLE_EVENT) && log_column_with_role(profile->log, ROLE_BYTES);
        return !has_events                                                   ? NULL
               : has_key(profile, KEY_OBJECT) && has_key(profile, KEY_DTYPE) ? "object,dtype"
                                                                             : "event";
    }
    VEC_EACH(series, profile->series.list)
        if (series->changes.count)
            return "op";
    return NULL;
}

static struct table *make_table(const struct grouping *grouping, const struct pattern *filter, struct error *err)
{
    struct table *table = table_new(&allocation_columns, grouping->rows.count, sizeof(struct allocation_row));
    struct matcher *matcher = matcher_new();
    table->tie_name = table_first_text;
    table->row_count = 0;
    VEC_EACH(row, grouping->rows) {
        if (!pattern_keeps(filter, matcher, row->name))
            continue;
        struct allocation_row *copy = TABLE_ROW(table, struct allocation_row, table->row_count++);
        *copy = *row;
        copy->name = arena_text(&table->arena, slice_of(row->name));
    }
    if (matcher_finish(matcher, err) &&
        (!grouping->overflowed || error_set(err, ERROR_FORMAT, "the bytes add up to more than 8 EiB")))
        return table;
    table_free(table);
    return NULL;
}

struct table *allocations_table(const struct query *query, const char *keys, struct error *err)
{
    struct grouping grouping = { 0 };
    if (!allocations_usual_keys(query->profile)) {
        error_set(err, ERROR_USAGE,
                  "--by: this input has no allocations; DL4J's event logs have, and PyTorch's traces with "
                  "profile_memory=True");
        return NULL;
    }
    if (!parse_keys(&grouping, query->profile, keys, err))
        return NULL;
    const char *remark = " · net is an estimate: the log cannot pair a free with its allocation";
    if (query->profile->log)
        add_log(&grouping, query);
    else
        remark = add_changes(&grouping, query) > 1 && !strstr(keys, "series")
                     ? " · host and devices together; the key `series` parts them"
                     : "";
    struct table *table = make_table(&grouping, query->scope->filter, err);
    if (table)
        table->caption = arena_printf(&table->arena, "by %s%s", keys, remark);
    strings_free(&grouping.text_lists);
    strings_free(&grouping.names);
    VEC_FREE(grouping.row_of_list);
    VEC_FREE(grouping.rows);
    return table;
}
