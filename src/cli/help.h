/* --help, from the tables of commands and options. */
#pragma once

#include "cli/commands.h"

/* COMMAND may be NULL. */
void print_help(FILE *file, const struct command *command);
