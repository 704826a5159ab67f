/* TensorFlow's timeline.py. A GPU op is written up to three times: its launch on a /job lane, its kernels on a stream,
 * and those again on stream:all or memcpy. */
#include "input/dialect/dialect.h"

#include <stdlib.h>

enum { HOST, STREAM, COPY_STREAM, SECOND_RECORD };

static bool recognises(const struct trace *trace)
{
    return (trace_has_process(trace, " Compute") || trace_has_process(trace, "Allocators")) &&
           trace_has_category(trace, "Op");
}

static long gpu_number(const char *process)
{
    const char *gpu = strcasestr(process, "gpu:");
    return gpu ? strtol(gpu + strlen("gpu:"), NULL, 10) : 0;
}

static bool is_single_stream(const char *process)
{
    return strstr(process, "/stream") && !strstr(process, "/stream:all");
}

static bool has_single_streams(const struct trace *trace, long gpu)
{
    VEC_EACH(process, trace->processes) {
        const char *name = trace_text(trace, process->name);
        if (is_single_stream(name) && gpu_number(name) == gpu)
            return true;
    }
    return false;
}

static void describe_lane(const struct written_lane *lane, struct lane_description *about)
{
    const char *name = lane->process_name;
    if (strstr(name, "/stream") || strstr(name, "/memcpy")) {
        bool repeats = !is_single_stream(name) && has_single_streams(lane->trace, gpu_number(name));
        about->role = repeats ? SECOND_RECORD : strcasestr(name, "memcpy") ? COPY_STREAM : STREAM;
        about->device = arena_printf(lane->arena, "GPU %ld", gpu_number(name));
    } else if (starts_with(name, "/host:") || strstr(name, "/sync")) {
        about->role = SECOND_RECORD;
    }
    about->place = about->role == HOST ? 0 : about->role == SECOND_RECORD ? 2 : 1;
    if (ends_with(name, " Compute")) {
        const char *local = "/job:localhost/replica:0/task:0";
        const char *first = name + (starts_with(name, local) ? strlen(local) : 0);
        about->process = arena_text(lane->arena, slice_between(first, name + strlen(name) - strlen(" Compute")));
    }
    about->thread = arena_printf(lane->arena, "row %s", lane->tid); /* the first free row, not a thread */
}

/* A tracer's label is node:Op#id=74,device=...#@@kernel, and any part after the node may be missing. */
static void read_label(const char *label, struct meaning *meaning)
{
    const char *kernel = strstr(label, "@@");
    kernel = kernel ? kernel : strstr(label, "::");
    const char *end = kernel ? kernel : label + strlen(label);
    const char *colon = memchr(label, ':', (size_t)(end - label));
    if (kernel)
        meaning->detail = slice_of(kernel + 2);
    if ((colon ? colon : end) > label)
        meaning->name = slice_between(label, colon ? colon : end);
    if (slice_is(meaning->op, "unknown") && colon && colon + 1 < end)
        meaning->op = (struct slice){ colon + 1, strcspn(colon + 1, "#@:") };
    else if (slice_is(meaning->op, "unknown") && meaning->detail.length)
        meaning->op = meaning->detail;
}

static bool is_copy(struct slice text)
{
    return text.length >= 6 && strncasecmp(text.bytes, "memcpy", 6) == 0;
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    const char *label = span->text[FIELD_ARG_NAME];
    meaning->name.length = meaning->op.length = strcspn(meaning->op.bytes + 1, "#") + 1;
    if (span->role != HOST || strstr(label, "#id="))
        read_label(label, meaning);
    else if (*label)
        meaning->name = slice_of(label);
    if (span->role == SECOND_RECORD)
        meaning->kind = KIND_ASIDE;
    else if (span->role != HOST)
        meaning->kind =
            span->role == COPY_STREAM || is_copy(meaning->op) || is_copy(meaning->detail) ? KIND_COPY : KIND_KERNEL;
}

const struct dialect tensorflow_dialect = {
    .producer = "TensorFlow",
    .recognises = recognises,
    .describe_lane = describe_lane,
    .interpret = interpret,
    .launches = LAUNCHES_BY_NODE,
    .unmarked_steps = STEPS_INFERRED,
    .step_opener = "_SOURCE",
    .never_nests = true,
};
