#include "input/saved_header.h"

#include "base/minmax.h"
#include "input/json/document.h"
#include "input/json/values.h"

#include <inttypes.h>

struct header_reader {
    struct profile *profile;
    bool consistent;
};

bool saved_is_inconsistent(struct error *err)
{
    return error_set(err, ERROR_FORMAT,
                     "this export of proftop's is cut short, damaged or edited; convert the original again");
}

bool saved_check_version(int64_t version, struct error *err)
{
    if (version < 1)
        return saved_is_inconsistent(err);
    return version <= SAVED_VERSION ||
           error_set(err, ERROR_FORMAT,
                     "it has format version %" PRId64 ", and this proftop reads up to %d; upgrade proftop", version,
                     SAVED_VERSION);
}

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Integers are saved as strings, since cJSON keeps numbers as doubles. */
static int64_t integer(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(member(object, key));
    return text ? json_scaled(slice_of(text), 0) : ABSENT;
}

static int64_t bounded(struct header_reader *reader, const cJSON *object, const char *key, int64_t low, int64_t high)
{
    int64_t value = integer(object, key);
    reader->consistent &= value >= low && value <= high;
    return CLAMP(value, low, high);
}

static const char *text_of(const cJSON *item)
{
    return cJSON_IsString(item) ? item->valuestring : "";
}

static uint32_t string(struct header_reader *reader, const cJSON *object, const char *key)
{
    return strings_add(&reader->profile->strings, text_of(member(object, key)));
}

static uint32_t recording_index(struct header_reader *reader, const cJSON *object)
{
    return (uint32_t)bounded(reader, object, "recording", 0, (int64_t)reader->profile->recordings.count - 1);
}

static void read_recordings(struct header_reader *reader, const cJSON *list)
{
    struct profile *profile = reader->profile;
    const cJSON *item, *fact;
    uint32_t path = profile->recordings.items[0].path;
    reader->consistent &= cJSON_GetArraySize(list) > 0;
    cJSON_ArrayForEach(item, list) {
        if (item != list->child)
            VEC_PUSH(profile->recordings, (struct recording){ .path = path, .shares_text = true });
        struct recording *recording = &VEC_LAST(profile->recordings);
        recording->name = string(reader, item, "name");
        recording->rank = integer(item, "rank");
        recording->world_size = integer(item, "world_size");
        recording->event_count = bounded(reader, item, "events", 0, 1LL << 40);
        recording->start_ns = bounded(reader, item, "start_ns", 0, TIME_LIMIT_NS);
        recording->end_ns = bounded(reader, item, "end_ns", recording->start_ns, TIME_LIMIT_NS);
        recording->clock_ns = integer(item, "clock_ns");
        reader->consistent &=
            recording->clock_ns >= -TIME_LIMIT_NS && recording->clock_ns <= INT64_MAX - recording->end_ns;
        cJSON_ArrayForEach(fact, member(item, "facts"))
            profile_add_fact(profile, text_of(member(fact, "title")), "%s", text_of(member(fact, "text")));
    }
}

static void read_labels(struct header_reader *reader, const cJSON *list)
{
    const cJSON *item;
    cJSON_ArrayForEach(item, list) {
        struct label label = { .kind = kind_named(slice_of(text_of(member(item, "kind")))) };
        label.name = string(reader, item, "name");
        label.op = string(reader, item, "op");
        label.category = string(reader, item, "category");
        label.detail = string(reader, item, "detail");
        reader->consistent &= label.kind < KIND_COUNT;
        VEC_PUSH(reader->profile->labels, label);
    }
}

static void read_lanes(struct header_reader *reader, const cJSON *list)
{
    const cJSON *item;
    uint32_t last_recording = 0;
    cJSON_ArrayForEach(item, list) {
        struct lane lane = { .recording = recording_index(reader, item), .nests = cJSON_IsTrue(member(item, "nests")) };
        lane.process = string(reader, item, "process");
        lane.thread = string(reader, item, "thread");
        lane.device = string(reader, item, "device");
        lane.own_ids = string(reader, item, "ids");
        while (lane.side < SIDE_NEITHER && !same_text(side_names[lane.side], text_of(member(item, "side"))))
            lane.side++;
        reader->consistent &= lane.recording >= last_recording && (!lane.nests || lane.side == SIDE_HOST);
        last_recording = lane.recording;
        VEC_PUSH(reader->profile->lanes, lane);
    }
}

static void read_steps(struct header_reader *reader, const cJSON *list)
{
    const cJSON *item;
    struct step last = { 0 };
    cJSON_ArrayForEach(item, list) {
        struct step step = { .number = bounded(reader, item, "number", 0, INT64_MAX / 2),
                             .recording = recording_index(reader, item) };
        step.start_ns = bounded(reader, item, "start_ns", 0, TIME_LIMIT_NS);
        step.end_ns = bounded(reader, item, "end_ns", step.start_ns, TIME_LIMIT_NS);
        reader->consistent &= step.recording >= last.recording;
        VEC_PUSH(reader->profile->steps, last = step);
    }
    profile_keep_steps_apart(reader->profile);
}

static void read_series(struct header_reader *reader, const cJSON *list)
{
    const cJSON *item;
    struct series_set *set = &reader->profile->series;
    cJSON_ArrayForEach(item, list) {
        struct series series = { .name = string(reader, item, "name"), .recording = recording_index(reader, item) };
        series.clock = series_add_clock(set, 1);
        series.is_bytes = cJSON_IsTrue(member(item, "bytes"));
        series.is_real = cJSON_IsTrue(member(item, "real"));
        series.is_relative = cJSON_IsTrue(member(item, "relative"));
        series_add(set, series);
    }
}

bool saved_header_read(struct profile *profile, struct slice text, struct saved_tables *tables, struct error *err)
{
    cJSON *header = text.length ? json_parse(text) : NULL;
    struct header_reader reader = { profile, true };
    bool ok = saved_check_version(integer(header, "version"), err);
    if (ok) {
        const cJSON *shape;
        profile_set_producer(profile, text_of(member(header, "producer")));
        profile->files_are_steps = cJSON_IsTrue(member(header, "files_are_steps"));
        profile->folds_by_name = cJSON_IsTrue(member(header, "folds_by_name"));
        profile->steps_inferred = cJSON_IsTrue(member(header, "steps_inferred"));
        profile->is_restored = true;
        read_recordings(&reader, member(header, "recordings"));
        read_labels(&reader, member(header, "labels"));
        read_lanes(&reader, member(header, "lanes"));
        read_steps(&reader, member(header, "steps"));
        read_series(&reader, member(header, "series"));
        cJSON_ArrayForEach(shape, member(header, "shapes"))
            VEC_PUSH(tables->shapes, strings_add(&profile->strings, text_of(shape)));
        tables->row_count = integer(header, "rows");
    }
    cJSON_Delete(header);
    return ok && (reader.consistent || saved_is_inconsistent(err));
}
