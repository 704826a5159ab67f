/* A saved profile as Trace Event JSON. Other viewers read the usual fields; proftop reads each event's "proftop" row.
 */
#include "output/export/profile.h"

#include "analysis/memory.h"
#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"
#include "input/args.h"
#include "input/json/strict.h"
#include "output/data.h"
#include "output/export/plan.h"
#include "output/rows.h"

enum { FLUSH_BYTES = 256 << 10 };

struct exporter {
    FILE *file;
    const struct export_plan *plan;
    uint32_t *pids; /* by track */
    struct buffer out, scratch;
    bool has_events;
};

static void open_event(struct exporter *exporter, char phase, const char *name, uint32_t pid, uint32_t tid)
{
    struct buffer *out = &exporter->out;
    if (out->length > FLUSH_BYTES)
        write_buffer(exporter->file, out);
    buffer_add_text(out, exporter->has_events ? ",\n{\"ph\":\"" : "\n{\"ph\":\"");
    exporter->has_events = true;
    buffer_add_char(out, phase);
    buffer_add_text(out, "\",\"name\":");
    add_json_text(out, name);
    buffer_add_text(out, ",\"pid\":");
    buffer_add_integer(out, pid);
    buffer_add_text(out, ",\"tid\":");
    buffer_add_integer(out, tid);
}

static void add_micros(struct buffer *out, const char *key, int64_t ns)
{
    buffer_add_text(out, key);
    buffer_add_decimal(out, ns, 1000);
}

static void close_event(struct buffer *out, const int64_t cells[SAVED_FIELD_COUNT])
{
    size_t count = SAVED_FIELD_COUNT;
    while (cells[count - 1] == ABSENT)
        count--;
    buffer_add_text(out, ",\"proftop\":[");
    for (size_t i = 0; i < count; i++) {
        if (cells[i] == ABSENT)
            buffer_add_text(out, "null");
        else
            buffer_add_integer(out, cells[i]);
        buffer_add_char(out, i + 1 < count ? ',' : ']');
    }
    buffer_add_char(out, '}');
}

static void add_name_event(struct exporter *exporter, const char *what, uint32_t pid, uint32_t tid, const char *name)
{
    open_event(exporter, 'M', what, pid, tid);
    buffer_add_text(&exporter->out, ",\"args\":{\"name\":");
    add_json_text(&exporter->out, name);
    buffer_add_text(&exporter->out, "}}");
}

static void name_lanes(struct exporter *exporter)
{
    const struct tracks *tracks = &exporter->plan->selection->tracks;
    struct strings groups = { 0 };
    VEC_EACH(lane, exporter->plan->lanes.old_ids) {
        uint32_t track = tracks->of_lane[*lane], known = strings_count(&groups);
        if (exporter->pids[track] != NO_ID)
            continue;
        exporter->pids[track] = strings_add(&groups, tracks->list[track].group) + 1;
        if (exporter->pids[track] > known)
            add_name_event(exporter, "process_name", exporter->pids[track], 0, tracks->list[track].group);
        add_name_event(exporter, "thread_name", exporter->pids[track], track + 1, tracks->list[track].thread);
    }
    strings_free(&groups);
}

/* Args that were damaged are passed on as one string, so that the file stays valid. */
static void add_args(struct exporter *exporter, struct slice args)
{
    buffer_add_text(&exporter->out, ",\"args\":");
    if (args.bytes[0] == '{' && json_copy_if_valid(args, &exporter->out))
        return;
    exporter->scratch.length = 0;
    buffer_add(&exporter->scratch, args.bytes, args.length);
    buffer_add_text(&exporter->out, "{\"as written\":");
    add_json_text(&exporter->out, buffer_text(&exporter->scratch));
    buffer_add_char(&exporter->out, '}');
}

static bool add_span(struct exporter *exporter, struct span_ref span, struct error *err)
{
    const struct profile *profile = exporter->plan->profile;
    const struct lane *lane = profile_lane(profile, span);
    const struct label *label = profile_label(profile, lane, span.index);
    uint32_t track = exporter->plan->selection->tracks.of_lane[span.lane];
    char phase = label->kind == KIND_INSTANT ? 'i' : lane_has_flag(lane, span.index, SPAN_UNFINISHED) ? 'B' : 'X';
    struct slice args;
    if (!args_fetch(profile, span, &args, err))
        return false;
    open_event(exporter, phase, profile_text(profile, label->name), exporter->pids[track], track + 1);
    buffer_add_text(&exporter->out, ",\"cat\":");
    add_json_text(&exporter->out, label->category ? profile_text(profile, label->category) : kind_names[label->kind]);
    add_micros(&exporter->out, ",\"ts\":", lane->start[span.index]);
    if (phase == 'X')
        add_micros(&exporter->out, ",\"dur\":", lane->dur[span.index]);
    if (args.length)
        add_args(exporter, args);
    int64_t cells[SAVED_FIELD_COUNT];
    for (enum saved_field field = 0; field < SAVED_FIELD_COUNT; field++)
        export_span_field(exporter->plan, span.lane, &span.index, 1, field, &cells[field]);
    close_event(&exporter->out, cells);
    return cancel_check(err);
}

/* The lanes from *NEXT on that come from one file, in that file's order, so that its args are read in one pass. */
static bool add_file(struct exporter *exporter, size_t *next, struct error *err)
{
    const struct export_plan *plan = exporter->plan;
    VEC(struct span_ref) spans = { 0 };
    VEC(int64_t) offsets = { 0 };
    for (uint32_t input = NO_ID; *next < plan->lanes.old_ids.count; ++*next) {
        uint32_t l = plan->lanes.old_ids.items[*next];
        const struct lane *lane = &plan->profile->lanes.items[l];
        if (input != NO_ID && input != lane_recording(plan->profile, lane)->input)
            break;
        input = lane_recording(plan->profile, lane)->input;
        for (uint32_t i = 0; i < lane->count; i++) {
            if (export_keeps(plan, l, i)) {
                VEC_PUSH(spans, (struct span_ref){ l, i });
                VEC_PUSH(offsets, lane->offset ? (int64_t)lane->offset[i] : 0);
            }
        }
    }
    uint32_t *order = order_new(spans.count);
    sort_by_keys(offsets.items, order, spans.count);
    bool ok = true;
    for (size_t i = 0; ok && i < spans.count && !ferror(exporter->file); i++)
        ok = add_span(exporter, spans.items[order[i]], err);
    args_forget(plan->profile);
    mem_free(order);
    VEC_FREE(spans);
    VEC_FREE(offsets);
    return ok;
}

static void add_samples(struct exporter *exporter, const struct sample_run *run)
{
    const struct profile *profile = exporter->plan->profile;
    const struct series *series = &profile->series.list.items[run->series];
    for (size_t i = run->first; i < run->end; i++) {
        int64_t cells[SAVED_FIELD_COUNT];
        export_sample_row(exporter->plan, run->series, i, cells);
        if (cells[SAVED_VALUE] == ABSENT)
            continue;
        open_event(exporter, 'C', profile_text(profile, series->name),
                   exporter->plan->selection->tracks.count + 2 + series->recording, 0);
        add_micros(&exporter->out, ",\"ts\":", cells[SAVED_START]);
        buffer_add_text(&exporter->out, series->is_bytes ? ",\"args\":{\"bytes\":" : ",\"args\":{\"value\":");
        add_exact_number(&exporter->out, series_value(series, cells[SAVED_VALUE]));
        buffer_add_char(&exporter->out, '}');
        close_event(&exporter->out, cells);
    }
}

bool export_trace(FILE *file, const struct query *query, struct error *err)
{
    struct export_plan *plan = export_plan_new(query, err);
    if (!plan)
        return false;
    struct exporter exporter = { .file = file, .plan = plan, .pids = ids_new(plan->selection->tracks.count) };
    buffer_add_text(&exporter.out, "{\"proftop\":");
    export_write_header(plan, &exporter.out);
    buffer_add_text(&exporter.out, ",\n\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    name_lanes(&exporter);
    bool ok = true;
    for (size_t next = 0; ok && next < plan->lanes.old_ids.count;)
        ok = add_file(&exporter, &next, err);
    VEC_EACH(run, plan->samples)
        add_samples(&exporter, run);
    buffer_add_text(&exporter.out, "\n]}\n");
    write_buffer(file, &exporter.out);
    buffer_free(&exporter.out);
    buffer_free(&exporter.scratch);
    mem_free(exporter.pids);
    export_plan_free(plan);
    return ok;
}
