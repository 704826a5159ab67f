/* The fields of an Arrow table, and the numbers that the IPC format gives to things. */
#pragma once

#include "arrow/flatbuffer.h"
#include "base/arena.h"
#include "base/vector.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Arrow buffers are read and written in the machine's byte order, which must be little-endian"
#endif

#define ARROW_MAGIC "ARROW1"
enum { ARROW_MAGIC_BYTES = 6, ARROW_V4 = 3, ARROW_V5 = 4, ARROW_CONTINUES = -1 };
enum arrow_message { MESSAGE_SCHEMA = 1, MESSAGE_DICTIONARY, MESSAGE_BATCH };

enum arrow_type { ARROW_NULL, ARROW_INTEGER, ARROW_REAL, ARROW_BOOLEAN, ARROW_TEXT, ARROW_TEXT_VIEW };

struct arrow_field {
    const char *name;
    enum arrow_type type;
    size_t width_bytes; /* of a value, or of an offset into text */
    bool is_unsigned;
    int64_t tick_ns;    /* for dates, times and durations; else 0 */
    size_t index_bytes; /* not 0 if the values are in a dictionary */
    bool index_is_unsigned;
    int64_t dictionary_id;
};

struct arrow_note {
    const char *key;
    struct slice text;
};

struct arrow_schema {
    VEC(struct arrow_field) fields;
    VEC(struct arrow_note) notes; /* the custom metadata */
    struct arena arena;
};

/* Fails, naming the feature, for anything but flat columns of the types above. */
bool arrow_schema_read(struct arrow_schema *schema, struct flat_table table, struct error *err);
void arrow_schema_write(const struct arrow_schema *schema, struct buffer *out, size_t from);
struct slice arrow_schema_note(const struct arrow_schema *schema, const char *key); /* empty if absent */
void arrow_schema_free(struct arrow_schema *schema);
