/* Tells from its first bytes what an input is. */
#pragma once

#include "input/bytes/source.h"
#include "input/rows/layout.h"

enum input_format { INPUT_UNKNOWN, INPUT_EMPTY, INPUT_TRACE, INPUT_ROWS, INPUT_ARROW };

/* For a file that the user named, which gets the benefit of the doubt. Fills LAYOUT for INPUT_ROWS. Sets ERR, saying
 * what the file is and how to get a trace from it where that is known, for INPUT_UNKNOWN and INPUT_EMPTY. */
enum input_format recognise_input(struct source *source, const char *path, struct layout *layout, struct error *err);
/* For a file found in a directory, which must be plainly a profile. */
bool is_plainly_a_profile(struct slice head);
