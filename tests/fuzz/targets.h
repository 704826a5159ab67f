/* One fuzz target for each parser that we wrote. Whatever loads is also put through the analyses. */
#pragma once

#include "base/slice.h"

/* TARGET is trace, log, spark, arrow, rules or options. False for any other. */
bool fuzz_one(const char *target, struct slice input);
