#include "store/kind.h"

const char *const kind_names[KIND_COUNT] = { "op",     "runtime", "python", "scope", "wait",
                                             "kernel", "comm",    "copy",   "aside", "instant" };
const char *const side_names[SIDE_COUNT] = { "host", "device", "aside" };

enum kind kind_named(struct slice name)
{
    enum kind kind = KIND_OP;
    while (kind < KIND_COUNT && !slice_is(name, kind_names[kind]))
        kind++;
    return kind;
}
