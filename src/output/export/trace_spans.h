/* The spans of an exported trace. Those of each input come in that file's order, so that its args are read in one pass.
 */
#pragma once

#include "output/export/plan.h"

#include <stdio.h>

/* PIDS are by track. An event has been written before these. */
bool export_trace_spans(FILE *out, const struct export_plan *plan, const uint32_t *pids, struct error *err);
