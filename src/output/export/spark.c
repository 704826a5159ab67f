#include "output/export/spark.h"

#include "analysis/call_lists.h"
#include "base/minmax.h"
#include "base/sort.h"
#include "base/text.h"
#include "base/units.h"
#include "input/rows/layout.h"
#include "input/rows/spark.h"
#include "output/escape.h"
#include "output/rows.h"

#include <ctype.h>

enum { KEY_WIDTH = 55 };

struct keyed_calls {
    struct table *ops;
    struct call_lists lists;
    uint32_t *order; /* DL4J's own keys first, in its order */
};

static const char *key_at(const struct keyed_calls *calls, size_t place)
{
    return ops_row(calls->ops, calls->order[place]).name;
}

static size_t place_of_key(const char *name)
{
    size_t place = 0;
    while (spark_keys[place].key && !same_text(spark_keys[place].key, name))
        place++;
    return place;
}

static bool gather(struct keyed_calls *calls, const struct query *query, struct error *err)
{
    struct scope scope = *query->scope;
    scope.by = BY_NAME;
    calls->ops = ops_table(&(struct query){ query->profile, query->naming, &scope }, err);
    if (!calls->ops)
        return false;
    size_t count = calls->ops->row_count;
    int64_t *places = NEW_UNCLEARED(int64_t, count);
    calls->order = table_top_rows(calls->ops, 0, false, count);
    for (size_t i = 0; i < count; i++)
        places[i] = (int64_t)place_of_key(key_at(calls, i));
    sort_by_keys(places, calls->order, count);
    mem_free(places);
    call_lists_gather(&calls->lists, calls->ops, calls->order, count, CALLS_BY_START);
    return true;
}

static void keyed_calls_free(struct keyed_calls *calls)
{
    call_lists_free(&calls->lists);
    mem_free(calls->order);
    table_free(calls->ops);
}

/* An id may start with a minus. It is written as it was read, since DL4J and proftop must find it unchanged. */
static void add_ids(struct buffer *out, const char *ids, char delimiter)
{
    char *copy = mem_strdup(ids), *rest = copy;
    for (const char *id; (id = strsep(&rest, "\n"));) {
        bool is_plain_id = !id[strspn(id, "-0123456789abcdefABCDEF")];
        add_csv_text(out, id, (struct csv_style){ .delimiter = delimiter, .verbatim = is_plain_id });
        buffer_add_char(out, delimiter);
    }
    mem_free(copy);
}

static void write_key(FILE *file, const struct profile *profile, struct call_list calls, char delimiter)
{
    struct buffer out = { 0 };
    uint32_t counted = 0;
    for (size_t i = 0; i < calls.count && !counted; i++)
        counted = profile_label(profile, profile_lane(profile, calls.spans[i]), calls.spans[i].index)->detail;
    buffer_printf(&out, "machineId%cjvmId%cthreadId%cstartTime%cdurationMs", delimiter, delimiter, delimiter,
                  delimiter);
    buffer_add(&out, &delimiter, counted != 0);
    add_csv_text(&out, profile_text(profile, counted), (struct csv_style){ .delimiter = delimiter });
    buffer_add_char(&out, '\n');
    for (size_t i = 0; i < calls.count; i++) {
        const struct lane *lane = profile_lane(profile, calls.spans[i]);
        add_ids(&out, profile_text(profile, lane->own_ids), delimiter);
        buffer_add_integer(&out,
                           (lane->start[calls.spans[i].index] + lane_recording(profile, lane)->clock_ns) / NS_PER_MS);
        buffer_add_char(&out, delimiter);
        buffer_add_integer(&out, calls.values[i] / NS_PER_MS);
        buffer_add(&out, &delimiter, counted != 0);
        if (counted && lane->value && lane->value[calls.spans[i].index] != ABSENT)
            buffer_add_integer(&out, lane->value[calls.spans[i].index]);
        buffer_add_char(&out, '\n');
        write_buffer(file, &out);
    }
    buffer_free(&out);
}

static const char *file_name(const char *key, struct buffer *name)
{
    name->length = 0;
    buffer_printf(name, "%c%s.txt", tolower((unsigned char)key[0]), key + 1);
    for (size_t i = 0; i < name->length; i++) /* a rule may have made the name anything */
        if (name->bytes[i] == '/' || (!i && name->bytes[i] == '.'))
            name->bytes[i] = '_';
    return buffer_text(name);
}

bool export_spark(struct output *folder, const struct query *query, char delimiter, struct error *err)
{
    struct keyed_calls calls = { 0 };
    struct buffer name = { 0 };
    if (!same_text(query->profile->producer, SPARK_PRODUCER))
        return error_set(err, ERROR_USAGE, "--format spark needs Spark stats, and this input is from %s",
                         query->profile->producer);
    bool ok = gather(&calls, query, err);
    size_t place = 0;
    for (const struct spark_key *known = spark_keys; ok && (known->key || place < calls.ops->row_count);
         known += known->key != NULL) {
        bool has_rows = place < calls.ops->row_count && (!known->key || same_text(known->key, key_at(&calls, place)));
        ok = output_next_file(folder, file_name(has_rows ? key_at(&calls, place) : known->key, &name), err);
        if (ok && has_rows)
            write_key(folder->file, query->profile, call_list_of(&calls.lists, place++), delimiter);
    }
    buffer_free(&name);
    keyed_calls_free(&calls);
    return ok;
}

static void add_milliseconds(struct buffer *out, int64_t ns)
{
    buffer_add_integer(out, ns / NS_PER_MS);
    if (ns % NS_PER_MS) {
        buffer_printf(out, ".%06d", (int)(ns % NS_PER_MS));
        while (out->bytes[out->length - 1] == '0')
            out->length--;
    }
}

bool export_durations(FILE *file, const struct query *query, struct error *err)
{
    struct keyed_calls calls = { 0 };
    struct buffer line = { 0 };
    bool ok = gather(&calls, query, err);
    const struct spark_key *known = spark_keys;
    while (known->key && (!same_text(query->profile->producer, SPARK_PRODUCER) || query->scope->filter))
        known++;
    for (size_t place = 0; ok && (known->key || place < calls.ops->row_count); known += known->key != NULL) {
        bool has_rows = place < calls.ops->row_count && (!known->key || same_text(known->key, key_at(&calls, place)));
        const char *key = has_rows ? key_at(&calls, place) : known->key;
        struct call_list list = has_rows ? call_list_of(&calls.lists, place++) : (struct call_list){ 0 };
        text_add_clean(&line, key, KEEP_NO_CONTROLS);
        buffer_printf(&line, "%*s%s", MAX(KEY_WIDTH - text_width(key), 1), "", has_rows ? "" : "-");
        for (size_t i = 0; i < list.count; i++) {
            buffer_add(&line, ",", i > 0);
            add_milliseconds(&line, list.values[i]);
        }
        buffer_add_char(&line, '\n');
        write_buffer(file, &line);
    }
    buffer_free(&line);
    keyed_calls_free(&calls);
    return ok;
}
