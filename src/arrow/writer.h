/* Writes an Arrow IPC file, uncompressed. Write errors are left in the FILE. */
#pragma once

#include "arrow/schema.h"

#include <stdio.h>

struct arrow_writer;

/* Gives the text with an id, as valid UTF-8. */
typedef struct slice arrow_text_of(void *context, int64_t id);

/* SCHEMA is borrowed until the writer is finished. */
struct arrow_writer *arrow_writer_new(FILE *file, const struct arrow_schema *schema);
/* Cells are integers: a value, 0 or 1, the bits of a double, the id of a text, an index into a dictionary, or ABSENT
 * for null. A column's text may take 2 GiB at most in one batch. */
void arrow_write_column(struct arrow_writer *writer, const int64_t *cells, size_t row_count, arrow_text_of *text_of,
                        void *context);
/* Writes the columns given since the last batch, which are all the fields in order. */
void arrow_end_batch(struct arrow_writer *writer, size_t row_count);
/* The texts with ids below COUNT become a dictionary. Write each before the first batch. */
void arrow_write_dictionary(struct arrow_writer *writer, int64_t id, size_t count, arrow_text_of *text_of,
                            void *context);
/* Writes the footer and frees the writer. False if a column had too much text. */
bool arrow_writer_finish(struct arrow_writer *writer, struct error *err);
