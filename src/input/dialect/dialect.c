#include "input/dialect/dialect.h"

#include "base/minmax.h"

#include <strings.h>

/* The first that recognises a trace is its dialect. */
#define DIALECTS(X) X(samediff) X(tensorflow) X(onnxruntime) X(pytorch) X(xla) X(rocprof) X(mxnet) X(horovod) X(clang)

#define X(name) extern const struct dialect name##_dialect;
DIALECTS(X)
#undef X

const struct dialect *dialect_of(const struct trace *trace)
{
#define X(name) &name##_dialect,
    static const struct dialect *const dialects[] = { DIALECTS(X) };
#undef X
    static const struct dialect plain = { .producer = "Trace Event" };
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->recognises(trace))
            return dialects[i];
    return &plain;
}

bool is_category(const char *text, const char *wanted)
{
    while (*text == ' ')
        text++;
    size_t length = strlen(wanted);
    return strncasecmp(text, wanted, length) == 0 && !text[length + strspn(text + length, " ")];
}

bool text_fits(const char *text, const char *wanted)
{
    for (; *wanted && *wanted == *text; wanted++)
        text++;
    return *wanted ? wanted[0] == '*' && !wanted[1] : !*text;
}

bool text_fits_any(const char *text, const char *const *wanted)
{
    while (*wanted && !text_fits(text, *wanted))
        wanted++;
    return *wanted != NULL;
}

bool trace_has_any(const struct trace *trace, enum field field, text_test *test, const char *wanted)
{
    for (uint32_t id = 1; id < strings_count(&trace->profile->strings); id++)
        if (signatures_use(&trace->signatures, field, id) && test(trace_text(trace, id), wanted))
            return true;
    return false;
}

bool trace_has(const struct trace *trace, enum field field, const char *wanted)
{
    if (ends_with(wanted, "*"))
        return trace_has_any(trace, field, text_fits, wanted);
    return signatures_use(&trace->signatures, field, strings_find(&trace->profile->strings, slice_of(wanted)));
}

bool trace_has_category(const struct trace *trace, const char *wanted)
{
    return trace_has_any(trace, FIELD_CAT, is_category, wanted);
}

bool trace_has_process(const struct trace *trace, const char *part_of_name)
{
    VEC_EACH(process, trace->processes)
        if (strstr(trace_text(trace, process->name), part_of_name))
            return true;
    return false;
}
