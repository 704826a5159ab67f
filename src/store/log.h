/* The rows of a DL4J memory log, or of any Arrow table, in file order. */
#pragma once

#include "store/packed.h"
#include "store/strings.h"

enum log_type { LOG_INTEGER, LOG_REAL, LOG_BOOLEAN, LOG_TEXT };

/* What a column of a memory log means. */
enum log_role {
    ROLE_OTHER,
    ROLE_TIME,
    ROLE_EVENT,
    ROLE_OBJECT,
    ROLE_WORKSPACE,
    ROLE_THREAD,
    ROLE_DTYPE,
    ROLE_BYTES,
    ROLE_WORKSPACE_LEVEL,
    ROLE_RUNTIME_LEVEL,
};

struct log_column {
    const char *name;
    enum log_type type;
    enum log_role role;
    struct packed values; /* integers, packed reals, 0 or 1, or ids in the log's strings; ABSENT where missing */
};

struct log {
    VEC(struct log_column) columns;
    struct strings strings;
    size_t row_count;
    int64_t first_time; /* of the first row read, which stays when rows are cleared; 0 if there is none */
    bool was_arrow;
};

void log_add_column(struct log *log, const char *name, enum log_type type, enum log_role role);
const struct log_column *log_column_with_role(const struct log *log, enum log_role role); /* the first, or NULL */
const struct log_column *log_column_named(const struct log *log, const char *name);       /* or NULL */
/* Appends the rows of FROM. Columns are matched by name, and are missing where only one of the logs has them.
 * Fails if one name has two types. */
bool log_absorb(struct log *log, const struct log *from, struct error *err);
void log_clear_rows(struct log *log);
void log_free(struct log *log);
