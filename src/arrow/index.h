/* Finds the schema and the messages of an Arrow IPC file or stream. */
#pragma once

#include "arrow/schema.h"

/* Where the bytes come from. `read` is only asked for bytes below `size`. */
struct arrow_input {
    uint64_t size;
    bool (*read)(void *context, uint64_t offset, char *out, size_t length, struct error *err);
    void *context;
};

struct arrow_index {
    struct arrow_schema schema;
    VEC(uint64_t) messages; /* offsets of dictionaries and record batches, in the order to read them */
};

struct arrow_envelope {
    enum arrow_message type; /* 0 at the end of a stream */
    struct flat_buffer metadata;
    struct flat_table header; /* points into `metadata`, so do not move the struct */
    uint64_t body_offset, body_length;
};

bool arrow_recognise(struct slice head);
bool arrow_damaged(struct error *err, const char *what); /* always false */
/* Replaces the contents of OUT, after checking that the range is in the input. */
bool arrow_read_range(const struct arrow_input *input, uint64_t offset, uint64_t length, struct buffer *out,
                      struct error *err);
/* The envelope borrows STORAGE. */
bool arrow_read_envelope(const struct arrow_input *input, uint64_t offset, struct buffer *storage,
                         struct arrow_envelope *envelope, struct error *err);
bool arrow_index_read(struct arrow_index *index, const struct arrow_input *input, struct error *err);
void arrow_index_free(struct arrow_index *index);
