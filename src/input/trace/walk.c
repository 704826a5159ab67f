#include "input/trace/walk.h"

#include "input/json/repair.h"

#include <inttypes.h>

enum { LOOKAHEAD_BYTES = 512 };

static uint64_t offset_of(const struct stretch *text, const char *at)
{
    return text->offset + (uint64_t)(at - text->start);
}

static bool can_look_ahead(const struct stretch *text, const char *at)
{
    return text->final || text->end - at >= LOOKAHEAD_BYTES;
}

static const char *walk_header(struct walk *walk, struct header *header, struct batch *batch,
                               const struct stretch *text, const char *at)
{
    for (; at < text->end && !walk->in_events; at++) {
        /* NOLINTNEXTLINE(*NullDereference): a walk with no header never leaves the events */
        if (*at == '{' && header->seen_events && header_is_between_members(header)) {
            if (!can_look_ahead(text, at))
                break;
            if (looks_like_event(at)) { /* the bracket that seemed to end the array did not */
                troubles_note(&batch->troubles, TROUBLE_COMMA, offset_of(text, at));
                *walk = (struct walk){ .in_events = true, .one_per_line = walk->one_per_line };
                break;
            }
        }
        if (header_take(header, *at))
            *walk = (struct walk){ .in_events = true };
    }
    return at;
}

static const char *walk_junk(struct walk *walk, const struct stretch *text, const char *at)
{
    for (; at < text->end; at++) {
        if (*at != '{' && *at != ']')
            continue;
        if (!can_look_ahead(text, at))
            break;
        const char *next = json_skip_space(at + 1);
        bool ends_text = next == text->end || (*next == '}' && json_skip_space(next + 1) == text->end);
        if (*at == '{' ? looks_like_event(at) : text->final && ends_text) {
            walk->in_junk = walk->after_event = false;
            break;
        }
    }
    return at;
}

/* Returns the end of the event, or NULL if it needs more text or passes a limit. */
static const char *read_event(struct batch *batch, const struct stretch *text, const char *at, struct error *err)
{
    struct event event;
    uint64_t offset = offset_of(text, at);
    struct json_stop stop = scanner_read(batch->scanner, at, &event);
    struct repair repair = { .outcome = REPAIR_DONE, .end = stop.at, .bad_syntax = stop.fault == JSON_BARE_WORD };
    if (stop.fault == JSON_TOO_DEEP) {
        error_set(err, ERROR_FORMAT, "byte %" PRIu64 ": JSON is nested deeper than the limit of %d", offset,
                  JSON_NESTING_LIMIT);
        return NULL;
    }
    if (stop.fault == JSON_BROKEN && stop.at >= text->end && !text->final)
        repair.outcome = REPAIR_NEEDS_MORE;
    else if (stop.fault == JSON_BROKEN)
        repair = repair_event(batch->scanner, at, text->end, text->final, &event);
    if ((repair.outcome == REPAIR_DONE ? repair.end : text->end) - at > EVENT_LIMIT_BYTES) {
        error_set(err, ERROR_FORMAT, "byte %" PRIu64 ": an event is longer than the limit of 64 MiB", offset);
        return NULL;
    }
    if (repair.outcome == REPAIR_NEEDS_MORE)
        return NULL;
    if (repair.outcome == REPAIR_CUT) {
        troubles_note(&batch->troubles, TROUBLE_CUT_EVENT, offset);
        return text->end;
    }
    if (repair.bad_syntax)
        troubles_note(&batch->troubles, TROUBLE_SYNTAX, offset);
    if (repair.bad_string)
        troubles_note(&batch->troubles, TROUBLE_STRING, offset);
    event.start = stop.fault == JSON_BROKEN ? NULL : at;
    batch_add(batch, &event, offset);
    return repair.end;
}

static const char *walk_events(struct walk *walk, bool may_leave, struct batch *batch, const struct stretch *text,
                               const char *at, struct error *err)
{
    for (;;) {
        for (; json_is_space(*at) || *at == ','; at++) {
            if (*at != ',')
                continue;
            if (!walk->after_event)
                troubles_note(&batch->troubles, TROUBLE_COMMA, offset_of(text, at));
            walk->after_event = false;
        }
        if (at >= text->end)
            return at;
        if (*at == ']') {
            walk->in_events = !may_leave;
            return at + may_leave;
        }
        if (*at != '{') {
            troubles_note(&batch->troubles, TROUBLE_JUNK, offset_of(text, at));
            walk->in_junk = true;
            return at + 1;
        }
        if (walk->after_event && !walk->one_per_line)
            troubles_note(&batch->troubles, TROUBLE_COMMA, offset_of(text, at));
        walk->after_event = false;
        const char *end = at == text->halt ? NULL : read_event(batch, text, at, err);
        if (!end)
            return at;
        at = end;
        walk->after_event = true;
    }
}

const char *walk_text(struct walk *walk, struct header *header, struct batch *batch, const struct stretch *text,
                      struct error *err)
{
    for (const char *at = text->start;;) {
        bool was_in_events = walk->in_events, was_in_junk = walk->in_junk;
        if (!walk->in_events)
            at = walk_header(walk, header, batch, text, at);
        else if (walk->in_junk)
            at = walk_junk(walk, text, at);
        else
            at = walk_events(walk, header != NULL, batch, text, at, err);
        if (walk->in_events == was_in_events && walk->in_junk == was_in_junk)
            return at;
    }
}

const char *guess_event_start(const char *start, const char *end)
{
    for (const char *at = start; (at = memchr(at, '{', (size_t)(end - at))); at++) {
        const char *before = at;
        while (before > start && (json_is_space(before[-1]) || before[-1] == ','))
            before--;
        if (before > start && before[-1] == '}' && looks_like_event(at))
            return at;
    }
    return NULL;
}
