#include "analysis/table.h"

#include "base/memory.h"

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

struct value table_get_field(const struct table *table, size_t row, const struct column *about)
{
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
        if (table->dull >> column & 1)
            continue;
        size_t row = 0;
        while (row < table->row_count && table_get(table, row, column).type == VALUE_ABSENT)
            row++;
        table->dull |= (uint64_t)(row == table->row_count) << column;
    }
}

uint8_t *table_rows_matching(const struct table *table, const struct pattern *filter, struct error *err)
{
    struct matcher *matcher = matcher_new();
    uint8_t *kept = NEW_UNCLEARED(uint8_t, table->row_count);
    for (uint32_t row = 0; row < table->row_count; row++)
        kept[row] = pattern_keeps(filter, matcher, table_first_text(table, row));
    if (matcher_finish(matcher, err))
        return kept;
    mem_free(kept);
    return NULL;
}
