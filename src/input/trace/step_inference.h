/* Finds steps where a profiler marks none, from how often names repeat. */
#pragma once

#include "store/profile.h"

/* Adds steps that have only a start. A span named OPENER (may be NULL) starts the step nearest to it. */
void infer_steps(struct profile *profile, const char *opener);
