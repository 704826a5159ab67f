/* Reads a list of files into one profile. */
#pragma once

#include "input/files.h"
#include "input/options.h"

/* NULL on error. Reports progress, and can be cancelled. */
struct profile *load_profile(const struct input_files *files, const struct load_options *options, struct error *err);
