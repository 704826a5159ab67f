/* A saved profile as Trace Event JSON. Other viewers read the usual fields; proftop reads each event's "proftop" row.
 */
#include "output/export/profile.h"

#include "analysis/memory.h"
#include "base/progress.h"
#include "output/data.h"
#include "output/export/trace_event.h"
#include "output/export/trace_spans.h"
#include "output/rows.h"

struct exporter {
    FILE *file;
    const struct export_plan *plan;
    uint32_t *pids; /* by track */
    bool has_events;
};

struct run_samples {
    const struct exporter *exporter;
    struct sample_run run;
};

static void add_name_event(struct buffer *out, const char *what, uint32_t pid, uint32_t tid, const char *name)
{
    trace_event_open(out, 'M', what, pid, tid);
    buffer_add_text(out, ",\"args\":{\"name\":");
    add_json_text(out, name);
    buffer_add_text(out, "}}");
}

static void drop_first_comma(const struct exporter *exporter, struct buffer *out)
{
    if (!exporter->has_events && out->length)
        buffer_drop_front(out, 1);
}

static void name_lanes(struct exporter *exporter)
{
    const struct tracks *tracks = &exporter->plan->selection->naming->tracks;
    struct strings groups = { 0 };
    struct buffer out = { 0 };
    VEC_EACH(lane, exporter->plan->lanes.old_ids) {
        uint32_t track = tracks->of_lane[*lane], known = strings_count(&groups);
        if (exporter->pids[track] != NO_ID)
            continue;
        exporter->pids[track] = strings_add(&groups, tracks->list[track].group) + 1;
        if (exporter->pids[track] > known)
            add_name_event(&out, "process_name", exporter->pids[track], 0, tracks->list[track].group);
        add_name_event(&out, "thread_name", exporter->pids[track], track + 1, tracks->list[track].thread);
    }
    drop_first_comma(exporter, &out);
    exporter->has_events = out.length > 0;
    write_buffer(exporter->file, &out);
    buffer_free(&out);
    strings_free(&groups);
}

static void add_samples(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct run_samples *samples = context;
    const struct export_plan *plan = samples->exporter->plan;
    const struct series *series = &plan->profile->series.list.items[samples->run.series];
    struct buffer head = { 0 };
    trace_event_open(&head, 'C', profile_text(plan->profile, series->name),
                     plan->selection->naming->tracks.count + 2 + series->recording, 0);
    for (size_t i = first; i < end; i++) {
        int64_t cells[SAVED_FIELD_COUNT];
        export_sample_row(plan, samples->run.series, samples->run.first + i, cells);
        if (cells[SAVED_VALUE] == ABSENT)
            continue;
        buffer_add(out, head.bytes, head.length);
        trace_event_add_time(out, ",\"ts\":", cells[SAVED_START]);
        buffer_add_text(out, series->is_bytes ? ",\"args\":{\"bytes\":" : ",\"args\":{\"value\":");
        add_exact_number(out, series_value(series, cells[SAVED_VALUE]));
        buffer_add_char(out, '}');
        trace_event_close(out, cells);
    }
    buffer_free(&head);
    if (!first)
        drop_first_comma(samples->exporter, out);
}

static void add_run(struct exporter *exporter, struct sample_run run)
{
    const struct packed *values = &exporter->plan->profile->series.list.items[run.series].values;
    while (run.first < run.end && packed_get(values, run.first) == ABSENT)
        run.first++;
    write_rows(exporter->file, run.end - run.first, true, add_samples, &(struct run_samples){ exporter, run });
    exporter->has_events |= run.first < run.end;
}

bool export_trace(FILE *file, const struct query *query, struct error *err)
{
    struct export_plan *plan = export_plan_new(query, err);
    if (!plan)
        return false;
    struct exporter exporter = { .file = file, .plan = plan, .pids = ids_new(plan->selection->naming->tracks.count) };
    struct buffer header = { 0 };
    buffer_add_text(&header, "{\"proftop\":");
    export_write_header(plan, &header);
    buffer_add_text(&header, ",\n\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    write_buffer(file, &header);
    buffer_free(&header);
    name_lanes(&exporter);
    bool ok = export_trace_spans(file, plan, exporter.pids, err);
    for (size_t i = 0; ok && i < plan->samples.count; i++)
        add_run(&exporter, plan->samples.items[i]);
    fputs("\n]}\n", file);
    mem_free(exporter.pids);
    export_plan_free(plan);
    return ok && cancel_check(err);
}
