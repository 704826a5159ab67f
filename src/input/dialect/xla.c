/* The profiler of TensorFlow 2, JAX and XLA (*.trace.json.gz). */
#include "input/dialect/dialect.h"

#include <ctype.h>

enum { HOST, STREAM, OTHER_VIEW };

static bool recognises(const struct trace *trace)
{
    return trace_has_process(trace, "/host:CPU") || trace_has_process(trace, "/device:GPU:") ||
           trace_has_process(trace, "/device:TPU:");
}

/* A device has threads that show its work again by module, scope or step. A TPU has no streams, only its ops. */
static void describe_lane(const struct written_lane *lane, struct lane_description *about)
{
    const char *gpu = strstr(lane->process_name, "/device:GPU:"), *tpu = strstr(lane->process_name, "/device:TPU:");
    if (!gpu && !tpu)
        return;
    const char *number = (gpu ? gpu : tpu) + strlen("/device:GPU:");
    about->role = starts_with(lane->thread_name, gpu ? "Stream #" : "XLA Ops") ? STREAM : OTHER_VIEW;
    about->device =
        arena_printf(lane->arena, "%s %.*s", gpu ? "GPU" : "TPU", (int)strspn(number, "0123456789"), number);
    about->place = 1;
}

/* Splits node:Type, and leaves alone the colons of C++ names, prose and Python frames. */
static bool read_node_and_type(const char *text, struct meaning *meaning)
{
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || colon != strchr(text, ':') || strchr(text, ' ') ||
        !(isalpha((unsigned char)colon[1]) || colon[1] == '_'))
        return false;
    meaning->name = slice_between(text, colon);
    meaning->op = slice_of(colon + 1);
    return true;
}

/* An HLO instruction is its type and a number: fusion.12. */
static void read_hlo(const char *instruction, struct meaning *meaning)
{
    meaning->name = slice_of(instruction);
    meaning->op = (struct slice){ instruction, strcspn(instruction + 1, ".") + 1 };
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    static const char *const wrappers[] = { "Eager*",
                                            "ExecutorState::*",
                                            "ExecutorDoneCallback",
                                            "FunctionRun*",
                                            "TFE_*",
                                            "KernelAndDevice*",
                                            "SessionRun",
                                            "Thunk*",
                                            "Pjit*",
                                            "PjRt*",
                                            "CommonPjRt*",
                                            "TfrtCpu*",
                                            "XlaModule*",
                                            "Threadpool*",
                                            "InstantiatedCapturedFunction*",
                                            NULL };
    const char *name = span->text[FIELD_NAME];
    if (span->role == OTHER_VIEW) {
        meaning->kind = KIND_ASIDE;
        return;
    }
    if (span->role == STREAM)
        meaning->kind = strncasecmp(name, "memcpy", strlen("memcpy")) == 0 ? KIND_COPY : KIND_KERNEL;
    else if (name[0] == '$')
        meaning->kind = KIND_PYTHON;
    else if (span->has_step_num || text_fits_any(name, wrappers))
        meaning->kind = KIND_SCOPE;
    if (span->has_step_num && span->role == HOST)
        meaning->step = STEP_IN_VALUE;
    if (meaning->kind == KIND_PYTHON || meaning->kind == KIND_SCOPE)
        return;

    if (*span->text[FIELD_HLO_OP])
        read_hlo(span->text[FIELD_HLO_OP], meaning);
    else if (!read_node_and_type(span->text[FIELD_LONG_NAME], meaning) &&
             !read_node_and_type(span->text[FIELD_ARG_OP], meaning))
        read_node_and_type(name, meaning);
    if (span->role == STREAM && !slice_is(meaning->name, name))
        meaning->detail = slice_of(name);
}

const struct dialect xla_dialect = {
    .producer = "XLA",
    .recognises = recognises,
    .describe_lane = describe_lane,
    .interpret = interpret,
    .launches = LAUNCHES_BY_CORRELATION,
    .unmarked_steps = STEPS_BY_GROUP,
};
