/* Where nothing runs. */
#pragma once

#include "analysis/timeline/index.h"

/* The longest gap between spans that is shorter than AFTER, or as long and later; the longest of all if AFTER is empty.
 * For a device's track it is a gap on the whole device. Only gaps that start in WITHIN count. Empty if there is none.
 */
struct window next_idle_gap(const struct timeline *timeline, uint32_t track, struct window within, struct window after);
