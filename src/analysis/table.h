/* Rows of any struct, seen through a list of columns. A column is declared once, and appears in the explorer, text,
 * CSV, JSON, HTML and the manual. */
#pragma once

#include "analysis/chart.h"
#include "base/idmap.h"
#include "match/pattern.h"

enum column_flag {
    COLUMN_MAIN = 1,      /* always shown to people */
    COLUMN_WIDE = 2,      /* shown to people if there is room */
    COLUMN_ASCENDING = 4, /* a number that sorts upwards */
    COLUMN_BY_SIZE = 8,   /* sorts by its absolute value */
    COLUMN_DEFAULT_SORT = 16,
    COLUMN_PEOPLE_ONLY = 32, /* left out of CSV and JSON, as pictures are */
};

struct table;

struct column {
    const char *key; /* the CSV header, the JSON member, and the word after --sort */
    const char *title;
    enum unit unit;
    unsigned flags;
    const char *help;
    enum value_type type; /* of the field at OFFSET; VALUE_ABSENT for a struct value */
    size_t offset;
    struct value (*get)(const struct table *table, size_t row); /* if not NULL, there is no field */
};

#define FIELD(row_type, member) \
    .type = _Generic(((row_type *)0)->member, int64_t : VALUE_INTEGER, double : VALUE_REAL, const char * : VALUE_TEXT, \
                     const struct chart * : VALUE_CHART, struct value : VALUE_ABSENT),                          \
    .offset = offsetof(row_type, member)

struct columns {
    const struct column *list;
    size_t count; /* at most 64 */
};

#define COLUMNS(array)                              \
    {                                               \
        (array), sizeof(array) / sizeof((array)[0]) \
    }

struct table {
    const struct columns *columns;
    size_t row_count, row_size;
    void *rows;
    const char *caption; /* one line that sums the table up, or NULL */
    uint64_t dull;       /* a bit for each column that tells people nothing here */
    bool keeps_order;    /* it is shown as it is, not by its default sort */
    bool is_serial;      /* its columns share scratch space, so only one thread may read their texts */
    enum tone (*tone)(const struct table *table, size_t row); /* may be NULL */
    const char *(*tie_name)(const void *table,
                            uint32_t row); /* breaks ties; if NULL, they keep the order of the rows */
    void *context;
    void (*free_context)(void *context);
    struct arena arena;
};

#define TABLE_ROW(table, type, index) ((type *)(table)->rows + (index))

struct table *table_new(const struct columns *columns, size_t row_count, size_t row_size); /* rows are zeroed */
void table_free(struct table *table);
struct value table_get_field(const struct table *table, size_t row, const struct column *about);

static inline struct value table_get(const struct table *table, size_t row, size_t column)
{
    const struct column *about = &table->columns->list[column];
    return about->get ? about->get(table, row) : table_get_field(table, row, about);
}

/* By key, with or without _ns. SIZE_MAX if there is none. */
size_t columns_find(const struct columns *columns, struct slice key);
size_t columns_default_sort(const struct columns *columns); /* SIZE_MAX: the rows' own order */
bool column_sorts_upwards(const struct column *column);
void table_set_dull(struct table *table, const char *key, bool dull);
void table_dull_empty_columns(struct table *table);
const char *table_first_text(const void *table, uint32_t row); /* the usual tie_name */
/* For each row, whether FILTER keeps its first text. Free with mem_free. NULL on error. */
uint8_t *table_rows_matching(const struct table *table, const struct pattern *filter, struct error *err);
/* Its first WANTED rows, or all if it has fewer, in order. Numbers descend, text ascends, and absent
 * values come last even when reversed. On cancel, a long table gives any of its rows, even twice. Free with mem_free.
 */
uint32_t *table_top_rows(const struct table *table, size_t column, bool reverse, size_t wanted);
/* The same for COUNT of its rows, given in ascending order. */
uint32_t *table_top_rows_among(const struct table *table, const uint32_t *rows, size_t count, size_t column,
                               bool reverse, size_t wanted);
