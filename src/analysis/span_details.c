#include "analysis/span_details.h"

#include "base/minmax.h"
#include "input/args.h"
#include "input/json/tokens.h"
#include "input/json/values.h"

#include <inttypes.h>

enum { MOST_CALLERS_SHOWN = 60, MOST_ARGS_SHOWN = 500, LONGEST_ARG_SHOWN = 4000 };

static const char *name_of(const struct query *query, const struct lane *lane, uint32_t i)
{
    return naming_text(query->naming, naming_label(query->naming, lane->label[i]).name);
}

struct span_ref span_counterpart(const struct profile *profile, struct span_ref span)
{
    const struct lane *host = profile_lane(profile, span);
    if (!host->device_ns)
        return lane_launch(host, span.index);
    uint32_t end = span.index + 1;
    while (end < host->count && lane_parent(host, end) != NO_ID && lane_parent(host, end) >= span.index)
        end++;
    struct span_ref first = NO_SPAN;
    for (uint32_t l = 0; l < profile->lanes.count; l++) {
        const struct lane *lane = &profile->lanes.items[l];
        uint32_t i = 0;
        while (lane->launch && i < lane->count &&
               (lane->launch[i].lane != span.lane || lane->launch[i].index - span.index >= end - span.index))
            i++;
        if (lane->launch && i < lane->count &&
            (first.lane == NO_ID || lane->start[i] < profile_lane(profile, first)->start[first.index]))
            first = (struct span_ref){ l, i };
    }
    return first;
}

static void show_field(struct page *page, const char *title, const char *text)
{
    if (*text)
        page_line(page, TONE_NORMAL, "%-10s %s", title, text);
}

static void show_times(const struct lane *lane, uint32_t i, struct page *page)
{
    show_field(page, "Start", format_time(lane->start[i], 1).text);
    show_field(page, "Duration",
               lane_has_flag(lane, i, SPAN_UNFINISHED) ? "never ended" : format_time(lane->dur[i], 1).text);
    if (lane->self && lane->self[i] != lane->dur[i])
        show_field(page, "Self", format_time(lane->self[i], 1).text);
    if (lane->device_ns && lane->device_ns[i])
        show_field(page, "Device", format_time(lane->device_ns[i], 1).text);
}

static void show_callers(const struct query *query, struct span_ref span, struct page *page)
{
    const struct lane *lane = profile_lane(query->profile, span);
    struct span_ref launch = lane_launch(lane, span.index);
    uint32_t at = launch.lane == NO_ID ? lane_parent(lane, span.index) : launch.index;
    if (at != NO_ID)
        page_title(page, launch.lane == NO_ID ? "Under" : "Launched by");
    lane = launch.lane == NO_ID ? lane : profile_lane(query->profile, launch);
    for (int shown = 0; at != NO_ID && shown < MOST_CALLERS_SHOWN; at = lane_parent(lane, at), shown++) {
        /* In a Python stack, the modules are what a user looks for. */
        bool is_frame =
            query->naming->kinds[lane->label[at]] == KIND_PYTHON && !starts_with(name_of(query, lane, at), "nn.Module");
        page_line(page, is_frame ? TONE_DIM : TONE_NORMAL, "  %s  (%s)", name_of(query, lane, at),
                  format_ns((double)lane->dur[at]).text);
    }
    if (at != NO_ID)
        page_line(page, TONE_DIM, "  and more");
}

static void show_arg(struct slice key, struct slice value, struct page *page)
{
    struct buffer line = { 0 };
    json_decode(key, &line);
    buffer_add_text(&line, ": ");
    size_t first = line.length;
    if (value.bytes[0] == '"')
        json_decode(value, &line);
    for (size_t i = 0; value.bytes[0] != '"' && i < value.length; i++) /* on one line, however it was indented */
        if (!json_is_space(value.bytes[i]) || (i && !json_is_space(value.bytes[i - 1])))
            buffer_add_char(&line, json_is_space(value.bytes[i]) ? ' ' : value.bytes[i]);
    page_line(page, TONE_NORMAL, "  %.*s%s", LONGEST_ARG_SHOWN, buffer_text(&line),
              line.length > LONGEST_ARG_SHOWN
                  ? arena_printf(&page->arena, "... (%s in all)", format_bytes((double)(line.length - first)).text)
                  : "");
    buffer_free(&line);
}

/* Numbers are shown as they were written: a double would change an address or a timestamp. */
static void show_args(const struct profile *profile, struct span_ref span, struct page *page)
{
    struct slice args, key, value;
    struct error err;
    args_forget(profile);
    if (!args_fetch(profile, span, &args, &err)) {
        page_line(page, TONE_WARNING, "Args cannot be shown: %s; R reloads", err.text);
        return;
    }
    const char *cursor = args.bytes, *end = args.bytes + args.length, *shown_to = cursor;
    for (int count = 0;
         count < MOST_ARGS_SHOWN && args.length && json_next_member(&cursor, &key, &value) && cursor < end; count++) {
        if (!count)
            page_title(page, "Args");
        show_arg(key, value, page);
        shown_to = cursor;
    }
    const char *rest = args.length ? json_skip_space(shown_to + (*shown_to == '{' || *shown_to == ',')) : end;
    if (rest + 1 < end) {
        page_title(page, "Other args, as written");
        page_line(page, TONE_NORMAL, "  %.*s", (int)MIN(end - rest, LONGEST_ARG_SHOWN), rest);
    }
}

void span_details(const struct query *query, const char *lane_name, struct span_ref span, struct page *page)
{
    const struct profile *profile = query->profile;
    const struct lane *lane = profile_lane(profile, span);
    const struct label *raw = profile_label(profile, lane, span.index);
    struct named_label named = naming_label(query->naming, lane->label[span.index]);
    uint32_t step = lane_step(lane, span.index);
    page_title(page, "%s", name_of(query, lane, span.index));
    show_field(page, "Raw name", raw->name != named.name ? profile_text(profile, raw->name) : "");
    show_field(page, "Op", named.op != named.name ? naming_text(query->naming, named.op) : "");
    show_field(page, "Detail", profile_text(profile, raw->detail));
    show_field(page, "Shapes", profile_text(profile, lane->shape ? lane->shape[span.index] : 0));
    show_times(lane, span.index, page);
    show_field(page, "Value",
               lane->value && lane->value[span.index] != ABSENT ? format_count(lane->value[span.index]).text : "");
    show_field(page, "Where",
               arena_printf(&page->arena, "%s · %s%s", lane_name, kind_names[named.kind],
                            step == NO_ID
                                ? ""
                                : arena_printf(&page->arena, " · step %" PRId64, profile->steps.items[step].number)));
    show_args(profile, span, page);
    show_callers(query, span, page);
}
