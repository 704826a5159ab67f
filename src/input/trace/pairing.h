/* Gives B/E and async spans their durations. */
#pragma once

#include "input/trace/trace.h"

void pair_marks(struct trace *trace);
