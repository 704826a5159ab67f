/* Series from a trace: counters, and PyTorch's memory events. */
#pragma once

#include "input/trace/trace.h"

void samples_add_counter(struct trace *trace, const struct record *record);
void samples_add_memory(struct trace *trace, const struct record *record);
/* HOST_LANES gives the profile's lane, or NO_ID, for each lane of the trace. */
void samples_finish(struct trace *trace, const uint32_t *host_lanes);
