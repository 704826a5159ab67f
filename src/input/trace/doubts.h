/* Finds figures that are well formed but cannot be true. */
#pragma once

#include "store/profile.h"

/* A stream runs its kernels in turn, so one that outlasts several later ones has a wrong duration. */
void report_covering_kernels(struct profile *profile);
