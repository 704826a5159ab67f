/* ONNX Runtime: nodes inside an executor inside a model_run. */
#include "input/dialect/dialect.h"

static bool recognises(const struct trace *trace)
{
    return trace_has(trace, FIELD_CAT, "Session") ||
           (trace_has(trace, FIELD_NAME, "model_run") && trace_has_category(trace, "Session")) ||
           (trace_has(trace, FIELD_ARG_OP, "*") && trace_has_category(trace, "Node"));
}

static void describe_lane(const struct written_lane *lane, struct lane_description *about)
{
    if (is_category(lane->first_category, "Kernel")) {
        about->device = "GPU 0";
        about->place = 1;
    }
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    static const char *const start_up[] = { "model_loading*", "session_initialization", NULL };
    const char *name = span->text[FIELD_NAME], *category = span->text[FIELD_CAT];
    if (*span->text[FIELD_ARG_OP])
        meaning->op = slice_of(span->text[FIELD_ARG_OP]);
    if (is_category(category, "Session")) {
        meaning->kind = text_fits_any(name, start_up) ? KIND_ASIDE : KIND_SCOPE;
        meaning->step = same_text(name, "model_run") ? STEP_IN_TURN : NOT_A_STEP;
    } else if (is_category(category, "Kernel")) {
        meaning->kind = strcasestr(name, "memcpy") ? KIND_COPY : KIND_KERNEL;
    } else if (is_category(category, "Api")) {
        meaning->kind = KIND_RUNTIME;
    } else if (ends_with(name, "_fence_before") || ends_with(name, "_fence_after")) {
        meaning->kind = KIND_ASIDE;
    } else if (ends_with(name, "_kernel_time") && !same_text(name, "_kernel_time")) {
        meaning->name.length -= strlen("_kernel_time");
    }
}

const struct dialect onnxruntime_dialect = {
    .producer = "ONNX Runtime",
    .recognises = recognises,
    .describe_lane = describe_lane,
    .interpret = interpret,
};
