#include "analysis/allocations.h"

#include "analysis/log_rows.h"
#include "analysis/memory.h"
#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"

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

enum { EVENTS_PER_STRETCH = 128 * PACKED_BLOCK };

/* What one worker has added up. */
struct tally {
    struct strings text_lists; /* the addresses of a row's texts; the id is its place, plus 1 */
    VEC(uint32_t) row_of_list;
    const char *latest_texts[KEY_COUNT];
    uint32_t latest_row;
    struct strings names;
    VEC(struct allocation_row) rows;
    bool overflowed;
};

/* Samples of a series or, with none, rows of the log. */
struct stretch {
    const struct series *series;
    size_t first, end;
};

struct grouping {
    const struct query *query;
    enum key keys[KEY_COUNT];
    size_t key_count;
    VEC(struct stretch) stretches;
    uint8_t *log_rows_kept; /* NULL if all are */
    struct tally tallies[MAX_WORKERS];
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

static uint32_t row_named(struct tally *tally, struct slice name)
{
    uint32_t id = strings_intern(&tally->names, name);
    if (id > tally->rows.count)
        VEC_PUSH(tally->rows, (struct allocation_row){ .name = strings_text(&tally->names, id) });
    return id - 1;
}

/* Texts are interned, so their addresses find the row without joining them again. */
static uint32_t row_of(struct tally *tally, const char *const *texts, size_t count)
{
    size_t list = strings_intern(&tally->text_lists, (struct slice){ (const char *)texts, count * sizeof *texts }) - 1;
    if (list == tally->row_of_list.count) {
        struct buffer name = { 0 };
        for (size_t i = 0; i < count; i++)
            buffer_printf(&name, "%s%s", i ? "," : "", texts[i]);
        VEC_PUSH(tally->row_of_list, row_named(tally, name.length ? buffer_slice(&name) : slice_of("(none)")));
        buffer_free(&name);
    }
    return tally->row_of_list.items[list];
}

static inline void add_to_row(struct tally *tally, uint32_t index, struct allocation_row more)
{
    struct allocation_row *row = &tally->rows.items[index];
    row->allocs += more.allocs;
    row->frees += more.frees;
    if (__builtin_add_overflow(row->alloc_bytes, more.alloc_bytes, &row->alloc_bytes) ||
        __builtin_add_overflow(row->freed_bytes, more.freed_bytes, &row->freed_bytes) ||
        __builtin_sub_overflow(row->alloc_bytes, row->freed_bytes, &row->net_bytes))
        tally->overflowed = true;
}

static void add_event(struct tally *tally, const char *const *texts, size_t count, bool is_free, int64_t bytes)
{
    bool is_as_latest = true;
    for (size_t k = 0; k < count; k++) {
        is_as_latest &= texts[k] == tally->latest_texts[k];
        tally->latest_texts[k] = texts[k];
    }
    if (!is_as_latest)
        tally->latest_row = row_of(tally, texts, count);
    add_to_row(tally, tally->latest_row,
               is_free ? (struct allocation_row){ .frees = 1, .freed_bytes = bytes }
                       : (struct allocation_row){ .allocs = 1, .alloc_bytes = bytes });
}

static void add_log_rows(const struct grouping *grouping, struct stretch stretch, struct tally *tally)
{
    const struct log *log = grouping->query->profile->log;
    const struct log_column *event = log_column_with_role(log, ROLE_EVENT),
                            *size = log_column_with_role(log, ROLE_BYTES);
    int64_t allocation = strings_find(&log->strings, slice_of("ALLOCATION")),
            freeing = strings_find(&log->strings, slice_of("DEALLOCATION"));
    const uint8_t *kept = grouping->log_rows_kept;
    for (size_t first = stretch.first; first < stretch.end; first += PACKED_BLOCK) {
        int64_t events[PACKED_BLOCK], sizes[PACKED_BLOCK], cells[KEY_COUNT][PACKED_BLOCK];
        size_t count = MIN(stretch.end - first, PACKED_BLOCK);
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
            add_event(tally, texts, grouping->key_count, events[i] == freeing, sizes[i] == ABSENT ? 0 : sizes[i]);
        }
    }
}

static const char *text_of_change(const struct grouping *grouping, const struct series *series, size_t index,
                                  enum key key, size_t *hint)
{
    const struct query *query = grouping->query;
    const struct tracks *tracks = &query->naming->tracks;
    if (key == KEY_SERIES)
        return profile_text(query->profile, series->name);
    if (key == KEY_EVENT)
        return packed_get(&series->changes, index) < 0 ? "DEALLOCATION" : "ALLOCATION";
    if (key == KEY_OP) {
        const char *op = op_name_at_sample(query, series, index, hint);
        return op ? op : "(no op)";
    }
    int64_t lane = packed_get(&series->lanes, index);
    return lane == NO_ID ? "(none)" : tracks->list[tracks->of_lane[series->first_lane + lane]].name;
}

static void add_changes(const struct grouping *grouping, struct stretch stretch, struct tally *tally)
{
    for (size_t i = stretch.first, hint = 0; i < stretch.end; i++) {
        const char *texts[KEY_COUNT];
        for (size_t k = 0; k < grouping->key_count; k++)
            texts[k] = text_of_change(grouping, stretch.series, i, grouping->keys[k], &hint);
        int64_t bytes = packed_get(&stretch.series->changes, i);
        add_event(tally, texts, grouping->key_count, bytes < 0, bytes < 0 ? -bytes : bytes);
    }
}

static void add_stretch(void *context, size_t index, size_t worker)
{
    struct grouping *grouping = context;
    struct stretch stretch = grouping->stretches.items[index];
    struct tally tally = grouping->tallies[worker]; /* its neighbours would share a cache line */
    if (!cancel_requested())
        (stretch.series ? add_changes : add_log_rows)(grouping, stretch, &tally);
    grouping->tallies[worker] = tally;
}

static void cut_into_stretches(struct grouping *grouping, const struct series *series, size_t first, size_t end)
{
    for (; first < end; first += EVENTS_PER_STRETCH)
        VEC_PUSH(grouping->stretches, (struct stretch){ series, first, MIN(first + EVENTS_PER_STRETCH, end) });
}

/* Returns how many devices they are from. */
static size_t find_changes(struct grouping *grouping)
{
    const struct query *query = grouping->query;
    const struct series_set *set = &query->profile->series;
    struct idmap devices = { 0 };
    VEC_EACH(series, set->list) {
        window_list windows = series->changes.count ? scope_windows(query, series->recording) : (window_list){ 0 };
        VEC_EACH(window, windows) {
            *idmap_at(&devices, series->name) = 0;
            cut_into_stretches(grouping, series, series_find(set, series, window->from_ns),
                               series_find(set, series, window->to_ns));
        }
        VEC_FREE(windows);
    }
    size_t device_count = devices.count;
    idmap_free(&devices);
    return device_count;
}

/* Leaves the sums in the first tally. */
static void add_up(struct grouping *grouping)
{
    struct tally *all = grouping->tallies;
    parallel_for(grouping->stretches.count, add_stretch, grouping);
    for (struct tally *tally = all + 1; tally < all + MAX_WORKERS; tally++) {
        VEC_EACH(row, tally->rows)
            add_to_row(all, row_named(all, slice_of(row->name)), *row);
        all->overflowed |= tally->overflowed;
    }
}

static void grouping_free(struct grouping *grouping)
{
    for (struct tally *tally = grouping->tallies; tally < grouping->tallies + MAX_WORKERS; tally++) {
        strings_free(&tally->text_lists);
        strings_free(&tally->names);
        VEC_FREE(tally->row_of_list);
        VEC_FREE(tally->rows);
    }
    mem_free(grouping->log_rows_kept);
    VEC_FREE(grouping->stretches);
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

static struct table *make_table(const struct tally *tally, const struct pattern *filter, struct error *err)
{
    struct table *table = table_new(&allocation_columns, tally->rows.count, sizeof(struct allocation_row));
    struct matcher *matcher = matcher_new();
    table->tie_name = table_first_text;
    table->row_count = 0;
    VEC_EACH(row, tally->rows) {
        if (!pattern_keeps(filter, matcher, row->name))
            continue;
        struct allocation_row *copy = TABLE_ROW(table, struct allocation_row, table->row_count++);
        *copy = *row;
        copy->name = arena_text(&table->arena, slice_of(row->name));
    }
    if (matcher_finish(matcher, err) && cancel_check(err) &&
        (!tally->overflowed || error_set(err, ERROR_FORMAT, "the bytes add up to more than 8 EiB")))
        return table;
    table_free(table);
    return NULL;
}

struct table *allocations_table(const struct query *query, const char *keys, struct error *err)
{
    struct grouping grouping = { .query = query };
    if (!allocations_usual_keys(query->profile)) {
        error_set(err, ERROR_USAGE,
                  "--by: this input has no allocations; DL4J's event logs have, and PyTorch's traces with "
                  "profile_memory=True");
        return NULL;
    }
    if (!parse_keys(&grouping, query->profile, keys, err))
        return NULL;
    const char *remark = " · net is an estimate: the log cannot pair a free with its allocation";
    if (query->profile->log) {
        grouping.log_rows_kept = log_rows_in_scope(query);
        cut_into_stretches(&grouping, NULL, 0, query->profile->log->row_count);
    } else {
        remark = find_changes(&grouping) > 1 && !strstr(keys, "series")
                     ? " · host and devices together; the key `series` parts them"
                     : "";
    }
    add_up(&grouping);
    struct table *table = make_table(grouping.tallies, query->scope->filter, err);
    if (table)
        table->caption = arena_printf(&table->arena, "by %s%s", keys, remark);
    grouping_free(&grouping);
    return table;
}
