/* Spark training stats: a file for each key, with a row for each time that it was measured. */
#pragma once

#include "store/profile.h"

struct spark_key {
    const char *key, *op;
    const char *holder; /* the op of the key whose spans hold this one's, or NULL */
};

extern const struct spark_key spark_keys[]; /* in DL4J's order; ends with a NULL key */

/* Whether a file of this name is one of DL4J's, which is empty when its key was never measured. */
bool spark_is_known_file(const char *path);
/* Adds a column that holds the key of the one file just read. */
void spark_add_key(struct profile *profile);
/* Turns the profile's log into lanes. */
void spark_make_lanes(struct profile *profile);
