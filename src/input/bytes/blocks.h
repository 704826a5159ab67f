/* Reads a source in blocks on several threads. Blocks are scanned in parallel and committed in order, each by the
 * thread that scanned it, while its text is still in that thread's cache. */
#pragma once

#include "input/bytes/source.h"

enum { BLOCK_PADDING = 128, DEFAULT_BLOCK_BYTES = 512 << 10 };

struct block {
    char *bytes; /* followed by BLOCK_PADDING zeroes */
    size_t length;
    uint64_t offset;
    bool last;
};

struct block_reader {
    void (*scan)(void *context, size_t worker, const struct block *block);
    bool (*commit)(void *context, size_t worker, const struct block *block, struct error *err);
};

/* Stops at the first error, on cancel, and when memory runs short. */
bool blocks_read(struct source *source, size_t block_bytes, const struct block_reader *reader, void *context,
                 struct error *err);
