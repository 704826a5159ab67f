#include "input/trace/trace.h"

#include "base/minmax.h"
#include "input/json/values.h"
#include "input/trace/samples.h"

struct trace *trace_new(struct profile *profile, const struct load_options *options)
{
    struct trace *trace = NEW(struct trace);
    trace->profile = profile;
    trace->options = options;
    trace->earliest_ns = INT64_MAX;
    trace->latest_ns = INT64_MIN;
    header_init(&trace->header);
    VEC_PUSH(trace->signatures, (struct signature){ 0 });
    return trace;
}

void trace_free(struct trace *trace)
{
    VEC_EACH(lane, trace->lanes) {
        lane_free(&lane->spans);
        VEC_FREE(lane->marks);
    }
    header_free(&trace->header);
    restorer_free(trace->restorer);
    strings_free(&trace->signature_keys);
    VEC_FREE(trace->signatures);
    VEC_FREE(trace->processes);
    VEC_FREE(trace->lanes);
    VEC_FREE(trace->async_marks);
    VEC_FREE(trace->series_process);
    idmap_free(&trace->process_index);
    idmap_free(&trace->lane_index);
    idmap_free(&trace->series_index);
    idmap_free(&trace->async_keys);
    buffer_free(&trace->scratch);
    mem_free(trace);
}

static uint32_t intern_value(struct trace *trace, struct slice raw, bool *is_bad)
{
    trace->scratch.length = 0;
    *is_bad |= !json_decode(raw, &trace->scratch);
    return strings_intern(&trace->profile->strings, buffer_slice(&trace->scratch));
}

static uint32_t find_signature(struct trace *trace, struct slice key)
{
    uint32_t id = strings_intern(&trace->signature_keys, key);
    if (id < trace->signatures.count)
        return id;
    struct signature signature = { 0 };
    for (const char *at = key.bytes; at < key.bytes + key.length;) {
        size_t field = (unsigned char)*at++;
        uint32_t length;
        memcpy(&length, at, sizeof length);
        at += sizeof length;
        if (field == SIGNATURE_HAS_STEP_NUM)
            signature.has_step_num = true;
        else
            signature.text[field] = intern_value(trace, (struct slice){ at, length }, &signature.has_bad_string);
        at += length;
    }
    return (uint32_t)VEC_PUSH(trace->signatures, signature);
}

static uint32_t add_lane(struct trace *trace, uint32_t process, uint32_t tid)
{
    struct trace_lane lane = { .process = process, .tid = tid, .sort_index = ABSENT, .instant_lane = NO_ID };
    if (trace->options->keep_text)
        lane_add_column(&lane.spans, LANE_offset);
    return (uint32_t)VEC_PUSH(trace->lanes, lane);
}

static uint32_t find_lane(struct trace *trace, struct slice key)
{
    bool is_bad = false;
    struct slice pid_text = slice_of(key.bytes);
    uint32_t pid = intern_value(trace, pid_text, &is_bad);
    uint32_t tid = intern_value(trace, slice_between(key.bytes + pid_text.length + 1, key.bytes + key.length), &is_bad);
    uint32_t *process = idmap_at(&trace->process_index, pid);
    if (*process == NO_ID)
        *process = (uint32_t)VEC_PUSH(trace->processes,
                                      (struct trace_process){ .pid = pid, .sort_index = ABSENT, .async_lane = NO_ID });
    uint32_t *lane = idmap_at(&trace->lane_index, id_pair(pid, tid));
    if (*lane == NO_ID)
        *lane = add_lane(trace, *process, tid);
    return *lane;
}

/* One spelling, however the file is indented. */
static uint32_t find_shape(struct trace *trace, struct slice key)
{
    bool is_bad = false;
    if (!key.length || key.bytes[0] == '"')
        return key.length ? intern_value(trace, key, &is_bad) : 0;
    trace->scratch.length = 0;
    for (size_t i = 0; i < key.length; i++) {
        buffer_add(&trace->scratch, &key.bytes[i], (unsigned char)key.bytes[i] > ' ');
        buffer_add(&trace->scratch, " ", key.bytes[i] == ',');
    }
    return strings_intern(&trace->profile->strings, buffer_slice(&trace->scratch));
}

static inline uint32_t global_id(struct trace *trace, struct local_ids *ids, uint32_t local,
                                 uint32_t (*find)(struct trace *, struct slice))
{
    if (ids->global.items[local] == NO_ID)
        ids->global.items[local] = find(trace, strings_slice(&ids->keys, local));
    return ids->global.items[local];
}

static void make_room_for_new_ids(struct local_ids *ids)
{
    while (ids->global.count < strings_count(&ids->keys))
        VEC_PUSH(ids->global, NO_ID);
}

static inline struct span_ref add_span(struct trace *trace, const struct record *record, uint32_t lane_index)
{
    struct lane *lane = &trace->lanes.items[lane_index].spans;
    uint32_t index = lane_append(lane, record->ts, MAX(record->dur, -1), record->signature);
    if (lane->offset)
        lane->offset[index] = record->offset;
    if (record->shape)
        LANE_SET(lane, shape, index, record->shape);
    if (record->value != ABSENT)
        LANE_SET(lane, value, index, record->value);
    if (record->link != ABSENT && record->type <= RECORD_BEGIN)
        LANE_SET(lane, correlation, index, record->link);
    if (record->ts && record->type <= RECORD_BEGIN) {
        trace->earliest_ns = MIN(trace->earliest_ns, record->ts);
        trace->latest_ns = MAX(trace->latest_ns, record->ts);
    }
    return (struct span_ref){ lane_index, index };
}

static void add_mark(struct trace *trace, const struct record *record)
{
    struct mark mark = { record->ts, record->offset, NO_SPAN,
                         trace->signatures.items[record->signature].text[FIELD_NAME], false };
    if (record->type == RECORD_BEGIN)
        mark.span = add_span(trace, record, record->lane);
    VEC_PUSH(trace->lanes.items[record->lane].marks, mark);
}

static void add_async_mark(struct trace *trace, const struct record *record)
{
    uint32_t *key = idmap_at(&trace->async_keys, (uint64_t)record->link);
    if (*key == NO_ID)
        *key = (uint32_t)trace->async_keys.count;
    struct mark mark = { record->ts, record->offset, NO_SPAN, *key, false };
    if (record->type == RECORD_ASYNC_BEGIN) {
        uint32_t index = trace->lanes.items[record->lane].process;
        struct trace_process *process = &trace->processes.items[index];
        if (process->async_lane == NO_ID) {
            process->async_lane = add_lane(trace, index, 0);
            VEC_LAST(trace->lanes).holds = HOLDS_ASYNC;
        }
        mark.span = add_span(trace, record, process->async_lane);
    }
    VEC_PUSH(trace->async_marks, mark);
}

static void add_instant(struct trace *trace, const struct record *record)
{
    struct trace_lane thread = trace->lanes.items[record->lane];
    if (thread.instant_lane == NO_ID) {
        thread.instant_lane = add_lane(trace, thread.process, thread.tid);
        trace->lanes.items[record->lane].instant_lane = thread.instant_lane;
        VEC_LAST(trace->lanes).holds = HOLDS_INSTANTS;
    }
    add_span(trace, record, thread.instant_lane);
}

static void apply_metadata(struct trace *trace, const struct record *record)
{
    const struct signature *signature = &trace->signatures.items[record->signature];
    const char *what = trace_text(trace, signature->text[FIELD_NAME]);
    uint32_t name = signature->text[FIELD_ARG_NAME];
    struct trace_lane *lane = &trace->lanes.items[record->lane];
    struct trace_process *process = &trace->processes.items[lane->process];
    if (same_text(what, "process_name") && name) {
        if (process->name && process->name != name)
            process->other_name = name;
        else
            process->name = name;
    } else if (same_text(what, "thread_name") && name) {
        lane->name = name;
    } else if (same_text(what, "process_labels")) {
        process->labels = signature->text[FIELD_DETAIL];
    } else if (same_text(what, "thread_sort_index")) {
        lane->sort_index = record->value;
        return;
    }
    if (record->value != ABSENT)
        process->sort_index = record->value;
}

static bool add_saved(struct trace *trace, const struct record *record, struct error *err)
{
    if (!trace->restorer)
        trace->restorer = restorer_new(trace->profile, buffer_slice(&trace->header.saved), err);
    if (!trace->restorer)
        return false;
    int64_t cells[SAVED_FIELD_COUNT];
    const char *at = record->saved.bytes, *end = at + record->saved.length - 1;
    for (size_t i = 0; i < SAVED_FIELD_COUNT; i++) {
        const char *first = json_skip_space(at + (at < end));
        for (at = first; at < end && *at != ',' && !json_is_space(*at);)
            at++;
        cells[i] = json_scaled(slice_between(first, at), 0);
        at = json_skip_space(at);
    }
    return restorer_add(trace->restorer, cells, trace->options->keep_text ? record->offset : 0, err);
}

bool trace_commit(struct trace *trace, struct batch *batch, struct error *err)
{
    make_room_for_new_ids(&batch->signatures);
    make_room_for_new_ids(&batch->lanes);
    make_room_for_new_ids(&batch->shapes);
    troubles_add(&trace->troubles, &batch->troubles);
    trace->event_count += batch->event_count;
    trace->flow_count += batch->flow_count;
    VEC_EACH(record, batch->records) {
        record->lane = global_id(trace, &batch->lanes, record->lane, find_lane);
        record->signature = global_id(trace, &batch->signatures, record->signature, find_signature);
        if (trace->signatures.items[record->signature].has_bad_string)
            troubles_note(&trace->troubles, TROUBLE_STRING, record->offset);
        if (record->type <= RECORD_BEGIN)
            record->shape = global_id(trace, &batch->shapes, record->shape, find_shape);

        if (record->type == RECORD_SPAN)
            add_span(trace, record, record->lane);
        else if (record->type <= RECORD_END)
            add_mark(trace, record);
        else if (record->type <= RECORD_ASYNC_END)
            add_async_mark(trace, record);
        else if (record->type == RECORD_INSTANT)
            add_instant(trace, record);
        else if (record->type == RECORD_COUNTER)
            samples_add_counter(trace, record);
        else if (record->type == RECORD_MEMORY)
            samples_add_memory(trace, record);
        else if (record->type == RECORD_METADATA)
            apply_metadata(trace, record);
        else if (!add_saved(trace, record, err))
            return false;
    }
    return true;
}
