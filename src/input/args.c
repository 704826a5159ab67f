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

/* Makes the window start at OFFSET, and adds to it. */
static bool read_more(struct event_text *text, uint64_t offset, struct error *err)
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
        return window->length || error_set(err, ERROR_IO, "the file is shorter than it was");
    rest(text);
    return false;
}

static bool scan_window(struct event_text *text, uint64_t offset, struct event *event)
{
    if (offset < text->window_offset || offset >= text->window_offset + text->window.length)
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
    if (!recording->text || !lane->offset || lane->offset[span.index] == NO_OFFSET)
        return true;
    struct event event;
    while (!scan_window(recording->text, lane->offset[span.index], &event))
        if (!read_more(recording->text, lane->offset[span.index], err))
            return error_prefix(err, profile_text(profile, recording->path));
    if (event_has(&event, FIELD_ARGS))
        *args = event.field[FIELD_ARGS];
    return true;
}
