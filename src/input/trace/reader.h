/* Reads Trace Event JSON. */
#pragma once

#include "input/bytes/source.h"
#include "input/options.h"
#include "store/profile.h"

bool trace_recognise(struct slice head);
/* The rank, if the text before the events gives it; else ABSENT. */
int64_t trace_early_rank(struct slice head);
bool trace_read(struct source *source, const struct load_options *options, struct profile *profile, struct error *err);
