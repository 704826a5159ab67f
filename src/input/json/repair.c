#include "input/json/repair.h"

#include "base/minmax.h"

enum {
    FIRST_WINDOW_BYTES = 4096,
    LOOKAHEAD_BYTES = 512, /* no decision here looks further than this */
    LONGEST_KEY = 128,
};

struct mender {
    const char *at, *end; /* nothing at or past END belongs to this event */
    struct event *event;
    bool bad_string, bad_syntax;
};

static const char *skip_space(const struct mender *mender, const char *at)
{
    while (at < mender->end && json_is_space(*at))
        at++;
    return at;
}

static char peek(const struct mender *mender, const char *at)
{
    return at < mender->end ? *at : '\0';
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* Reads a key and its colon; one quote may be missing, or both if the key is a single word.
 * Returns the place after the colon, or NULL. */
static const char *read_key(const struct mender *mender, const char *at, struct slice *key, int *quotes)
{
    *quotes = peek(mender, at) == '"';
    const char *first = at + *quotes, *last = first, *colon = NULL;
    for (; last - first < LONGEST_KEY && (unsigned char)peek(mender, last) >= ' ' && *last != '"'; last++) {
        if (!colon && is_one_of(*last, "{}[],"))
            return NULL;
        colon = !colon && *last == ':' ? last : colon;
    }
    const char *after = skip_space(mender, last + 1);
    bool closed = peek(mender, last) == '"' && peek(mender, after) == ':';
    if (closed && !(colon && memchr(colon, ',', (size_t)(last - colon)))) {
        ++*quotes;
        *key = slice_between(first, last);
        return key->length ? after + 1 : NULL;
    }
    *key = slice_between(first, colon ? colon : first);
    return key->length && !memchr(key->bytes, ' ', key->length) ? colon + 1 : NULL;
}

/* A key that is beyond doubt: in both quotes, or one that we know. */
static bool key_is_at(const struct mender *mender, const char *at, enum nesting_level level)
{
    struct slice key;
    int quotes;
    return read_key(mender, at, &key, &quotes) && (quotes == 2 || field_named(level, key) != FIELD_UNREAD);
}

/* Whether what follows a quote shows it to be the end of its string. */
static bool closes_string(const struct mender *mender, const char *after, enum nesting_level level)
{
    const char *at = skip_space(mender, after);
    while (peek(mender, at) == ',')
        at = skip_space(mender, at + 1);
    if (peek(mender, at) != '}')
        return at == mender->end || key_is_at(mender, at, level);
    at = skip_space(mender, at + 1);
    return at == mender->end || is_one_of(*at, ",}]{");
}

/* The text keeps one character at each end, as if both were quotes. False if the string never ends. */
static bool read_string(struct mender *mender, enum nesting_level level, struct slice *text)
{
    const char *first = mender->at;
    bool odd = false;
    for (const char *at = first + 1; at < mender->end; at++) {
        odd |= (unsigned char)*at < ' ';
        if (*at == '\\' && peek(mender, at + 1) == '\\') {
            at++;
        } else if (*at == '\\' && peek(mender, at + 1) == '"') {
            const char *next = skip_space(mender, at + 2); /* "C:\data\", "pid" has no escaped quote */
            bool ends_path = peek(mender, next) == ',' && peek(mender, skip_space(mender, next + 1)) == '"' &&
                             closes_string(mender, next, level);
            odd |= ends_path;
            at += !ends_path;
        } else if (*at == '"') {
            const char *before = at - 1;
            while (json_is_space(*before))
                before--;
            bool closes = closes_string(mender, at + 1, level);
            bool lost_quote = !closes && *before == ',' && key_is_at(mender, at, level);
            odd |= !closes;
            if (closes || lost_quote) {
                mender->at = closes ? at + 1 : before;
                *text = slice_between(first, closes ? at + 1 : before + 1);
                mender->bad_string |= odd;
                return true;
            }
        }
    }
    mender->at = mender->end;
    return false;
}

/* Passes a broken array or object by its brackets alone, since its quotes cannot be trusted. */
static void skip_broken_nested(struct mender *mender)
{
    int arrays = 0, objects = 0;
    mender->bad_syntax = true;
    do {
        char c = *mender->at;
        if (c == '}' && !objects)
            return;
        if (c == ',' && !objects && key_is_at(mender, skip_space(mender, mender->at + 1), IN_ARGS))
            return; /* an array has no keys, so its bracket was lost */
        arrays += (c == '[') - (c == ']');
        objects += (c == '{') - (c == '}');
    } while (++mender->at < mender->end && (arrays > 0 || objects > 0));
}

static bool read_bare(struct mender *mender, struct slice *text)
{
    const char *first = mender->at, *at = first;
    while (at < mender->end && !is_one_of(*at, ",}]{\"\n"))
        at++;
    if (at > first && is_digit(at[-1]) && peek(mender, at) == ',' && is_digit(peek(mender, at + 1))) {
        mender->bad_syntax = true; /* a decimal comma */
        for (at++; is_digit(peek(mender, at));)
            at++;
    }
    mender->at = at;
    while (at > first && json_is_space(at[-1]))
        at--;
    *text = slice_between(first, at);
    mender->bad_syntax |= !text->length || json_skip_word(first).fault;
    if (peek(mender, mender->at) == '"' && closes_string(mender, mender->at + 1, IN_EVENT))
        mender->at++;                                /* it lost its opening quote */
    return text->length && mender->at < mender->end; /* with nothing after it, it may have been cut */
}

static bool read_value(struct mender *mender, enum nesting_level level, struct slice *text)
{
    const char *first = mender->at = skip_space(mender, mender->at);
    if (first == mender->end)
        return false;
    if (*first == '"')
        return read_string(mender, level, text);
    if (*first != '[' && *first != '{')
        return read_bare(mender, text);
    struct json_stop stop = json_skip_nested(first);
    if (stop.fault || stop.at > mender->end) {
        skip_broken_nested(mender);
        return false;
    }
    mender->at = stop.at;
    *text = slice_between(first, stop.at);
    return true;
}

/* From just inside an opening brace. True if the object's end was found. */
static bool read_members(struct mender *mender, enum nesting_level level)
{
    for (int wanted_commas = 0;; wanted_commas = 1) {
        int commas = 0;
        for (; peek(mender, mender->at = skip_space(mender, mender->at)) == ','; mender->at++)
            commas++;
        if (mender->at >= mender->end)
            return false;
        bool closes = *mender->at == '}';
        mender->bad_syntax |= commas != (closes ? 0 : wanted_commas);
        if (closes || (*mender->at == ']' && level == IN_EVENT)) {
            mender->at += closes;
            return true;
        }
        struct slice key, text;
        int quotes;
        const char *value = read_key(mender, mender->at, &key, &quotes);
        mender->bad_syntax |= !value || quotes != 2;
        if (!value) {
            do
                mender->at++;
            while (mender->at < mender->end && !is_one_of(*mender->at, ",}\""));
            continue;
        }
        enum field field = field_named(level, key);
        if (level == IN_EVENT && field != FIELD_UNREAD && event_has(mender->event, field))
            return true; /* this is the next event, which lost its start */
        mender->at = value = skip_space(mender, value);
        if (field == FIELD_ARGS && peek(mender, value) == '{') {
            mender->at++;
            read_members(mender, IN_ARGS);
            event_set(mender->event, field, slice_between(value, mender->at));
        } else if (read_value(mender, level, &text)) {
            event_set(mender->event, field, text);
        }
    }
}

static bool follows_closing_brace(const char *at)
{
    do
        at--;
    while (json_is_space(*at) || *at == ',');
    return *at == '}';
}

/* The start of the next event before LIMIT, or LIMIT. NULL if that depends on text beyond END. */
static const char *find_next_event(struct scanner *scanner, const char *text, const char *limit, const char *end,
                                   bool final)
{
    for (const char *at = text + 1; at < limit && (at = memchr(at, '{', (size_t)(limit - at))); at++) {
        if (!final && end - at < LOOKAHEAD_BYTES)
            return NULL;
        if (!looks_like_event(at))
            continue;
        struct event next;
        struct json_stop stop = scanner_read(scanner, at, &next);
        if (!final && stop.fault == JSON_BROKEN && stop.at >= end)
            return NULL;
        if (event_has(&next, FIELD_PH) || (stop.fault == JSON_BROKEN && follows_closing_brace(at)))
            return at;
    }
    return limit;
}

/* The window grows in fixed steps, so the result is the same however the input was split into blocks. */
struct repair repair_event(struct scanner *scanner, const char *text, const char *end, bool final, struct event *event)
{
    for (size_t window = FIRST_WINDOW_BYTES;; window *= 2) {
        const char *limit = text + MIN(window, (size_t)(end - text));
        const char *bound = find_next_event(scanner, text, limit, end, final);
        bool found_next = bound != limit;
        if (!bound || (!found_next && limit == end && !final))
            return (struct repair){ .outcome = REPAIR_NEEDS_MORE };
        struct mender mender = { .at = text + 1, .end = bound, .event = event };
        event->present = 0;
        bool closed = read_members(&mender, IN_EVENT);
        if (!found_next && limit == end && !closed)
            return (struct repair){ .outcome = REPAIR_CUT, .end = end };
        if (!found_next && limit != end && (!closed || limit - mender.at < LOOKAHEAD_BYTES))
            continue;
        while (!closed && (json_is_space(mender.at[-1]) || mender.at[-1] == ','))
            mender.at--;
        return (struct repair){ REPAIR_DONE, mender.at, mender.bad_string, mender.bad_syntax || !mender.bad_string };
    }
}
