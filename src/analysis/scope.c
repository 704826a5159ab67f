#include "analysis/scope.h"

#include "base/minmax.h"

#include <inttypes.h>

const char *const group_key_names[GROUP_KEY_COUNT] = {
    "name", "op", "shape", "category", "lane", "step", "rank", "file"
};

struct window scope_range(const struct scope *scope)
{
    return (struct window){ scope->has_from ? scope->from_ns : INT64_MIN, scope->has_to ? scope->to_ns : INT64_MAX };
}

unsigned scope_sides(const struct scope *scope, unsigned usual)
{
    unsigned of_kinds = 0;
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        of_kinds |= (scope->kinds >> kind & 1) << kind_side(kind);
    return scope->sides ? scope->sides | (of_kinds & 1U << SIDE_NEITHER) : of_kinds ? of_kinds : usual;
}

unsigned default_side(const struct profile *profile)
{
    return 1U << (profile_span_count(profile, SIDE_DEVICE) ? SIDE_DEVICE : SIDE_HOST);
}

const char *sides_name(unsigned sides)
{
    return sides & (sides - 1) ? "several sides" : side_names[__builtin_ctz(sides)];
}

bool scope_has_filter(const struct scope *scope)
{
    return scope->filter || scope->lane || scope->kinds || scope->min_dur_ns || scope->hides_waits;
}

bool scope_limits_time(const struct scope *scope)
{
    return scope->has_from || scope->has_to || scope->steps.count;
}

static size_t first_step_of(const struct profile *profile, size_t recording)
{
    size_t low = 0;
    for (size_t high = profile->steps.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (profile->steps.items[middle].recording < recording)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t recording_steps(const struct profile *profile, uint32_t recording, size_t *first)
{
    *first = first_step_of(profile, recording);
    return first_step_of(profile, (size_t)recording + 1);
}

static void add_window(window_list *windows, const struct scope *scope, int64_t from_ns, int64_t to_ns)
{
    struct window range = scope_range(scope), window = { MAX(from_ns, range.from_ns), MIN(to_ns, range.to_ns) };
    if (window.from_ns < window.to_ns)
        VEC_PUSH(*windows, window);
}

window_list scope_windows(const struct query *query, uint32_t recording)
{
    const struct scope *scope = query->scope;
    const struct recording *about = &query->profile->recordings.items[recording];
    window_list windows = { 0 };
    if (!number_list_has(&scope->ranks, about->rank))
        return windows;
    if (!scope->steps.count) /* one more, so that a sample at the very end is inside */
        add_window(&windows, scope, about->start_ns, about->end_ns + 1);
    size_t first, end = recording_steps(query->profile, recording, &first);
    for (size_t i = first; scope->steps.count && i < end; i++) {
        const struct step *step = &query->profile->steps.items[i];
        if (number_list_has(&scope->steps, step->number))
            add_window(&windows, scope, step->start_ns, step->end_ns);
    }
    return windows;
}

struct window scope_extent(const struct query *query)
{
    struct window extent = { INT64_MAX, INT64_MIN };
    for (uint32_t recording = 0; recording < query->profile->recordings.count; recording++) {
        window_list windows = scope_windows(query, recording);
        if (windows.count)
            extent = (struct window){ MIN(extent.from_ns, windows.items[0].from_ns),
                                      MAX(extent.to_ns, VEC_LAST(windows).to_ns) };
        VEC_FREE(windows);
    }
    return extent.from_ns < extent.to_ns ? extent : (struct window){ 0, query->profile->end_ns + 1 };
}

bool scope_check_steps(const struct scope *scope, const struct profile *profile, struct error *err)
{
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    VEC_EACH(step, profile->steps) {
        if (number_list_has(&scope->steps, step->number))
            return true;
        lowest = MIN(lowest, step->number);
        highest = MAX(highest, step->number);
    }
    if (scope->steps.count && !profile->steps.count)
        return error_set(err, ERROR_USAGE,
                         "--step: the profile has no steps; name the span that marks them with --step-marker");
    return !scope->steps.count ||
           error_set(err, ERROR_USAGE, "--step: no such step; the profile has steps %" PRId64 " to %" PRId64, lowest,
                     highest);
}

static void add_part(struct buffer *out, size_t first, const char *what, const char *text)
{
    buffer_printf(out, "%s%s %s", out->length > first ? " · " : "", what, text);
}

void scope_describe(const struct scope *scope, struct buffer *out)
{
    char list[120];
    size_t first = out->length;
    int64_t step_ns = scope->has_from && scope->has_to ? (scope->to_ns - scope->from_ns) / 100
                                                       : MAX(scope->from_ns, scope->to_ns) / 1000;
    if (scope->ranks.count)
        add_part(out, first, "rank", number_list_format(&scope->ranks, list, sizeof list));
    if (scope->steps.count)
        add_part(out, first, "step", number_list_format(&scope->steps, list, sizeof list));
    if (scope->has_from)
        add_part(out, first, "from", format_time(scope->from_ns, step_ns).text);
    if (scope->has_to)
        add_part(out, first, "to", format_time(scope->to_ns, step_ns).text);
    if (scope->min_dur_ns)
        add_part(out, first, "calls of at least", format_ns((double)scope->min_dur_ns).text);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        if (scope->kinds >> kind & 1)
            add_part(out, first, "kind", kind_names[kind]);
    if (scope->lane)
        add_part(out, first, "lanes matching", pattern_text(scope->lane));
    if (scope->hides_waits)
        add_part(out, first, "work,", "not waits");
}
