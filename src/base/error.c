#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->text, sizeof err->text, format, args);
    va_end(args);
    err->kind = kind;
    return false;
}

bool error_prefix(struct error *err, const char *where)
{
    struct error cause = *err;
    return error_set(err, cause.kind, "%s: %s", where, cause.text);
}
