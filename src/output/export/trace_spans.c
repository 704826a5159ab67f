#include "output/export/trace_spans.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"
#include "base/turn.h"
#include "input/args.h"
#include "input/bytes/blocks.h"
#include "output/escape.h"
#include "output/export/trace_event.h"
#include "output/rows.h"

enum { HEADS_KEPT = 256, SPANS_AT_ONCE = 32, SPANS_PER_CHUNK = 1024, TEXT_BYTES_PER_CHUNK = 256 << 10 };

/* The spans from one input. */
struct file_spans {
    const struct export_plan *plan;
    const uint32_t *pids;
    VEC(struct span_ref) spans;
    uint32_t *order;
    VEC(size_t) chunk_starts; /* and the end of the last */
    struct turn *fetching;
    struct error *failure; /* belongs to whoever has the turn */
};

/* Where an event's text up to its time stands in the output, for the next with that lane, label and phase to copy. */
struct head {
    uint32_t lane, label;
    char phase;
    size_t first, length;
};

struct chunk {
    const struct file_spans *file;
    struct buffer *out;
    size_t count;
    struct span_ref spans[SPANS_PER_CHUNK];
    struct buffer args; /* each with a NUL after it */
    size_t args_starts[SPANS_PER_CHUNK + 1];
    struct head heads[HEADS_KEPT];
};

static void add_head(struct chunk *chunk, uint32_t l, uint32_t label_index, char phase)
{
    struct buffer *out = chunk->out;
    struct head *known = &chunk->heads[label_index % HEADS_KEPT];
    if (known->lane == l && known->label == label_index && known->phase == phase) {
        buffer_reserve(out, known->length); /* which may move what is copied */
        buffer_add(out, out->bytes + known->first, known->length);
        return;
    }
    const struct profile *profile = chunk->file->plan->profile;
    const struct label *label = &profile->labels.items[label_index];
    uint32_t track = chunk->file->plan->selection->naming->tracks.of_lane[l];
    *known = (struct head){ l, label_index, phase, .first = out->length };
    trace_event_open(out, phase, profile_text(profile, label->name), chunk->file->pids[track], track + 1);
    buffer_add_text(out, ",\"cat\":");
    add_json_text(out, label->category ? profile_text(profile, label->category) : kind_names[label->kind]);
    known->length = out->length - known->first;
}

static void add_span(struct chunk *chunk, size_t place, const int64_t cells[SAVED_FIELD_COUNT])
{
    struct span_ref span = chunk->spans[place];
    const struct profile *profile = chunk->file->plan->profile;
    const struct lane *lane = profile_lane(profile, span);
    bool is_instant = profile_label(profile, lane, span.index)->kind == KIND_INSTANT;
    char phase = is_instant ? 'i' : lane_has_flag(lane, span.index, SPAN_UNFINISHED) ? 'B' : 'X';
    add_head(chunk, span.lane, lane->label[span.index], phase);
    trace_event_add_time(chunk->out, ",\"ts\":", lane->start[span.index]);
    if (phase == 'X')
        trace_event_add_time(chunk->out, ",\"dur\":", lane->dur[span.index]);
    const size_t *start = &chunk->args_starts[place];
    if (start[1] - start[0] > 1)
        trace_event_add_args(chunk->out, (struct slice){ chunk->args.bytes + start[0], start[1] - start[0] - 1 });
    trace_event_close(chunk->out, cells);
}

/* Adds spans for as long as they are on one lane, whose fields can be looked up together. Returns how many. */
static size_t add_spans(struct chunk *chunk, size_t first)
{
    uint32_t l = chunk->spans[first].lane, indexes[SPANS_AT_ONCE];
    size_t count = 0;
    for (; count < MIN(chunk->count - first, SPANS_AT_ONCE) && chunk->spans[first + count].lane == l; count++)
        indexes[count] = chunk->spans[first + count].index;
    int64_t columns[SAVED_FIELD_COUNT][SPANS_AT_ONCE], cells[SAVED_FIELD_COUNT];
    for (enum saved_field field = 0; field < SAVED_FIELD_COUNT; field++)
        export_span_field(chunk->file->plan, l, indexes, count, field, columns[field]);
    for (size_t i = 0; i < count; i++) {
        for (enum saved_field field = 0; field < SAVED_FIELD_COUNT; field++)
            cells[field] = columns[field][i];
        add_span(chunk, first + i, cells);
    }
    return count;
}

static void fetch_args(struct chunk *chunk, size_t first, size_t end)
{
    const struct file_spans *file = chunk->file;
    for (size_t place = first; place < end && file->failure->kind == ERROR_NONE; place++) {
        struct span_ref span = file->spans.items[file->order[place]];
        struct slice args;
        if (!args_fetch(file->plan->profile, span, &args, file->failure))
            return;
        buffer_add(&chunk->args, args.bytes, args.length);
        buffer_add_char(&chunk->args, '\0');
        chunk->spans[chunk->count++] = span;
        chunk->args_starts[chunk->count] = chunk->args.length;
    }
}

/* One thread at a time reads the file, while the others format what they have read. */
static void add_chunk(const void *context, size_t number, size_t next_number, struct buffer *out)
{
    const struct file_spans *file = context;
    struct chunk chunk = { .file = file, .out = out };
    buffer_reserve(&chunk.args, TEXT_BYTES_PER_CHUNK);
    turn_wait(file->fetching, number);
    fetch_args(&chunk, file->chunk_starts.items[number], file->chunk_starts.items[next_number]);
    turn_pass(file->fetching);
    memset(buffer_reserve(&chunk.args, BLOCK_PADDING), 0, BLOCK_PADDING);
    for (size_t place = 0; place < chunk.count;)
        place += add_spans(&chunk, place);
    buffer_free(&chunk.args);
}

static bool is_earlier(const void *offsets, uint32_t a, uint32_t b)
{
    return ((const int64_t *)offsets)[a] < ((const int64_t *)offsets)[b];
}

static void cut_into_chunks(struct file_spans *file, const int64_t *offsets)
{
    for (size_t i = 0, first = 0; i < file->spans.count; i++)
        if (!i || i - first == SPANS_PER_CHUNK ||
            offsets[file->order[i]] - offsets[file->order[first]] > TEXT_BYTES_PER_CHUNK)
            VEC_PUSH(file->chunk_starts, first = i);
    VEC_PUSH(file->chunk_starts, file->spans.count);
}

/* The lanes from *NEXT on that come from one file. */
static bool add_file(FILE *out, const struct export_plan *plan, const uint32_t *pids, size_t *next, struct error *err)
{
    struct turn fetching = FIRST_TURN;
    struct error failure = { 0 };
    struct file_spans file = { .plan = plan, .pids = pids, .fetching = &fetching, .failure = &failure };
    VEC(int64_t) offsets = { 0 };
    for (uint32_t input = NO_ID; *next < plan->lanes.old_ids.count; ++*next) {
        uint32_t l = plan->lanes.old_ids.items[*next];
        const struct lane *lane = &plan->profile->lanes.items[l];
        if (input != NO_ID && input != lane_recording(plan->profile, lane)->input)
            break;
        input = lane_recording(plan->profile, lane)->input;
        int64_t offset = 0;
        for (uint32_t i = 0; i < lane->count; i++) {
            if (export_keeps(plan, l, i)) {
                VEC_PUSH(file.spans, (struct span_ref){ l, i });
                /* A span with no args stays beside the one before it. */
                offset = lane->args && lane->args[i] != NO_ARGS ? (int64_t)(lane->args[i] >> ARGS_LENGTH_BITS) : offset;
                VEC_PUSH(offsets, offset);
            }
        }
    }
    file.order = order_new(file.spans.count);
    sort_order(file.order, file.spans.count, is_earlier, offsets.items);
    cut_into_chunks(&file, offsets.items);
    /* Many chunks are in memory at once, and one with a huge event is far longer than the usual. */
    size_t chunk_count = file.chunk_starts.count - 1;
    bool are_usual =
        offsets.count && (size_t)offsets.items[file.order[offsets.count - 1]] <= chunk_count * 2 * TEXT_BYTES_PER_CHUNK;
    VEC_FREE(offsets);
    write_chunks(out, chunk_count, are_usual, add_chunk, &file);
    args_forget(plan->profile);
    mem_free(file.order);
    VEC_FREE(file.spans);
    VEC_FREE(file.chunk_starts);
    if (failure.kind != ERROR_NONE)
        *err = failure;
    return failure.kind == ERROR_NONE && cancel_check(err);
}

bool export_trace_spans(FILE *out, const struct export_plan *plan, const uint32_t *pids, struct error *err)
{
    bool ok = true;
    for (size_t next = 0; ok && next < plan->lanes.old_ids.count;)
        ok = add_file(out, plan, pids, &next, err);
    return ok;
}
