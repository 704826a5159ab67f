#include "input/trace/header.h"

#include "base/units.h"
#include "input/json/document.h"
#include "input/json/tokens.h"
#include "input/json/values.h"

enum { SHORT_MEMBER_BYTES = 128, RANK_MEMBER_BYTES = 16 << 20, SAVED_MEMBER_BYTES = 1 << 30 };

void header_init(struct header *header)
{
    *header = (struct header){ .rank = ABSENT, .world_size = ABSENT, .base_time_ns = ABSENT };
}

void header_free(struct header *header)
{
    strings_free(&header->keys);
    buffer_free(&header->saved);
    buffer_free(&header->member);
}

static int64_t whole_number(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    if (cJSON_IsString(item))
        return json_scaled(slice_of(item->valuestring), 0);
    return cJSON_IsNumber(item) && item->valueint >= 0 ? item->valueint : ABSENT;
}

static void read_distributed_info(struct header *header, struct slice text)
{
    cJSON *info = json_parse(text);
    header->rank = whole_number(info, "rank");
    header->world_size = whole_number(info, "world_size");
    cJSON_Delete(info);
}

static void finish_member(struct header *header)
{
    const char *text = buffer_text(&header->member), *end = text + header->member.length;
    const char *key_end = *text == '"' ? strchr(text + 1, '"') : NULL;
    const char *colon = key_end ? json_skip_space(key_end + 1) : NULL;
    if (colon && *colon == ':') {
        struct slice key = slice_between(text + 1, key_end);
        while (json_is_space(end[-1]))
            end--;
        struct slice value = slice_between(colon + 1 < end ? json_skip_space(colon + 1) : end, end);
        if (strings_count(&header->keys) < SHORT_MEMBER_BYTES)
            strings_intern(&header->keys, key);
        if (slice_is(key, "distributedInfo"))
            read_distributed_info(header, value);
        else if (slice_is(key, "baseTimeNanoseconds"))
            header->base_time_ns = json_scaled(value, 0);
        else if (slice_is(key, "proftop") && !header->saved.length)
            buffer_add(&header->saved, value.bytes, value.length);
    }
    header->member.length = header->member_limit = 0;
}

static void keep(struct header *header, char c)
{
    if (header->member.length == SHORT_MEMBER_BYTES && !header->member_limit) {
        const char *text = buffer_text(&header->member);
        header->member_limit = starts_with(text, "\"proftop\"")           ? SAVED_MEMBER_BYTES
                               : starts_with(text, "\"distributedInfo\"") ? RANK_MEMBER_BYTES
                                                                          : SHORT_MEMBER_BYTES;
    }
    bool has_room = !header->member_limit || header->member.length < header->member_limit;
    if (header->depth && has_room && (header->member.length || !json_is_space(c)))
        buffer_add_char(&header->member, c);
}

/* Looked for whatever the state, so that a damaged header cannot hide the events. */
static bool completes_events_key(struct header *header, char c)
{
    static const char wanted[] = "\"traceEvents\":[";
    if (c == wanted[header->matched])
        header->matched++;
    else if (header->matched < sizeof wanted - 3 || !json_is_space(c))
        header->matched = c == '"';
    return header->matched == sizeof wanted - 1;
}

bool header_take(struct header *header, char c)
{
    if (completes_events_key(header, c) || (c == '[' && !header->depth && !header->in_string)) {
        header->depth = header->matched == 0 ? 0 : 1;
        header->member.length = header->member_limit = header->matched = 0;
        header->in_string = header->escaped = false;
        header->seen_events = true;
        return true;
    }
    if (header->in_string) {
        header->in_string = header->escaped || (c != '"' && c != '\n');
        header->escaped = !header->escaped && c == '\\';
    } else if (c == '"') {
        header->in_string = true;
    } else if (c == '{' || c == '[') {
        if (header->depth++ == 0)
            return false;
    } else if (header->depth == 1 && (c == ',' || c == '}' || c == ']')) {
        finish_member(header);
        header->depth = c != '}';
        return false;
    } else if (header->depth && (c == '}' || c == ']')) {
        header->depth--;
    }
    keep(header, c);
    return false;
}

bool header_is_between_members(const struct header *header)
{
    return header->depth <= 1 && !header->in_string && !header->member.length;
}

bool header_has(const struct header *header, const char *key)
{
    return strings_find(&header->keys, slice_of(key)) != NO_ID;
}
