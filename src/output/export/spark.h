/* Spans in the two forms that DL4J's Spark statistics have. */
#pragma once

#include "analysis/scope.h"
#include "output/file.h"

/* A file for each key, into a FOLDER that is open. */
bool export_spark(struct output *folder, const struct query *query, char delimiter, struct error *err);
/* A line for each key, with its durations in milliseconds in start order. */
bool export_durations(FILE *file, const struct query *query, struct error *err);
