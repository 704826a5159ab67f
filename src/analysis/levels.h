/* Questions about one series: its level at a time, its range over a stretch, and what ran meanwhile. */
#pragma once

#include "analysis/scope.h"

/* The last value at or before a time, as stored; ABSENT if there is none yet. */
int64_t series_level_at(const struct profile *profile, const struct series *series, int64_t time_ns);
/* Widens LOWS and HIGHS, which start as NaN, by the levels in each of COUNT equal parts of VIEW. It costs the same
 * however many samples there are, and loses no spike. */
void series_envelope(const struct profile *profile, const struct series *series, struct window view, size_t count,
                     double *lows, double *highs);
/* The series that stands for a recording's memory: its fullest device's, else the host's. NULL if it has none. */
const struct series *main_memory_series(const struct profile *profile, uint32_t recording);
/* The highest level in the windows; ABSENT if SERIES is NULL or has none there. */
int64_t series_peak_bytes(const struct profile *profile, const struct series *series, const struct window *windows,
                          size_t count);
/* Where part INDEX of COUNT equal parts of VIEW starts. */
int64_t window_edge(struct window view, size_t index, size_t count);

/* The op that was running when a sample was taken: on its thread if that is known, else the last to start on any.
 * *HINT starts as 0, and makes the search short for the next sample. */
struct span_ref op_running_at_sample(const struct profile *profile, const struct series *series, size_t index,
                                     size_t *hint);
