/* MXNet. Every op is written twice, as B/E under its device and as an async twin, which is aside like any other. */
#include "input/dialect/dialect.h"

static bool recognises(const struct trace *trace)
{
    return trace_has_category(trace, "MXNET_C_API") ||
           (trace_has_process(trace, "cpu/0") && trace_has_category(trace, "operator"));
}

/* Thread ids are 20-digit hashes, of which the start is enough to tell them apart. */
static void describe_lane(const struct written_lane *lane, struct lane_description *about)
{
    if (!*lane->thread_name)
        about->thread = arena_printf(lane->arena, "thread %.6s", lane->tid);
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    if (is_category(span->text[FIELD_CAT], "MXNET_C_API") || same_text(span->text[FIELD_NAME], "DeleteVariable"))
        meaning->kind = KIND_RUNTIME;
}

const struct dialect mxnet_dialect = {
    .producer = "MXNet",
    .recognises = recognises,
    .describe_lane = describe_lane,
    .interpret = interpret,
};
