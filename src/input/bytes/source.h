/* One input's text: opened, decompressed and turned into UTF-8, all as its content asks. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "input/bytes/stream.h"

#include <sys/stat.h>

struct checkpoint {
    uint64_t position;
    struct stream *stream;
};

struct source {
    int fd, spool_fd;
    struct stat opened;
    bool is_direct; /* a plain file: any thread may pread it */
    bool rereadable;
    const char *compression; /* "gzip", "zstd" or NULL */
    struct stream *stream, *file;
    struct buffer head; /* the first 64 KiB of the text, to recognise it by */
    uint64_t position;  /* of the next byte that source_read gives */
    uint64_t decoded;   /* bytes taken from the stream */
    uint64_t counted;   /* file bytes reported as progress */
    VEC(struct checkpoint) checkpoints;
};

/* PATH "-" is standard input. With REREADABLE, source_seek will work: a pipe is copied to an unlinked file as it is
 * read, and gzip leaves checkpoints. Errors do not name the path. */
struct source *source_open(const char *path, bool rereadable, struct error *err);
void source_close(struct source *source);
/* Doubles the head, before any read. False at the end of the text, or with ERR set. */
bool source_extend_head(struct source *source, struct error *err);
/* Frees what only reading needs. source_seek starts it again. */
void source_rest(struct source *source);
/* Fills OUT unless the text ends. -1 on error. */
ssize_t source_read(struct source *source, char *out, size_t size, struct error *err);
/* The same for a direct source, from any thread. */
ssize_t source_read_at(struct source *source, uint64_t offset, char *out, size_t size, struct error *err);
/* Appends all that is left. */
bool source_read_all(struct source *source, struct buffer *out, struct error *err);
/* Once the text has been read through. Fails if the file has changed since it was opened. */
bool source_seek(struct source *source, uint64_t offset, struct error *err);
const char *source_damage(const struct source *source); /* or NULL */
