/* SameDiff's ProfilingListener: one flat lane, the op type in `name` and its instance in `args.name`. */
#include "input/dialect/dialect.h"

static bool contains(const char *text, const char *part)
{
    return strcasestr(text, part) != NULL;
}

static bool recognises(const struct trace *trace)
{
    return trace_has_any(trace, FIELD_CATEGORIES, contains, "\"Op\"");
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    if (*span->text[FIELD_ARG_NAME])
        meaning->name = slice_of(span->text[FIELD_ARG_NAME]);
}

const struct dialect samediff_dialect = {
    .producer = "SameDiff",
    .recognises = recognises,
    .interpret = interpret,
    .unmarked_steps = STEPS_INFERRED,
    .never_nests = true,
};
