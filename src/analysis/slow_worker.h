/* Finds the Spark worker that holds the others up. */
#pragma once

#include "analysis/page.h"
#include "analysis/scope.h"

/* Adds a line if one JVM's mean WorkerFit is well above that of the median JVM. */
void describe_slow_worker(const struct profile *profile, const struct scope *scope, struct page *page);
