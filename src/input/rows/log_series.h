/* Makes the series of a memory log: seven for the runtime, and four for each workspace. */
#pragma once

#include "store/profile.h"

void log_make_series(struct profile *profile);
