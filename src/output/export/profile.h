/* Saves what is in scope, so that proftop opens it again with the same tables. Write errors are left in the FILE. */
#pragma once

#include "analysis/scope.h"

#include <stdio.h>

bool export_arrow(FILE *file, const struct query *query, struct error *err);
/* Trace Event JSON, with the args of a profile that was loaded with its text kept. */
bool export_trace(FILE *file, const struct query *query, struct error *err);
