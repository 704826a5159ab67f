/* From the profiles of single inputs to one profile with one time axis. */
#pragma once

#include "store/profile.h"

/* Sets the extent of a freshly read recording from its spans and samples. Spans that are aside count only if
 * there is nothing else. Fails if its times are too large to add up, so a reader calls it before it adds any up. */
bool profile_measure(struct profile *profile, struct error *err);

/* Fails if the durations add up to more than TIME_LIMIT_NS. */
bool profile_check_sums(const struct profile *profile, struct error *err);

/* Takes over the COUNT (at least 1) profiles, whether or not it succeeds. Ranks share a clock; other recordings
 * are laid end to end. The result starts at time 0. */
struct profile *profile_combine(struct profile **parts, size_t count, struct error *err);
