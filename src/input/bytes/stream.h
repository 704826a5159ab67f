/* Bytes in order, from a file or through a decoder. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#include <stdint.h>
#include <sys/types.h>

struct stream {
    /* Gives at least one byte, or 0 at the end, or -1 on error. */
    ssize_t (*read)(struct stream *stream, char *out, size_t size, struct error *err);
    /* An independent stream at the same place, over the same descriptor. NULL where that cannot be done. */
    struct stream *(*copy)(struct stream *stream);
    void (*release)(struct stream *stream); /* what the decoder holds, besides the struct and `below` */
    struct stream *below;
    const char *damage; /* why the bytes ended early or may be wrong, once that is known */
};

/* Reads FD, which stays the caller's. A pipe's bytes are also written to SPOOL_FD, unless that is -1. */
struct stream *file_stream_new(int fd, bool is_pipe, int spool_fd);
/* Reads the first bytes without using them up. Call it before any read. */
bool file_stream_peek(struct stream *stream, struct slice *first, struct error *err);
uint64_t file_stream_position(const struct stream *stream);

/* Each takes over BELOW. */
struct stream *gzip_stream_new(struct stream *below);
struct stream *zstd_stream_new(struct stream *below);
/* START holds bytes that were already read from BELOW, beginning with the byte order mark. */
struct stream *utf16_stream_new(struct stream *below, struct slice start, struct error *err);

/* Reads until SIZE bytes have come or the stream ends. */
ssize_t stream_fill(struct stream *stream, char *out, size_t size, struct error *err);
void stream_free(struct stream *stream);
