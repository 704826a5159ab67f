#include "input/json/event.h"

#include "base/minmax.h"
#include "input/json/tokens.h"

struct field_key {
    const char *key;
    enum field field;
};

/* Keys that we do not read are here too, since an event may start with one. */
static const struct field_key event_keys[] = {
    { "ph", FIELD_PH },         { "name", FIELD_NAME }, { "cat", FIELD_CAT },      { "categories", FIELD_CATEGORIES },
    { "ts", FIELD_TS },         { "dur", FIELD_DUR },   { "pid", FIELD_PID },      { "tid", FIELD_TID },
    { "id", FIELD_ID },         { "id2", FIELD_ID2 },   { "args", FIELD_ARGS },    { "sort_index", FIELD_SORT_INDEX },
    { "proftop", FIELD_SAVED }, { "bp", FIELD_UNREAD }, { "cname", FIELD_UNREAD }, { "s", FIELD_UNREAD },
    { "tts", FIELD_UNREAD },
};

static const struct field_key args_keys[] = {
    { "name", FIELD_ARG_NAME },
    { "op_name", FIELD_ARG_OP },
    { "tf_op", FIELD_ARG_OP },
    { "hlo_op", FIELD_HLO_OP },
    { "long_name", FIELD_LONG_NAME },
    { "detail", FIELD_DETAIL },
    { "labels", FIELD_DETAIL },
    { "Process Group Name", FIELD_DETAIL },
    { "correlation", FIELD_CORRELATION },
    { "correlation_id", FIELD_CORRELATION },
    { "step_num", FIELD_STEP_NUM },
    { "group_id", FIELD_GROUP_ID },
    { "Input Dims", FIELD_SHAPE },
    { "Input dims", FIELD_SHAPE },
    { "input_type_shape", FIELD_SHAPE },
    { "shape", FIELD_SHAPE },
    { "BeginNs", FIELD_BEGIN_NS },
    { "EndNs", FIELD_END_NS },
    { "sort_index", FIELD_SORT_INDEX },
    { "Bytes", FIELD_BYTES },
    { "Total Allocated", FIELD_ALLOCATED },
    { "Total Reserved", FIELD_RESERVED },
    { "Device Type", FIELD_DEVICE_TYPE },
    { "Device Id", FIELD_DEVICE_ID },
};

static const struct field_key *find_key(enum nesting_level level, struct slice key)
{
    const struct field_key *keys = level == IN_EVENT ? event_keys : args_keys;
    for (size_t i = 0; key.length && i < (level == IN_EVENT ? COUNT_OF(event_keys) : COUNT_OF(args_keys)); i++)
        if (keys[i].key[0] == key.bytes[0] && slice_is(key, keys[i].key))
            return &keys[i];
    return NULL;
}

enum field field_named(enum nesting_level level, struct slice key)
{
    const struct field_key *known = find_key(level, key);
    return known ? known->field : FIELD_UNREAD;
}

bool looks_like_event(const char *text)
{
    const char *key = json_skip_space(text + 1);
    const char *end = *key == '"' ? memchr(key + 1, '"', 16) : NULL;
    return end && *json_skip_space(end + 1) == ':' && find_key(IN_EVENT, slice_between(key + 1, end));
}
