#include "input/trace/batch.h"

#include "input/json/values.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SIGNATURE_FIELDS = (1 << FIELD_SIGNATURE_COUNT) - 1, NS_DECIMALS = 3 };

void batch_start(struct batch *batch)
{
    if (!batch->scanner)
        batch->scanner = scanner_new();
    batch->records.count = 0;
    batch->troubles = (struct troubles){ 0 };
    batch->event_count = batch->flow_count = 0;
    if (batch->signatures.count > MOST_SPELLINGS || batch->was_mostly_new)
        spellings_empty(&batch->signatures);
    if (batch->shapes.count > MOST_SPELLINGS)
        spellings_empty(&batch->shapes);
}

void batch_free(struct batch *batch)
{
    scanner_free(batch->scanner);
    VEC_FREE(batch->records);
    spellings_free(&batch->lanes);
    spellings_free(&batch->signatures);
    spellings_free(&batch->shapes);
}

static inline struct slice text_of(const struct event *event, enum field field)
{
    return event_has(event, field) ? json_unquoted(event->field[field]) : slice_of("");
}

static inline int64_t integer_of(const struct event *event, enum field field)
{
    return event_has(event, field) ? json_scaled(event->field[field], 0) : ABSENT;
}

static inline int64_t time_of(const struct event *event, enum field field)
{
    int64_t ns = event_has(event, field) ? json_scaled(event->field[field], NS_DECIMALS) : ABSENT;
    return ns >= -TIME_LIMIT_NS && ns <= TIME_LIMIT_NS ? ns : ABSENT;
}

static inline struct spelling *signature_of(struct batch *batch, struct event *event, uint64_t offset)
{
    uint32_t fields = event->present & SIGNATURE_FIELDS;
    EACH_FIELD(field, fields) {
        if (event->field[field].bytes[0] == '"')
            continue;
        if (field > FIELD_CATEGORIES || slice_is(event->field[field], "null"))
            fields &= ~(1U << field);
        else if (field == FIELD_NAME)
            troubles_note(&batch->troubles, TROUBLE_TYPE, offset);
    }
    if (event_has(event, FIELD_STEP_NUM)) {
        event->field[FIELD_HAS_STEP_NUM] = (struct slice){ event->field[FIELD_STEP_NUM].bytes, 0 };
        fields |= 1U << FIELD_HAS_STEP_NUM;
    }
    return spellings_find(&batch->signatures, event, fields);
}

static inline struct record *new_record(struct batch *batch, struct event *event, enum record_type type, int64_t ts,
                                        uint64_t offset)
{
    VEC_RESERVE(batch->records, batch->records.count + 1);
    struct record *record = &batch->records.items[batch->records.count++];
    bool has_args = event_has(event, FIELD_ARGS);
    size_t distance = has_args && event->start ? (size_t)(event->field[FIELD_ARGS].bytes - event->start) : SIZE_MAX;
    size_t length = distance <= LONGEST_PLACED_ARGS ? event->field[FIELD_ARGS].length : SIZE_MAX;
    if (length > LONGEST_PLACED_ARGS)
        distance = length = 0;
    *record = (struct record){ .ts = ts,
                               .dur = ABSENT,
                               .link = ABSENT,
                               .value = ABSENT,
                               .offset = offset,
                               .type = type,
                               .has_args = has_args,
                               .args_distance = distance & LONGEST_PLACED_ARGS,
                               .args_length = length & LONGEST_PLACED_ARGS };
    record->lane = spellings_find(&batch->lanes, event, event->present & (1U << FIELD_PID | 1U << FIELD_TID));
    if (type != RECORD_MEMORY && type != RECORD_SAVED)
        record->signature = signature_of(batch, event, offset);
    return record;
}

/* rocprof cuts ts and dur to whole microseconds, and gives the exact times in args. */
static void use_exact_times(struct record *record, const struct event *event)
{
    int64_t begin = integer_of(event, FIELD_BEGIN_NS), end = integer_of(event, FIELD_END_NS);
    if (begin >= record->ts && begin < record->ts + 1000 && end >= begin && begin >= 0 && end <= TIME_LIMIT_NS) {
        record->ts = begin;
        record->dur = end - begin;
    }
}

static void add_span(struct batch *batch, struct event *event, enum record_type type, int64_t ts, uint64_t offset)
{
    struct record *record = new_record(batch, event, type, ts, offset);
    if (type == RECORD_SPAN) {
        record->dur = time_of(event, FIELD_DUR);
        if (event_has(event, FIELD_BEGIN_NS))
            use_exact_times(record, event);
        if (record->dur < 0)
            troubles_note(&batch->troubles, record->dur == ABSENT ? TROUBLE_NO_DURATION : TROUBLE_NEGATIVE_DURATION,
                          offset);
    }
    record->link = integer_of(event, FIELD_CORRELATION);
    record->value = integer_of(event, event_has(event, FIELD_STEP_NUM) ? FIELD_STEP_NUM : FIELD_GROUP_ID);
    if (event_has(event, FIELD_SHAPE))
        record->shape = spellings_find(&batch->shapes, event, 1U << FIELD_SHAPE);
}

static void add_async(struct batch *batch, struct event *event, enum record_type type, int64_t ts, uint64_t offset)
{
    static const enum field parts[] = { FIELD_CAT, FIELD_NAME, FIELD_ID, FIELD_ID2, FIELD_PID };
    struct slice id2 = text_of(event, FIELD_ID2);
    size_t part_count = memmem(id2.bytes, id2.length, "local", 5) ? 5 : 4;
    uint64_t hash = 0;
    for (size_t i = 0; i < part_count; i++) {
        struct slice text = text_of(event, parts[i]);
        hash = XXH3_64bits_withSeed(text.bytes, text.length, hash + 1);
    }
    new_record(batch, event, type, ts, offset)->link = (int64_t)hash;
}

/* Each key of args is a series. Its key and the counter's id take the places of other fields in the signature. */
static void add_counter(struct batch *batch, struct event *event, int64_t ts, uint64_t offset)
{
    if (!event_has(event, FIELD_ARGS))
        return;
    event->present &= ~(uint32_t)(SIGNATURE_FIELDS & ~(1 << FIELD_NAME | 1 << FIELD_CAT));
    if (event_has(event, FIELD_ID))
        event_set(event, FIELD_CATEGORIES, event->field[FIELD_ID]);
    struct slice args = event->field[FIELD_ARGS], key, text;
    double value;
    for (const char *cursor = args.bytes;
         json_next_member(&cursor, &key, &text) && cursor <= args.bytes + args.length;) {
        while (cursor[0] == ',' && is_digit(cursor[1])) /* a decimal comma */
            text.length = (size_t)((cursor = json_skip_word(cursor + 1).at) - text.bytes);
        event_set(event, FIELD_ARG_NAME, key);
        if (json_real(text, &value))
            new_record(batch, event, RECORD_COUNTER, ts, offset)->value = packed_from_real(value);
    }
}

static void add_memory(struct batch *batch, struct event *event, int64_t bytes, int64_t ts, uint64_t offset)
{
    struct record *record = new_record(batch, event, RECORD_MEMORY, ts, offset);
    int64_t type = integer_of(event, FIELD_DEVICE_TYPE), id = integer_of(event, FIELD_DEVICE_ID);
    record->memory.bytes = bytes;
    record->memory.allocated = integer_of(event, FIELD_ALLOCATED);
    record->memory.reserved = integer_of(event, FIELD_RESERVED);
    record->device = (uint32_t)(uint16_t)type << 16 | (id < 0 ? 0U : (uint16_t)((uint64_t)id + 1));
}

static void add_timed(struct batch *batch, struct event *event, char phase, int64_t ts, uint64_t offset)
{
    if (event_has(event, FIELD_SAVED) && event->field[FIELD_SAVED].bytes[0] == '[') {
        new_record(batch, event, RECORD_SAVED, ts, offset)->saved = event->field[FIELD_SAVED];
    } else if (phase == 'X' || phase == 'B') {
        add_span(batch, event, phase == 'X' ? RECORD_SPAN : RECORD_BEGIN, ts, offset);
    } else if (phase == 'E') {
        new_record(batch, event, RECORD_END, ts, offset);
    } else if (phase == 'b' || phase == 'S' || phase == 'e' || phase == 'F') {
        add_async(batch, event, phase == 'b' || phase == 'S' ? RECORD_ASYNC_BEGIN : RECORD_ASYNC_END, ts, offset);
    } else if (phase == 'C') {
        add_counter(batch, event, ts, offset);
    } else {
        int64_t bytes = slice_is(text_of(event, FIELD_NAME), "[memory]") ? integer_of(event, FIELD_BYTES) : ABSENT;
        if (bytes != ABSENT)
            add_memory(batch, event, bytes, ts, offset);
        else
            new_record(batch, event, RECORD_INSTANT, ts, offset)->dur = 0;
    }
}

void batch_add(struct batch *batch, struct event *event, uint64_t offset)
{
    struct slice phase = text_of(event, FIELD_PH);
    if (!phase.length || (unsigned char)((phase.bytes[0] | 0x20) - 'a') > 'z' - 'a' || slice_is(phase, "null")) {
        if (event->present && !slice_is(phase, "(") && !slice_is(phase, ")")) /* {} is how some writers end a list */
            troubles_note(&batch->troubles, TROUBLE_NO_PHASE, offset);
        return;
    }
    batch->event_count++;
    if (event_has(event, FIELD_ARGS) && event->field[FIELD_ARGS].bytes[0] != '{' &&
        !slice_is(event->field[FIELD_ARGS], "null"))
        troubles_note(&batch->troubles, TROUBLE_TYPE, offset);
    switch (phase.bytes[0]) {
    case 'M':
        new_record(batch, event, RECORD_METADATA, 0, offset)->value = integer_of(event, FIELD_SORT_INDEX);
        return;
    case 's':
    case 't':
    case 'f':
        batch->flow_count++;
        return;
    case 'X':
    case 'B':
    case 'E':
    case 'b':
    case 'e':
    case 'S':
    case 'F':
    case 'C':
    case 'i':
    case 'I':
    case 'R':
    case 'n':
        break;
    default:
        return;
    }
    int64_t ts = time_of(event, FIELD_TS);
    if (ts == ABSENT)
        troubles_note(&batch->troubles, TROUBLE_NO_TIME, offset);
    else
        add_timed(batch, event, phase.bytes[0], ts, offset);
}
