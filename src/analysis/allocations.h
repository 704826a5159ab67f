/* Who allocates and frees? From PyTorch's memory events, or the rows of a DL4J event log. */
#pragma once

#include "analysis/page.h"
#include "analysis/scope.h"

extern const struct columns allocation_columns;

/* KEYS is a list such as "dtype,event". NULL on error. */
struct table *allocations_table(const struct query *query, const char *keys, struct error *err);
/* The keys that say most about this profile, or NULL if it has no allocations. */
const char *allocations_usual_keys(const struct profile *profile);
