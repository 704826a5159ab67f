/* Output that appears whole or not at all: it is written under a temporary name and renamed. */
#pragma once

#include "base/error.h"

#include <stdio.h>

struct output {
    FILE *file;
    const char *shown;        /* the name for messages */
    char *target, *temporary; /* NULL when writing straight to a terminal, pipe or device */
    struct leftover *registered;
};

/* PATH NULL or "-" is standard output. A name that ends in .gz is compressed. */
bool output_open(struct output *output, const char *path, struct error *err);
/* A folder to fill with files. It must not exist yet, or be empty, so that no stale file is mixed in. */
bool output_open_folder(struct output *output, const char *path, struct error *err);
/* Closes the folder's last file, if any, and opens the next as OUTPUT->file. */
bool output_next_file(struct output *output, const char *name, struct error *err);
/* With KEEP, puts it in place; otherwise, or if any write failed, removes it. False unless it was kept. */
bool output_close(struct output *output, bool keep, struct error *err);
/* Removes every output that is not yet in place. Safe in a signal handler. */
void output_abandon_all(void);
