/* Reads a source line by line on several threads. LF, CRLF and CR all end a line; blank lines are passed over. */
#pragma once

#include "base/parallel.h"
#include "input/bytes/source.h"

enum { LINE_LIMIT_BYTES = 1 << 20, LINE_WORKERS = MAX_WORKERS + 1 };

struct line_reader {
    /* WORKER is below LINE_WORKERS. At least 32 bytes after LINE can be read. */
    void (*take)(void *context, size_t worker, struct slice line, uint64_t offset);
    /* Called for one worker at a time, in the order of the text, for the lines that it took since the last call. */
    bool (*commit)(void *context, size_t worker, struct error *err);
};

/* Moves the first line of *TEXT to *LINE. False if there is none left. */
bool next_line(struct slice *text, struct slice *line);
bool lines_read(struct source *source, size_t block_bytes, const struct line_reader *reader, void *context,
                struct error *err);
