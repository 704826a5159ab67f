/* An export that was saved beside its original must not count twice when the directory is read. */
#pragma once

#include "store/profile.h"

enum likeness { NOT_A_COPY, PARTLY_A_COPY, A_COPY };

/* Whether PART is an export of some of the COUNT PARTS, which may hold NULL and PART itself. If so, *ORIGINAL is one of
 * them. Logs are compared as they were read, and anything else once it has been measured. */
enum likeness likeness_of(const struct profile *part, struct profile *const *parts, size_t count,
                          const struct profile **original);
