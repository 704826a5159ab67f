/* From options that have been read to a command or the explorer. */
#pragma once

#include "cli/commands.h"

/* Sets *TRIPPED if --fail-over was. */
bool run_options(const struct options *options, bool *tripped, struct error *err);
/* The explorer that the options of a started session ask for. It borrows from the session. */
struct explorer_setup explorer_setup_of(const struct session *session);
