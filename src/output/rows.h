/* Writes many rows in order, formatting them on all cores. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

/* Appends the rows from FIRST up to END. */
typedef void row_formatter(const void *context, size_t first, size_t end, struct buffer *out);

/* Stops once a write has failed, which is left in FILE, and on cancel. */
void write_rows(FILE *file, size_t count, bool in_parallel, row_formatter *format, const void *context);
/* The same for rows that the caller has cut into chunks. FORMAT gets one number at a time, and they start in order. */
void write_chunks(FILE *file, size_t count, bool in_parallel, row_formatter *format, const void *context);
/* Writes the buffer, and empties it. */
void write_buffer(FILE *file, struct buffer *buffer);
