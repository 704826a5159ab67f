/* What the tests in C share: seeded random numbers, and profiles made from text. */
#pragma once

#include "input/load.h"
#include "match/naming.h"

void random_seed(uint64_t seed);
uint32_t random_below(uint32_t limit);

enum { MEMORY_PATH_BYTES = 64 };
/* PATH names it until the descriptor that is returned is closed. */
int file_in_memory(struct slice text, char path[MEMORY_PATH_BYTES]);
/* NULL, with ERR set, if it is refused. */
struct profile *load_text(struct slice text, const struct load_options *options, struct error *err);
/* Spans on a few threads that nest, overlap, tie and have no length, named n0 to n5, in random order. */
struct profile *random_profile(uint32_t span_count);
/* Steps 9 to 11, with ops that nest and fold, some with shapes or a kernel, and some that never end. */
struct buffer random_pytorch_trace(uint32_t op_count);
struct profile *random_pytorch_profile(uint32_t op_count);
struct naming *plain_naming(const struct profile *profile);
