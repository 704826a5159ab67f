#include "input/args.h"

#include "base/minmax.h"
#include "input/bytes/blocks.h"
#include "input/json/repair.h"

enum { READ_AHEAD_BYTES = 256 << 10 };

struct event_text {
    struct source *source;
    struct scanner *scanner;
    struct buffer window;
    uint64_t window_offset;
    bool reaches_end;
};

static void rest(struct event_text *text)
{
    scanner_free(text->scanner);
    text->scanner = NULL;
    buffer_free(&text->window);
    source_rest(text->source);
}

static void free_text(struct event_text *text)
{
    rest(text);
    source_close(text->source);
    mem_free(text);
}

void args_keep_source(struct recording *recording, struct source *source)
{
    recording->text = NEW(struct event_text);
    recording->text->source = source;
    recording->free_text = free_text;
    source_rest(source);
}

void args_forget(const struct profile *profile)
{
    VEC_EACH(recording, profile->recordings)
        if (recording->text)
            rest(recording->text);
}

/* Makes the window start at OFFSET, and adds to it. It must then hold LEAST bytes. */
static bool read_more(struct event_text *text, uint64_t offset, size_t least, struct error *err)
{
    struct buffer *window = &text->window;
    bool overlaps = offset >= text->window_offset && offset < text->window_offset + window->length;
    buffer_drop_front(window, overlaps ? offset - text->window_offset : window->length);
    text->window_offset = offset;
    size_t wanted = MAX(window->length, READ_AHEAD_BYTES);
    char *room = buffer_reserve(window, wanted + BLOCK_PADDING);
    ssize_t count =
        source_seek(text->source, offset + window->length, err) ? source_read(text->source, room, wanted, err) : -1;
    window->length += (size_t)MAX(count, 0);
    memset(window->bytes + window->length, 0, BLOCK_PADDING);
    text->reaches_end = count < (ssize_t)wanted;
    if (count >= 0)
        return window->length >= least || error_set(err, ERROR_IO, "the file is shorter than it was");
    rest(text);
    return false;
}

static bool window_holds(const struct event_text *text, uint64_t offset, size_t length)
{
    return offset >= text->window_offset && offset + length <= text->window_offset + text->window.length;
}

static bool scan_window(struct event_text *text, uint64_t offset, struct event *event)
{
    if (!window_holds(text, offset, 1))
        return false;
    if (!text->scanner)
        text->scanner = scanner_new();
    const char *at = text->window.bytes + (offset - text->window_offset),
               *end = text->window.bytes + text->window.length;
    struct json_stop stop = scanner_read(text->scanner, at, event);
    if (stop.fault != JSON_BROKEN)
        return true;
    return (stop.at < end || text->reaches_end) &&
           repair_event(text->scanner, at, end, text->reaches_end, event).outcome != REPAIR_NEEDS_MORE;
}

bool args_fetch(const struct profile *profile, struct span_ref span, struct slice *args, struct error *err)
{
    const struct lane *lane = profile_lane(profile, span);
    const struct recording *recording = lane_recording(profile, lane);
    while (recording->shares_text)
        recording--;
    *args = slice_of("");
    if (!recording->text || !lane->args || lane->args[span.index] == NO_ARGS)
        return true;
    struct event_text *text = recording->text;
    uint64_t offset = lane->args[span.index] >> ARGS_LENGTH_BITS;
    size_t length = lane->args[span.index] & LONGEST_PLACED_ARGS;
    struct event event;
    while (length ? !window_holds(text, offset, length) : !scan_window(text, offset, &event))
        if (!read_more(text, offset, MAX(length, 1), err))
            return error_prefix(err, profile_text(profile, recording->path));
    if (length)
        *args = (struct slice){ text->window.bytes + (offset - text->window_offset), length };
    else if (event_has(&event, FIELD_ARGS))
        *args = event.field[FIELD_ARGS];
    return true;
}
