/* rocprof, version 1: API calls, copies and kernels, each in a process of its own. */
#include "input/dialect/dialect.h"

enum { API, KERNELS, COPIES, BARRIERS };

static bool recognises(const struct trace *trace)
{
    return trace_has_process(trace, "CPU HIP API") || trace_has_process(trace, "CPU HSA API") ||
           (trace_has_process(trace, "COPY") && trace_has_process(trace, "GPU0"));
}

static bool is_gpu(const char *process)
{
    return starts_with(process, "GPU") && is_digit(process[strlen("GPU")]);
}

/* Copies name no process of their own device, so they are counted with the GPU if only one has work. */
static const char *only_busy_gpu(const struct trace *trace)
{
    const char *found = NULL;
    VEC_EACH(lane, trace->lanes) {
        const char *name = trace_text(trace, trace->processes.items[lane->process].name);
        if (!lane->spans.count || !is_gpu(name))
            continue;
        if (found && found != name)
            return NULL;
        found = name;
    }
    return found;
}

static void describe_lane(const struct written_lane *lane, struct lane_description *about)
{
    const char *name = lane->process_name;
    about->role = is_gpu(name) ? KERNELS : same_text(name, "COPY") ? COPIES : starts_with(name, "GPU") ? BARRIERS : API;
    about->place = about->role;
    if (about->role == COPIES)
        about->device = only_busy_gpu(lane->trace);
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    static const enum kind kinds[] = { KIND_RUNTIME, KIND_KERNEL, KIND_COPY, KIND_ASIDE };
    meaning->kind = kinds[span->role];
}

const struct dialect rocprof_dialect = {
    .producer = "rocprof",
    .recognises = recognises,
    .describe_lane = describe_lane,
    .interpret = interpret,
};
