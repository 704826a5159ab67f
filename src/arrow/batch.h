/* Reads the columns of one record batch, checking every length and offset that the file gives. */
#pragma once

#include "arrow/index.h"

struct arrow_batch {
    const struct arrow_input *input;
    const struct arrow_envelope *envelope;
    size_t row_count;
    struct flat_vector nodes, buffers, view_counts;
    struct flat_table compression;
    size_t next_node, next_buffer, next_view;
};

/* Reused from column to column. All zeroes is empty. */
struct arrow_scratch {
    struct buffer packed, validity, values;
    VEC(struct buffer) texts;
};

/* Gives a text its id. */
typedef int64_t arrow_intern(void *context, struct slice text);

/* TABLE is a RecordBatch in ENVELOPE. */
bool arrow_batch_open(struct arrow_batch *batch, const struct arrow_input *input, const struct arrow_envelope *envelope,
                      struct flat_table table, struct error *err);
/* Columns must be read or skipped in order. Each cell becomes an integer: its value, 0 or 1, the bits of a double, the
 * id of its text, or ABSENT for null. The bits of an unsigned 64-bit value are taken as signed, as DataVec means them.
 */
bool arrow_batch_read(struct arrow_batch *batch, const struct arrow_field *field, struct arrow_scratch *scratch,
                      arrow_intern *intern, void *context, struct buffer *cells, struct error *err);
void arrow_batch_skip(struct arrow_batch *batch, const struct arrow_field *field);
void arrow_scratch_free(struct arrow_scratch *scratch);
