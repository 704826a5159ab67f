/* Writes the header of a saved profile, which input/saved_header.c reads. */
#include "output/export/plan.h"

#include "base/minmax.h"
#include "output/escape.h"

static void add_key(struct buffer *out, const char *key)
{
    char last = out->bytes[out->length - 1];
    if (last != '{' && last != '[')
        buffer_add_char(out, ',');
    if (!key)
        return;
    buffer_add_char(out, '"');
    buffer_add_text(out, key);
    buffer_add_text(out, "\":");
}

static void open_with(struct buffer *out, const char *key, char bracket)
{
    add_key(out, key);
    buffer_add_char(out, bracket);
}

static void add_text(struct buffer *out, const char *key, const char *text)
{
    if (!*text && key)
        return;
    add_key(out, key);
    add_json_text(out, text);
}

/* In quotes, since many JSON readers keep only 53 bits of a number. */
static void add_integer(struct buffer *out, const char *key, int64_t value)
{
    if (value == ABSENT)
        return;
    add_key(out, key);
    buffer_add_char(out, '"');
    buffer_add_integer(out, value);
    buffer_add_char(out, '"');
}

static void add_flag(struct buffer *out, const char *key, bool flag)
{
    if (!flag)
        return;
    add_key(out, key);
    buffer_add_text(out, "true");
}

static void add_fact(struct buffer *out, const char *title, const char *text)
{
    open_with(out, NULL, '{');
    add_text(out, "title", title);
    add_text(out, "text", text);
    buffer_add_char(out, '}');
}

static void add_recording(const struct export_plan *plan, uint32_t id, struct buffer *out)
{
    const struct profile *profile = plan->profile;
    const struct recording *recording = &profile->recordings.items[id];
    add_text(out, "name", profile_text(profile, recording->name));
    add_integer(out, "rank", recording->rank);
    add_integer(out, "world_size", recording->world_size);
    add_integer(out, "events", recording->event_count);
    add_integer(out, "start_ns", plan->extents[id].from_ns);
    add_integer(out, "end_ns", plan->extents[id].to_ns);
    add_integer(out, "clock_ns", recording->clock_ns);
    open_with(out, "facts", '[');
    VEC_EACH(fact, recording->facts)
        add_fact(out, profile_text(profile, fact->title), profile_text(profile, fact->text));
    VEC_EACH(notice, profile->notices.list)
        if (same_text(notice->file, profile_text(profile, recording->path)))
            add_fact(out, "original notice", notice->what);
    buffer_add_char(out, ']');
}

static void add_label(const struct export_plan *plan, uint32_t id, struct buffer *out)
{
    const struct label *label = &plan->profile->labels.items[id];
    add_text(out, "name", profile_text(plan->profile, label->name));
    add_text(out, "op", profile_text(plan->profile, label->op));
    add_text(out, "category", profile_text(plan->profile, label->category));
    add_text(out, "detail", profile_text(plan->profile, label->detail));
    add_text(out, "kind", kind_names[label->kind]);
}

static void add_lane(const struct export_plan *plan, uint32_t id, struct buffer *out)
{
    const struct lane *lane = &plan->profile->lanes.items[id];
    add_integer(out, "recording", plan->recordings.new_ids[lane->recording]);
    add_text(out, "process", profile_text(plan->profile, lane->process));
    add_text(out, "thread", profile_text(plan->profile, lane->thread));
    add_text(out, "device", profile_text(plan->profile, lane->device));
    add_text(out, "ids", profile_text(plan->profile, lane->own_ids));
    add_text(out, "side", side_names[lane->side]);
    add_flag(out, "nests", lane->nests);
}

static void add_step(const struct export_plan *plan, uint32_t id, struct buffer *out)
{
    const struct step *step = &plan->profile->steps.items[id];
    struct window extent = plan->extents[step->recording];
    add_integer(out, "number", step->number);
    add_integer(out, "recording", plan->recordings.new_ids[step->recording]);
    add_integer(out, "start_ns", CLAMP(step->start_ns, extent.from_ns, extent.to_ns));
    add_integer(out, "end_ns", CLAMP(step->end_ns, extent.from_ns, extent.to_ns));
}

static void add_series(const struct export_plan *plan, uint32_t id, struct buffer *out)
{
    const struct series *series = &plan->profile->series.list.items[id];
    add_text(out, "name", profile_text(plan->profile, series->name));
    add_integer(out, "recording", plan->recordings.new_ids[series->recording]);
    add_flag(out, "bytes", series->is_bytes);
    add_flag(out, "real", series->is_real);
    add_flag(out, "relative", series->is_relative);
}

static void add_list(const struct export_plan *plan, const char *key, const struct renumbering *ids,
                     void (*add_members)(const struct export_plan *, uint32_t, struct buffer *), struct buffer *out)
{
    open_with(out, key, '[');
    VEC_EACH(id, ids->old_ids) {
        open_with(out, NULL, '{');
        add_members(plan, *id, out);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

void export_write_header(const struct export_plan *plan, struct buffer *out)
{
    const struct profile *profile = plan->profile;
    buffer_add_char(out, '{');
    add_integer(out, "version", SAVED_VERSION);
    add_integer(out, "rows", plan->row_count);
    add_text(out, "producer", profile->producer);
    add_flag(out, "files_are_steps", profile->files_are_steps);
    add_flag(out, "folds_by_name", profile->folds_by_name);
    add_flag(out, "steps_inferred", profile->steps_inferred);
    add_list(plan, "recordings", &plan->recordings, add_recording, out);
    add_list(plan, "labels", &plan->labels, add_label, out);
    add_list(plan, "lanes", &plan->lanes, add_lane, out);
    add_list(plan, "steps", &plan->steps, add_step, out);
    add_list(plan, "series", &plan->series, add_series, out);
    open_with(out, "shapes", '[');
    VEC_EACH(id, plan->shapes.old_ids)
        add_text(out, NULL, profile_text(profile, *id));
    buffer_add_text(out, "]}");
}
