/* Reads the header of a saved profile. */
#pragma once

#include "input/saved.h"

/* What the ids in the rows stand for. */
struct saved_tables {
    VEC(uint32_t) shapes; /* string ids */
    int64_t row_count;
};

bool saved_header_read(struct profile *profile, struct slice text, struct saved_tables *tables, struct error *err);
bool saved_is_inconsistent(struct error *err); /* always false */
