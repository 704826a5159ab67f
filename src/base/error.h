/* An error is a value that belongs to the caller. Only main and the status line print one. */
#pragma once

#include <stdbool.h>

enum error_kind { ERROR_NONE, ERROR_USAGE, ERROR_IO, ERROR_FORMAT, ERROR_MEMORY, ERROR_CANCELLED };

struct error {
    enum error_kind kind;
    char text[1024];
};

/* Always false, so that a failing path reads: return error_set(err, ...); */
bool error_set(struct error *err, enum error_kind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Puts "WHERE: " before the text. Always false. */
bool error_prefix(struct error *err, const char *where);
