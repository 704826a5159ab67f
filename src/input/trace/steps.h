/* Finds the steps of one recording, and gives each span its step. Launches must be linked. */
#pragma once

#include "input/trace/labelling.h"

/* STEP_MARKER, if not NULL, overrides the dialect. */
bool find_steps(struct profile *profile, const struct dialect *dialect, struct label_marks *marks,
                const struct pattern *step_marker, struct error *err);
