/* clang -ftime-trace: `name` is the kind of work, and `args.detail` the file or symbol. */
#include "input/dialect/dialect.h"

static bool recognises(const struct trace *trace)
{
    return header_has(&trace->header, "beginningOfTime") || trace_has(trace, FIELD_NAME, "ExecuteCompiler");
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    if (starts_with(span->text[FIELD_NAME], "Total ")) { /* summaries, each on an invented thread */
        meaning->kind = KIND_ASIDE;
    } else if (*span->text[FIELD_DETAIL]) {
        buffer_printf(span->scratch, "%s %s", span->text[FIELD_NAME], span->text[FIELD_DETAIL]);
        meaning->name = buffer_slice(span->scratch);
    }
}

const struct dialect clang_dialect = { .producer = "clang", .recognises = recognises, .interpret = interpret };
