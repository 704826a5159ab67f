/* The explorer with no terminal, opened as a command line would open it. */
#pragma once

#include "cli/run.h"
#include "tui/explorer.h"

struct driver {
    struct options options;
    struct session session;
    struct explorer_setup setup;
    struct explorer *explorer;
    struct canvas canvas;
};

/* Exits if the command line is refused. */
struct driver *driver_new(int argc, char **argv, int width, int height);
void driver_resize(struct driver *driver, int width, int height);
/* Waits for the worker, and draws. */
void driver_settle(struct driver *driver);
void driver_free(struct driver *driver);
