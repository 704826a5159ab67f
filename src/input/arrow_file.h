/* Reads an Arrow file: a profile that proftop saved, a DL4J memory log, or any other flat table. */
#pragma once

#include "input/bytes/source.h"
#include "input/options.h"
#include "store/profile.h"

#define ARROW_TABLE_PRODUCER "Arrow table"

bool arrow_file_read(struct source *source, const struct load_options *options, struct profile *profile,
                     struct error *err);
