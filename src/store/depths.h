/* How many spans hold each span. It keeps the depths of a few, from which any other is a short climb. */
#pragma once

#include "store/profile.h"

struct depths *depths_new(const struct profile *profile); /* wrong, but safe to read, if it was cancelled */
void depths_free(struct depths *depths);
uint32_t depths_get(const struct depths *depths, struct span_ref span); /* 0 at the top */
/* The same for COUNT spans of a lane. */
void depths_read(const struct depths *depths, struct span_ref first, uint32_t count, int64_t *out);
