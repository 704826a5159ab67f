/* From the inputs that the user named to the files to read. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"

#include <stdint.h>

struct input_file {
    const char *path;
    uint64_t size; /* 0 for a pipe */
    bool is_pipe;
    bool was_found; /* in a directory, not named */
};

struct input_files {
    VEC(struct input_file) list;
    struct arena arena;
};

/* A directory means the profiles directly in it, in natural order; if it has none, the one directory below it that has.
 */
bool input_files_add(struct input_files *files, const char *path, struct error *err);
bool input_files_have_pipe(const struct input_files *files);
/* Fails if PATH is one of the files, under whatever name. */
bool input_files_exclude(const struct input_files *files, const char *path, struct error *err);
void input_files_free(struct input_files *files);
