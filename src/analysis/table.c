#include "analysis/table.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "store/packed.h"

struct table *table_new(const struct columns *columns, size_t row_count, size_t row_size)
{
    struct table *table = NEW(struct table);
    *table = (struct table){ .columns = columns, .row_count = row_count, .row_size = row_size };
    table->rows = mem_zeroed(row_count, row_size);
    return table;
}

void table_free(struct table *table)
{
    if (!table)
        return;
    if (table->free_context)
        table->free_context(table->context);
    arena_free(&table->arena);
    mem_free(table->rows);
    mem_free(table);
}

struct value table_get(const struct table *table, size_t row, size_t column)
{
    const struct column *about = &table->columns->list[column];
    if (about->get)
        return about->get(table, row);
    const void *field = (const char *)table->rows + row * table->row_size + about->offset;
    switch (about->type) {
    case VALUE_INTEGER:
        return value_integer(*(const int64_t *)field, about->unit);
    case VALUE_REAL:
        return value_real(*(const double *)field, about->unit);
    case VALUE_TEXT:
        return value_text(*(const char *const *)field);
    case VALUE_CHART: {
        const struct chart *chart = *(const struct chart *const *)field;
        return (struct value){ chart ? VALUE_CHART : VALUE_ABSENT, UNIT_CHART, .chart = chart };
    }
    default:
        return *(const struct value *)field;
    }
}

size_t columns_find(const struct columns *columns, struct slice key)
{
    for (size_t i = 0; i < columns->count; i++) {
        const char *known = columns->list[i].key;
        if (strncmp(known, key.bytes, key.length) == 0 && (!known[key.length] || same_text(known + key.length, "_ns")))
            return i;
    }
    return SIZE_MAX;
}

size_t columns_default_sort(const struct columns *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->list[i].flags & COLUMN_DEFAULT_SORT)
            return i;
    return SIZE_MAX;
}

bool column_sorts_upwards(const struct column *column)
{
    return column->unit == UNIT_TEXT || column->flags & COLUMN_ASCENDING;
}

void table_set_dull(struct table *table, const char *key, bool dull)
{
    table->dull |= (uint64_t)dull << columns_find(table->columns, slice_of(key));
}

void table_dull_empty_columns(struct table *table)
{
    for (size_t column = 0; column < table->columns->count && table->row_count; column++) {
        size_t row = 0;
        while (row < table->row_count && table_get(table, row, column).type == VALUE_ABSENT)
            row++;
        table->dull |= (uint64_t)(row == table->row_count) << column;
    }
}

struct text_column {
    const struct table *table;
    size_t column;
};

static const char *text_at(const void *context, uint32_t row)
{
    const struct text_column *texts = context;
    struct value value = table_get(texts->table, row, texts->column);
    return value.type == VALUE_TEXT ? value.text : "";
}

static int64_t number_key(struct value value, const struct column *column, bool upwards)
{
    if (value.type != VALUE_INTEGER && value.type != VALUE_REAL)
        return INT64_MAX;
    int64_t key = value.type == VALUE_INTEGER ? value.integer : packed_from_real(value.real);
    if (column->unit == UNIT_NUMBER && value.type == VALUE_INTEGER) /* such a column may hold both types */
        key = packed_from_real((double)key);
    if (column->flags & COLUMN_BY_SIZE && key < 0)
        key = -key;
    return upwards ? key : -key;
}

/* Equal texts get equal keys. */
static void rank_texts(const struct table *table, size_t column, bool upwards, uint32_t *order, int64_t *keys,
                       size_t count)
{
    struct text_column texts = { table, column };
    sort_by_texts(order, count, text_at, &texts);
    const char *previous = "";
    for (size_t i = 0, rank = 0; i < count; i++) {
        const char *text = text_at(&texts, order[i]);
        rank += text != previous && !same_text(text, previous);
        keys[i] = !*text ? INT64_MAX : upwards ? (int64_t)rank : -(int64_t)rank;
        previous = text;
    }
}

struct ordered_names {
    struct text_column names;
    uint32_t *order;
};

static void sort_by_name(void *context, size_t first, size_t end)
{
    const struct ordered_names *rows = context;
    sort_by_texts(rows->order + first, end - first, text_at, &rows->names);
}

static void sort_front(const struct table *table, size_t column, bool reverse, uint32_t *order, size_t count,
                       size_t wanted)
{
    const struct column *about = column == SIZE_MAX ? NULL : &table->columns->list[column];
    bool upwards = (!about || column_sorts_upwards(about)) != reverse;
    int64_t *keys = NEW_UNCLEARED(int64_t, count);
    if (about && about->unit == UNIT_TEXT)
        rank_texts(table, column, upwards, order, keys, count);
    for (size_t i = 0; i < count && (!about || about->unit != UNIT_TEXT); i++)
        keys[i] = about     ? number_key(table_get(table, order[i], column), about, upwards)
                  : upwards ? order[i]
                            : -(int64_t)order[i];
    sort_by_keys(keys, order, count);
    if (table->ties_by_name)
        each_tie(keys, count, wanted, table->is_serial ? 1 : MAX_WORKERS, sort_by_name,
                 &(struct ordered_names){ { table, 0 }, order });
    mem_free(keys);
}

void table_sort(const struct table *table, size_t column, bool reverse, uint32_t *order, size_t count)
{
    sort_front(table, column, reverse, order, count, count);
}

uint32_t *table_top_rows(const struct table *table, size_t column, bool reverse, size_t wanted)
{
    uint32_t *order = order_new(table->row_count);
    sort_front(table, column, reverse, order, table->row_count, MIN(wanted, table->row_count));
    return order;
}
