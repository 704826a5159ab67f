/* As much of FlatBuffers as Arrow's metadata needs. Fields are named by their slot in the schema. */
#pragma once

#include "base/buffer.h"

/* Reading. Every access is checked: one out of bounds gives zeroes and sets `broken`. */
struct flat_buffer {
    struct slice bytes;
    bool broken;
};

struct flat_table {
    struct flat_buffer *buffer;
    size_t at; /* 0 if the table is absent, which reads as all defaults */
};

struct flat_vector {
    struct flat_buffer *buffer;
    size_t at, count;
};

int64_t flat_read(struct flat_buffer *buffer, size_t at, size_t width); /* little-endian, signed */
struct flat_table flat_root(struct flat_buffer *buffer);
int64_t flat_scalar(struct flat_table table, size_t slot, size_t width, int64_t otherwise);
struct flat_table flat_child(struct flat_table table, size_t slot);
struct flat_vector flat_vector(struct flat_table table, size_t slot, size_t item_bytes);
struct flat_table flat_item(struct flat_vector tables, size_t index);
struct slice flat_string(struct flat_table table, size_t slot);

/* Writing, from front to back: a table is written with room for its offsets, and each is filled in when the thing
 * that it points to is added. */
enum { FLAT_OFFSET = 4 };

struct flat_field {
    size_t width; /* in bytes, or FLAT_OFFSET; 0 leaves the slot out */
    int64_t value;
    size_t at; /* set by flat_add_table: pass it as FROM to add what an offset points to */
};

void flat_add_integer(struct buffer *out, int64_t value, size_t width);
void flat_pad(struct buffer *out, size_t alignment);
size_t flat_start(struct buffer *out); /* empties OUT, and returns the FROM of the root */
void flat_add_table(struct buffer *out, size_t from, struct flat_field *fields, size_t count);
void flat_add_string(struct buffer *out, size_t from, struct slice text);
void flat_add_structs(struct buffer *out, size_t from, const int64_t *words, size_t count, size_t words_each);
/* The FROM of item i is the result + 4 * i. */
size_t flat_add_offsets(struct buffer *out, size_t from, size_t count);
