/* Reads one file, of whatever format. */
#pragma once

#include "input/options.h"

enum load_outcome { LOAD_FAILED, LOAD_EMPTY, LOAD_OTHER_RANK, LOAD_DONE };

/* With LOAD_DONE, *PART has times on the profiler's clock. Rows of a log or of Spark stats are left in its log, to be
 * joined with those of other files. ERR, which names the file, is set for LOAD_FAILED and LOAD_EMPTY. */
enum load_outcome load_file(const char *path, const struct load_options *options, struct profile **part,
                            struct error *err);
