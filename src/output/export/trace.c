/* A saved profile as Trace Event JSON. Other viewers read the usual fields; proftop reads each event's "proftop" row.
 */
#include "output/export/profile.h"

#include "analysis/memory.h"
#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"
#include "base/turn.h"
#include "input/args.h"
#include "input/bytes/blocks.h"
#include "input/json/strict.h"
#include "output/data.h"
#include "output/export/plan.h"
#include "output/rows.h"

enum { SPANS_PER_CHUNK = 2048, TEXT_BYTES_PER_CHUNK = 512 << 10 };

struct exporter {
    FILE *file;
    const struct export_plan *plan;
    uint32_t *pids; /* by track */
    bool has_events;
};

/* The spans from one input, in that file's order, so that its args are read in one pass. */
struct file_spans {
    const struct exporter *exporter;
    VEC(struct span_ref) spans;
    uint32_t *order;
    VEC(size_t) chunk_starts; /* and the end of the last */
    struct turn *fetching;
    struct error *failure; /* belongs to whoever has the turn */
};

struct run_samples {
    const struct exporter *exporter;
    struct sample_run run;
};

static void open_event(struct buffer *out, char phase, const char *name, uint32_t pid, uint32_t tid)
{
    buffer_add_text(out, ",\n{\"ph\":\"");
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

static void add_name_event(struct buffer *out, const char *what, uint32_t pid, uint32_t tid, const char *name)
{
    open_event(out, 'M', what, pid, tid);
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
    const struct tracks *tracks = &exporter->plan->selection->tracks;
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

/* Args that were damaged are passed on as one string, so that the file stays valid. ARGS ends in a NUL. */
static void add_args(struct buffer *out, struct slice args)
{
    buffer_add_text(out, ",\"args\":");
    if (args.bytes[0] == '{' && json_copy_if_valid(args, out))
        return;
    buffer_add_text(out, "{\"as written\":");
    add_json_text(out, args.bytes);
    buffer_add_char(out, '}');
}

static void add_span(struct buffer *out, const struct exporter *exporter, struct span_ref span, struct slice args)
{
    const struct profile *profile = exporter->plan->profile;
    const struct lane *lane = profile_lane(profile, span);
    const struct label *label = profile_label(profile, lane, span.index);
    uint32_t track = exporter->plan->selection->tracks.of_lane[span.lane];
    char phase = label->kind == KIND_INSTANT ? 'i' : lane_has_flag(lane, span.index, SPAN_UNFINISHED) ? 'B' : 'X';
    open_event(out, phase, profile_text(profile, label->name), exporter->pids[track], track + 1);
    buffer_add_text(out, ",\"cat\":");
    add_json_text(out, label->category ? profile_text(profile, label->category) : kind_names[label->kind]);
    add_micros(out, ",\"ts\":", lane->start[span.index]);
    if (phase == 'X')
        add_micros(out, ",\"dur\":", lane->dur[span.index]);
    if (args.length)
        add_args(out, args);
    int64_t cells[SAVED_FIELD_COUNT];
    for (enum saved_field field = 0; field < SAVED_FIELD_COUNT; field++)
        export_span_field(exporter->plan, span.lane, &span.index, 1, field, &cells[field]);
    close_event(out, cells);
}

/* One thread at a time reads the file, while the others format what they have read. */
static void add_chunk(const void *context, size_t chunk, size_t next_chunk, struct buffer *out)
{
    const struct file_spans *file = context;
    const uint32_t *order = file->order + file->chunk_starts.items[chunk];
    size_t count = file->chunk_starts.items[next_chunk] - file->chunk_starts.items[chunk], fetched = 0;
    size_t lengths[SPANS_PER_CHUNK];
    struct buffer texts = { 0 };
    turn_wait(file->fetching, chunk);
    while (fetched < count && file->failure->kind == ERROR_NONE) {
        struct slice args;
        if (!args_fetch(file->exporter->plan->profile, file->spans.items[order[fetched]], &args, file->failure))
            break;
        buffer_add(&texts, args.bytes, lengths[fetched++] = args.length);
        buffer_add_char(&texts, '\0');
    }
    turn_pass(file->fetching);
    memset(buffer_reserve(&texts, BLOCK_PADDING), 0, BLOCK_PADDING);
    for (size_t i = 0, at = 0; i < fetched; at += lengths[i++] + 1)
        add_span(out, file->exporter, file->spans.items[order[i]], (struct slice){ texts.bytes + at, lengths[i] });
    buffer_free(&texts);
}

static void cut_into_chunks(struct file_spans *file, const int64_t *offsets)
{
    for (size_t i = 0, first = 0; i < file->spans.count; i++)
        if (!i || i - first == SPANS_PER_CHUNK || offsets[i] - offsets[first] > TEXT_BYTES_PER_CHUNK)
            VEC_PUSH(file->chunk_starts, first = i);
    VEC_PUSH(file->chunk_starts, file->spans.count);
}

/* The lanes from *NEXT on that come from one file. */
static bool add_file(const struct exporter *exporter, size_t *next, struct error *err)
{
    const struct export_plan *plan = exporter->plan;
    struct turn fetching = FIRST_TURN;
    struct error failure = { 0 };
    struct file_spans file = { .exporter = exporter, .fetching = &fetching, .failure = &failure };
    VEC(int64_t) offsets = { 0 };
    for (uint32_t input = NO_ID; *next < plan->lanes.old_ids.count; ++*next) {
        uint32_t l = plan->lanes.old_ids.items[*next];
        const struct lane *lane = &plan->profile->lanes.items[l];
        if (input != NO_ID && input != lane_recording(plan->profile, lane)->input)
            break;
        input = lane_recording(plan->profile, lane)->input;
        for (uint32_t i = 0; i < lane->count; i++) {
            if (export_keeps(plan, l, i)) {
                VEC_PUSH(file.spans, (struct span_ref){ l, i });
                VEC_PUSH(offsets, lane->offset && lane->offset[i] != NO_OFFSET ? (int64_t)lane->offset[i] : 0);
            }
        }
    }
    file.order = order_new(file.spans.count);
    sort_by_keys(offsets.items, file.order, file.spans.count);
    cut_into_chunks(&file, offsets.items);
    /* Many chunks are in memory at once, and one with a huge event is far longer than the usual. */
    size_t chunk_count = file.chunk_starts.count - 1;
    bool are_usual = offsets.count && (size_t)VEC_LAST(offsets) <= chunk_count * 2 * TEXT_BYTES_PER_CHUNK;
    VEC_FREE(offsets);
    write_chunks(exporter->file, chunk_count, are_usual, add_chunk, &file);
    args_forget(plan->profile);
    mem_free(file.order);
    VEC_FREE(file.spans);
    VEC_FREE(file.chunk_starts);
    if (failure.kind != ERROR_NONE)
        *err = failure;
    return failure.kind == ERROR_NONE && cancel_check(err);
}

static void add_samples(const void *context, size_t first, size_t end, struct buffer *out)
{
    const struct run_samples *samples = context;
    const struct export_plan *plan = samples->exporter->plan;
    const struct series *series = &plan->profile->series.list.items[samples->run.series];
    for (size_t i = first; i < end; i++) {
        int64_t cells[SAVED_FIELD_COUNT];
        export_sample_row(plan, samples->run.series, samples->run.first + i, cells);
        if (cells[SAVED_VALUE] == ABSENT)
            continue;
        open_event(out, 'C', profile_text(plan->profile, series->name),
                   plan->selection->tracks.count + 2 + series->recording, 0);
        add_micros(out, ",\"ts\":", cells[SAVED_START]);
        buffer_add_text(out, series->is_bytes ? ",\"args\":{\"bytes\":" : ",\"args\":{\"value\":");
        add_exact_number(out, series_value(series, cells[SAVED_VALUE]));
        buffer_add_char(out, '}');
        close_event(out, cells);
    }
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
    struct exporter exporter = { .file = file, .plan = plan, .pids = ids_new(plan->selection->tracks.count) };
    struct buffer header = { 0 };
    buffer_add_text(&header, "{\"proftop\":");
    export_write_header(plan, &header);
    buffer_add_text(&header, ",\n\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    write_buffer(file, &header);
    buffer_free(&header);
    name_lanes(&exporter);
    bool ok = true;
    for (size_t next = 0; ok && next < plan->lanes.old_ids.count;)
        ok = add_file(&exporter, &next, err);
    for (size_t i = 0; ok && i < plan->samples.count; i++)
        add_run(&exporter, plan->samples.items[i]);
    fputs("\n]}\n", file);
    mem_free(exporter.pids);
    export_plan_free(plan);
    return ok && cancel_check(err);
}
