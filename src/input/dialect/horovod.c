/* Horovod's timeline: each process is a tensor, and spans named by a number mark a rank becoming ready. */
#include "input/dialect/dialect.h"

static bool recognises(const struct trace *trace)
{
    return trace_has(trace, FIELD_NAME, "NEGOTIATE_*");
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    const char *name = span->text[FIELD_NAME];
    if (!name[strspn(name, "0123456789")])
        meaning->kind = KIND_ASIDE;
}

const struct dialect horovod_dialect = { .producer = "Horovod", .recognises = recognises, .interpret = interpret };
