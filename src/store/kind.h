/* What sort of time a span stands for, and on which side it is counted. */
#pragma once

#include "base/slice.h"

enum kind {
    KIND_OP,
    KIND_RUNTIME,
    KIND_PYTHON,
    KIND_SCOPE,
    KIND_WAIT,
    KIND_KERNEL,
    KIND_COMM,
    KIND_COPY,
    KIND_ASIDE,
    KIND_INSTANT,
    KIND_COUNT
};

enum side { SIDE_HOST, SIDE_DEVICE, SIDE_NEITHER, SIDE_COUNT };

extern const char *const kind_names[KIND_COUNT];
extern const char *const side_names[SIDE_COUNT];

static inline enum side kind_side(enum kind kind)
{
    return kind <= KIND_WAIT ? SIDE_HOST : kind <= KIND_COPY ? SIDE_DEVICE : SIDE_NEITHER;
}

enum kind kind_named(struct slice name); /* KIND_COUNT if unknown */
