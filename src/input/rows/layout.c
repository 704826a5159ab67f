#include "input/rows/layout.h"

#include "base/minmax.h"
#include "input/bytes/lines.h"
#include "input/rows/row.h"

#include <ctype.h>

#define LOG_COLUMNS(X)                                                \
    X(eventTimeMs, LOG_INTEGER, ROLE_TIME)                            \
    X(eventType, LOG_TEXT, ROLE_EVENT)                                \
    X(objectAllocationType, LOG_TEXT, ROLE_OBJECT)                    \
    X(associatedWorkspace, LOG_TEXT, ROLE_WORKSPACE)                  \
    X(associatedThreadName, LOG_TEXT, ROLE_THREAD)                    \
    X(datatype, LOG_TEXT, ROLE_DTYPE)                                 \
    X(memInBytes, LOG_INTEGER, ROLE_BYTES)                            \
    X(isAttached, LOG_BOOLEAN, ROLE_OTHER)                            \
    X(isConstant, LOG_BOOLEAN, ROLE_OTHER)                            \
    X(objectId, LOG_INTEGER, ROLE_OTHER)                              \
    X(workspaceAllocatedMemory, LOG_INTEGER, ROLE_WORKSPACE_LEVEL)    \
    X(workspaceExternalBytes, LOG_INTEGER, ROLE_WORKSPACE_LEVEL)      \
    X(workspacePinnedBytes, LOG_INTEGER, ROLE_WORKSPACE_LEVEL)        \
    X(workspaceSpilledBytes, LOG_INTEGER, ROLE_WORKSPACE_LEVEL)       \
    X(runtimeFreeMemory, LOG_INTEGER, ROLE_RUNTIME_LEVEL)             \
    X(javacppAvailablePhysicalBytes, LOG_INTEGER, ROLE_RUNTIME_LEVEL) \
    X(javacppMaxPhysicalBytes, LOG_INTEGER, ROLE_RUNTIME_LEVEL)       \
    X(javacppMaxBytes, LOG_INTEGER, ROLE_RUNTIME_LEVEL)               \
    X(runtimeMaxMemory, LOG_INTEGER, ROLE_RUNTIME_LEVEL)              \
    X(javacppPointerCount, LOG_INTEGER, ROLE_RUNTIME_LEVEL)           \
    X(javacppTotalBytes, LOG_INTEGER, ROLE_RUNTIME_LEVEL)             \
    X(machineId, LOG_TEXT, ROLE_OTHER)                                \
    X(jvmId, LOG_TEXT, ROLE_OTHER)                                    \
    X(threadId, LOG_INTEGER, ROLE_OTHER)                              \
    X(startTime, LOG_INTEGER, ROLE_TIME)                              \
    X(durationMs, LOG_INTEGER, ROLE_OTHER)                            \
    X(totalExampleCount, LOG_INTEGER, ROLE_OTHER)                     \
    X(numPartitions, LOG_INTEGER, ROLE_OTHER)

enum {
#define X(name, type, role) name,
    LOG_COLUMNS(X)
#undef X
};

static const struct known_column known_columns[] = {
#define X(name, type, role) { #name, type, role },
    LOG_COLUMNS(X)
#undef X
};

/* With no header, a layout is told by its number of cells: the first PREFIX columns above, and then OTHERS. */
static const struct {
    size_t prefix, other_count;
    int others[12];
} bare_layouts[] = {
    { 18, 3, { javacppPointerCount, javacppTotalBytes, runtimeMaxMemory } },
    { .prefix = 19 },
    { .prefix = 10 },
    { .prefix = 7 },
    { 1,
      12,
      { associatedWorkspace, workspaceSpilledBytes, workspacePinnedBytes, workspaceExternalBytes,
        workspaceAllocatedMemory, runtimeMaxMemory, runtimeFreeMemory, javacppMaxBytes, javacppMaxPhysicalBytes,
        javacppAvailablePhysicalBytes, javacppTotalBytes, javacppPointerCount } },
};

static const char usual_delimiters[] = ",;\t|";
static const char *const event_types[] = { "ALLOCATION", "DEALLOCATION", "OP_EXECUTION", NULL };

const struct known_column *known_column_named(struct slice name)
{
    name = cell_trimmed(name);
    int initial = name.length && isalnum((unsigned char)name.bytes[0]) ? name.bytes[0] | ('a' ^ 'A') : 0;
    for (size_t i = 0; name.length && i < COUNT_OF(known_columns); i++) /* every cell near the start is tried */
        if ((!initial || initial == known_columns[i].name[0]) && cell_is(name, known_columns[i].name))
            return &known_columns[i];
    return NULL;
}

static const char *find_word(const char *const *words, struct slice cell)
{
    while (*words && !cell_is(cell, *words))
        words++;
    return *words;
}

bool is_event_type(struct slice cell)
{
    return slice_is(cell, "ALLOCATION") || slice_is(cell, "DEALLOCATION") || find_word(event_types, cell);
}

struct slice canonical_word(enum log_role role, struct slice cell)
{
    static const char *const objects[] = { "OP_CONTEXT", "DATA_BUFFER", "WORKSPACE", NULL };
    static const char *const types[] = { "DOUBLE", "FLOAT",  "HALF",    "LONG",       "INT",   "SHORT",    "UBYTE",
                                         "BYTE",   "BOOL",   "UTF8",    "UTF16",      "UTF32", "BFLOAT16", "UINT16",
                                         "UINT32", "UINT64", "UNKNOWN", "COMPRESSED", NULL };
    const char *const *words = role == ROLE_EVENT    ? event_types
                               : role == ROLE_OBJECT ? objects
                               : role == ROLE_DTYPE  ? types
                                                     : NULL;
    if (cell.length > 1 && cell.bytes[0] == '\'' &&
        strchr("=+-@", cell.bytes[1])) /* how a CSV keeps text from being a formula */
        cell = (struct slice){ cell.bytes + 1, cell.length - 1 };
    const char *word = words ? find_word(words, cell) : NULL;
    return word ? slice_of(word) : cell_is(cell, "null") ? slice_of("") : cell;
}

static bool read_header(const struct cells *cells, struct layout *layout)
{
    bool has[COUNT_OF(known_columns)] = { 0 };
    size_t known = 0;
    layout->count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const struct known_column *column = known_column_named(cells->cell[i]);
        layout->columns[i] = column && !has[column - known_columns] ? column : NULL;
        if (layout->columns[i]) {
            has[column - known_columns] = true;
            known++;
        }
        layout->count = cell_trimmed(cells->cell[i]).length ? i + 1 : layout->count;
    }
    static const int spark_needs[] = { machineId, jvmId, threadId, startTime, durationMs };
    const char *spark_lacks = NULL;
    size_t spark_count = 0;
    for (size_t i = COUNT_OF(spark_needs); i--;) {
        spark_count += has[spark_needs[i]];
        spark_lacks = has[spark_needs[i]] ? spark_lacks : known_columns[spark_needs[i]].name;
    }
    if (known >= 3 && !has[eventTimeMs])
        layout->missing = spark_count * 2 > known ? spark_lacks : known_columns[eventTimeMs].name;
    layout->producer = spark_lacks ? MEMORY_LOG_PRODUCER : SPARK_PRODUCER;
    return spark_lacks ? has[eventTimeMs] && !has[startTime] && known >= 2 : !has[eventTimeMs];
}

bool layout_is_header(const struct layout *layout, const struct cells *cells)
{
    struct layout other;
    return read_header(cells, &other) && other.count == layout->count &&
           memcmp(other.columns, layout->columns, layout->count * sizeof(const struct known_column *)) == 0;
}

static bool find_header(struct slice head, struct cells *cells, struct layout *layout)
{
    for (struct slice rest = head, line; next_line(&rest, &line);) {
        /* Spark's caller may pick any delimiter, and it is whatever follows the first name. */
        const char *first = memmem(line.bytes, line.length, "machineId", strlen("machineId"));
        char delimiters[] = { ',', ';', '\t', '|', first ? first[strlen("machineId")] : ',' };
        for (size_t i = 0; i < sizeof delimiters; i++) {
            cells_split(cells, line, layout->delimiter = delimiters[i]);
            layout->header_end = (uint64_t)(rest.bytes - head.bytes);
            if (cells->count > 1 && read_header(cells, layout))
                return true;
        }
    }
    return false;
}

static size_t count_rows(struct slice head, struct cells *cells, const struct layout *layout)
{
    enum { ENOUGH = 50 };
    struct row row = { 0 };
    size_t count = 0;
    for (struct slice line; count < ENOUGH && next_line(&head, &line);) {
        cells_split(cells, line, layout->delimiter);
        count += row_read(&row, layout, cells) >= ROW_UNCLEAR;
    }
    row_free(&row);
    return count;
}

static bool find_bare_layout(struct slice head, struct cells *cells, struct layout *best)
{
    size_t most = 0;
    for (const char *delimiter = usual_delimiters; *delimiter; delimiter++) {
        for (size_t i = 0; i < COUNT_OF(bare_layouts) && memchr(head.bytes, *delimiter, head.length); i++) {
            struct layout layout = { .producer = MEMORY_LOG_PRODUCER, .delimiter = *delimiter };
            for (; layout.count < bare_layouts[i].prefix; layout.count++)
                layout.columns[layout.count] = &known_columns[layout.count];
            for (size_t other = 0; other < bare_layouts[i].other_count; other++)
                layout.columns[layout.count++] = &known_columns[bare_layouts[i].others[other]];
            size_t count = count_rows(head, cells, &layout);
            if (count > most) {
                most = count;
                *best = layout;
            }
        }
    }
    return most > 0;
}

bool layout_recognise(struct slice head, struct layout *layout)
{
    struct cells cells = { 0 };
    layout->missing = NULL;
    bool found = find_header(head, &cells, layout);
    /* A header below rows is that of a second log, joined to the first. */
    struct layout bare;
    if (find_bare_layout((struct slice){ head.bytes, found ? layout->header_end : head.length }, &cells, &bare)) {
        *layout = bare;
        found = true;
    }
    cells_free(&cells);
    return found;
}
