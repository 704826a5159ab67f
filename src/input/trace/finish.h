/* Turns a trace that has been read through into its profile. */
#pragma once

#include "input/trace/trace.h"

bool trace_finish(struct trace *trace, struct error *err);
