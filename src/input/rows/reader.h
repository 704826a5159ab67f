/* Reads a DL4J memory log or a Spark stats file into the profile's log. */
#pragma once

#include "input/bytes/source.h"
#include "input/options.h"
#include "input/rows/layout.h"
#include "store/profile.h"

bool rows_read(struct source *source, const struct layout *layout, const struct load_options *options,
               struct profile *profile, struct error *err);
/* Hands the log's rows to the caller's hook, if it has one and there are enough of them or ALL is set. */
bool rows_hand_over(struct profile *profile, const struct load_options *options, bool all, struct error *err);
