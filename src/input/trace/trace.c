#include "input/trace/trace.h"

#include "base/minmax.h"
#include "input/json/values.h"
#include "input/trace/samples.h"

enum { MANY_LANES = 256, VERY_MANY_LANES = 1024 };

struct trace *trace_new(struct profile *profile, const struct load_options *options)
{
    struct trace *trace = NEW(struct trace);
    trace->profile = profile;
    trace->options = options;
    trace->earliest_ns = INT64_MAX;
    trace->latest_ns = INT64_MIN;
    header_init(&trace->header);
    return trace;
}

void mark_list_drop(struct mark_list **list)
{
    if (!*list)
        return;
    VEC_FREE((*list)->marks);
    packed_free(&(*list)->offsets);
    packed_free(&(*list)->lanes);
    mem_free(*list);
    *list = NULL;
}

void trace_free(struct trace *trace)
{
    VEC_EACH(lane, trace->lanes) {
        lane_free(&lane->spans);
        mark_list_drop(&lane->marks);
    }
    header_free(&trace->header);
    restorer_free(trace->restorer);
    signatures_free(&trace->signatures);
    VEC_FREE(trace->processes);
    VEC_FREE(trace->lanes);
    mark_list_drop(&trace->async_marks);
    VEC_FREE(trace->series_process);
    idmap_free(&trace->process_index);
    tuple_index_free(&trace->lane_index);
    idmap_free(&trace->series_index);
    idmap_free(&trace->async_keys);
    buffer_free(&trace->scratch);
    mem_free(trace);
}

static inline uint32_t intern_field(struct trace *trace, const struct event *event, enum field field, bool *is_bad)
{
    if (!event_has(event, field))
        return 0;
    trace->scratch.length = 0;
    *is_bad |= !json_decode(event->field[field], &trace->scratch);
    return strings_intern(&trace->profile->strings, buffer_slice(&trace->scratch));
}

static void learn_signature(struct trace *trace, struct spelling *spelling)
{
    struct event event;
    spelling_read(spelling, &event);
    struct signature signature = { .has_step_num = event_has(&event, FIELD_HAS_STEP_NUM) };
    for (enum field field = 0; field < FIELD_SIGNATURE_COUNT; field++)
        signature.text[field] = intern_field(trace, &event, field, &spelling->has_bad_string);
    spelling->name = signature.text[FIELD_NAME];
    spelling->id = signatures_add(&trace->signatures, &signature);
}

static uint32_t add_lane(struct trace *trace, uint32_t process, uint32_t tid)
{
    struct trace_lane lane = { .process = process, .tid = tid, .sort_index = ABSENT, .twin = NO_ID };
    if (trace->lanes.count == VERY_MANY_LANES) {
        mem_expect_many_blocks();
        VEC_RESERVE(trace->lanes, (size_t)8 * VERY_MANY_LANES); /* they are large, and slow to move */
    }
    return (uint32_t)VEC_PUSH(trace->lanes, lane);
}

/* Decoding drops quotes: one thread may be "25738" on some events and 25738 on others. */
static void learn_lane(struct trace *trace, struct spelling *spelling)
{
    struct event event;
    spelling_read(spelling, &event);
    uint32_t pid = intern_field(trace, &event, FIELD_PID, &spelling->has_bad_string);
    uint32_t tid = intern_field(trace, &event, FIELD_TID, &spelling->has_bad_string);
    uint32_t *process = idmap_at(&trace->process_index, pid);
    if (*process == NO_ID)
        *process = (uint32_t)VEC_PUSH(trace->processes,
                                      (struct trace_process){ .pid = pid, .sort_index = ABSENT, .async_lane = NO_ID });
    const uint32_t key[] = { *process, tid };
    for (uint32_t attempt = 0; spelling->id == NO_ID; attempt++) {
        uint32_t *lane = tuple_index_at(&trace->lane_index, MAX(pid, tid), key, sizeof key, attempt);
        if (*lane == NO_ID)
            spelling->id = *lane = add_lane(trace, *process, tid);
        else if (trace->lanes.items[*lane].process == *process && trace->lanes.items[*lane].tid == tid)
            spelling->id = *lane;
    }
}

/* One text, however the file is indented. */
static void learn_shape(struct trace *trace, struct spelling *spelling)
{
    struct event event;
    spelling_read(spelling, &event);
    struct slice raw = event.field[FIELD_SHAPE];
    if (!raw.length || raw.bytes[0] == '"') {
        spelling->id = intern_field(trace, &event, FIELD_SHAPE, &spelling->has_bad_string);
        return;
    }
    trace->scratch.length = 0;
    for (size_t i = 0; i < raw.length; i++) {
        buffer_add(&trace->scratch, &raw.bytes[i], (unsigned char)raw.bytes[i] > ' ');
        buffer_add(&trace->scratch, " ", raw.bytes[i] == ',');
    }
    spelling->id = strings_intern(&trace->profile->strings, buffer_slice(&trace->scratch));
}

static inline void learn_spellings(struct trace *trace, const struct record *record)
{
    if (record->lane->id == NO_ID)
        learn_lane(trace, record->lane);
    if (record->signature && record->signature->id == NO_ID)
        learn_signature(trace, record->signature);
    if (record->signature && record->signature->has_bad_string)
        troubles_note(&trace->troubles, TROUBLE_STRING, record->offset);
    if (record->shape && record->shape->id == NO_ID)
        learn_shape(trace, record->shape);
}

/* Committing is serial, and with thousands of lanes or names it would mostly wait for memory. */
static inline void fetch_ahead(const struct trace *trace, const struct record *record, const struct record *end)
{
    enum { SOON = 16, LATER = 32 };
    if (end - record <= LATER)
        return;
    if (record[SOON].signature && record[SOON].signature->id == NO_ID) {
        struct event event;
        spelling_read(record[SOON].signature, &event);
        EACH_FIELD(field, event.present)
            strings_prefetch(&trace->profile->strings, json_unquoted(event.field[field]));
    }
    if (trace->lanes.count < MANY_LANES)
        return;
    if (record[LATER].lane->id != NO_ID)
        lane_prefetch(&trace->lanes.items[record[LATER].lane->id].spans);
    if (record[SOON].lane->id != NO_ID)
        lane_prefetch_ends(&trace->lanes.items[record[SOON].lane->id].spans);
}

/* Lanes that fill side by side would each be moved many times, so a new one jumps towards its likely size. */
static void reserve_ahead(const struct trace *trace, struct lane *lane, uint64_t offset)
{
    enum { SPANS_TO_GUESS_FROM = 2048, MOST_GROWTH = 16 };
    double growth = MIN(1.1 * (double)trace->text_bytes / (double)(offset + 1), MOST_GROWTH);
    if (lane->count < SPANS_TO_GUESS_FROM && growth > 1.5)
        lane_reserve(lane, (size_t)(lane->count * growth));
}

static inline uint32_t add_span(struct trace *trace, const struct record *record, uint32_t lane_index)
{
    struct lane *lane = &trace->lanes.items[lane_index].spans;
    if (lane->count == lane->capacity)
        reserve_ahead(trace, lane, record->offset);
    if (record->dur < 0 || !record->ts)
        trace->lanes.items[lane_index].may_lack_times = true;
    uint32_t index = lane_append(lane, record->ts, MAX(record->dur, -1), record->signature->id);
    if (trace->options->keep_text && record->has_args)
        LANE_SET(lane, args, index, record_args_place(record));
    if (record->shape && record->shape->id)
        LANE_SET(lane, shape, index, record->shape->id);
    if (record->value != ABSENT)
        LANE_SET(lane, value, index, record->value);
    if (record->link != ABSENT && record->type <= RECORD_BEGIN)
        LANE_SET(lane, correlation, index, record->link);
    if (record->ts && record->type <= RECORD_BEGIN) {
        trace->earliest_ns = MIN(trace->earliest_ns, record->ts);
        trace->latest_ns = MAX(trace->latest_ns, record->ts);
    }
    return index;
}

static inline void push_mark(struct mark_list **list, const struct record *record, uint32_t span, uint32_t key)
{
    if (!*list)
        *list = NEW(struct mark_list);
    VEC_PUSH((*list)->marks, (struct mark){ record->ts, span, key & INT32_MAX, false });
    packed_add(&(*list)->offsets, (int64_t)record->offset);
}

static void add_mark(struct trace *trace, const struct record *record)
{
    uint32_t span = record->type == RECORD_BEGIN ? add_span(trace, record, record->lane->id) : NO_ID;
    push_mark(&trace->lanes.items[record->lane->id].marks, record, span, record->signature->name);
}

static void add_async_mark(struct trace *trace, const struct record *record)
{
    uint32_t *key = idmap_at(&trace->async_keys, (uint64_t)record->link);
    if (*key == NO_ID)
        *key = (uint32_t)trace->async_keys.count;
    uint32_t index = trace->lanes.items[record->lane->id].process;
    struct trace_process *process = &trace->processes.items[index];
    bool begins = record->type == RECORD_ASYNC_BEGIN;
    if (begins && process->async_lane == NO_ID) {
        process->async_lane = add_lane(trace, index, 0);
        VEC_LAST(trace->lanes).holds = HOLDS_ASYNC;
    }
    push_mark(&trace->async_marks, record, begins ? add_span(trace, record, process->async_lane) : NO_ID, *key);
    packed_add(&trace->async_marks->lanes, process->async_lane);
}

static void add_instant(struct trace *trace, const struct record *record)
{
    struct trace_lane thread = trace->lanes.items[record->lane->id];
    if (thread.twin == NO_ID) {
        thread.twin = add_lane(trace, thread.process, thread.tid);
        trace->lanes.items[record->lane->id].twin = thread.twin;
        VEC_LAST(trace->lanes).holds = HOLDS_INSTANTS;
        VEC_LAST(trace->lanes).twin = record->lane->id;
    }
    add_span(trace, record, thread.twin);
}

static void apply_metadata(struct trace *trace, const struct record *record)
{
    struct signature signature = signatures_get(&trace->signatures, record->signature->id);
    const char *what = trace_text(trace, signature.text[FIELD_NAME]);
    uint32_t name = signature.text[FIELD_ARG_NAME];
    struct trace_lane *lane = &trace->lanes.items[record->lane->id];
    struct trace_process *process = &trace->processes.items[lane->process];
    if (same_text(what, "process_name") && name) {
        if (process->name && process->name != name)
            process->other_name = name;
        else
            process->name = name;
    } else if (same_text(what, "thread_name") && name) {
        lane->name = name;
    } else if (same_text(what, "process_labels")) {
        process->labels = signature.text[FIELD_DETAIL];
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
    return restorer_add(trace->restorer, cells, trace->options->keep_text ? record_args_place(record) : NO_ARGS, err);
}

bool trace_commit(struct trace *trace, struct batch *batch, struct error *err)
{
    uint32_t known_signatures = signatures_count(&trace->signatures);
    troubles_add(&trace->troubles, &batch->troubles);
    trace->event_count += batch->event_count;
    trace->flow_count += batch->flow_count;
    VEC_EACH(record, batch->records) {
        learn_spellings(trace, record);
        fetch_ahead(trace, record, batch->records.items + batch->records.count);
        if (record->type == RECORD_SPAN)
            add_span(trace, record, record->lane->id);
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
    batch->was_mostly_new =
        (signatures_count(&trace->signatures) - known_signatures) * (size_t)2 > batch->records.count;
    return true;
}
