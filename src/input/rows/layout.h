/* Which columns a DL4J memory log or a Spark stats file has, in what order, and how they are separated. */
#pragma once

#include "input/rows/cells.h"
#include "store/log.h"

#define MEMORY_LOG_PRODUCER "DL4J memory log"
#define SPARK_PRODUCER "Spark stats"

struct known_column {
    const char *name;
    enum log_type type;
    enum log_role role;
};

struct layout {
    const char *producer;
    char delimiter;
    size_t count;
    const struct known_column *columns[MOST_CELLS]; /* NULL for a column of the header that we do not know */
    const char *missing; /* if it was not recognised: the column that a header lacked, or NULL */
    uint64_t header_end; /* nothing before this offset is a row */
};

/* The column of a memory log or of Spark stats with this name, in any letter case; or NULL. */
const struct known_column *known_column_named(struct slice name);
/* DL4J's own spelling of an event, object or data type, or of null; else the cell as it is. */
struct slice canonical_word(enum log_role role, struct slice cell);
bool is_event_type(struct slice cell);
/* False if no line of HEAD is a header or a row of any layout. */
bool layout_recognise(struct slice head, struct layout *layout);
bool layout_is_header(const struct layout *layout, const struct cells *cells);
