/* The order of a tree's rows. Each row is placed by how many come before it under its parent, so the work is in
 * proportion to the rows asked for. */
#include "analysis/tree.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"

struct placing {
    uint32_t parent; /* among the rows asked for, with the top after the last */
    uint32_t size;   /* itself, and the rows under it */
    uint32_t place;  /* at first from its parent's */
    uint32_t placed; /* of the rows under it */
};

/* At least the first WANTED are in order. */
static uint32_t *sort_siblings(const struct table *table, const uint32_t *rows, size_t count, size_t column,
                               bool reverse, size_t wanted)
{
    if (column != SIZE_MAX && tree_columns.list[column].unit != UNIT_TEXT)
        return table_top_rows_among(table, rows, count, column, reverse, wanted);
    uint32_t *sorted = memcpy(NEW_UNCLEARED(uint32_t, count), rows, count * sizeof *rows);
    sort_by_texts(sorted, count, table->tie_name, table);
    for (size_t low = 0, high = count; reverse && low + 1 < high; low++) {
        uint32_t row = sorted[low];
        sorted[low] = sorted[--high];
        sorted[high] = row;
    }
    return sorted;
}

uint32_t *tree_order(const struct table *table, const uint32_t *rows, size_t count, size_t column, bool reverse)
{
    struct placing *all = NEW_UNCLEARED(struct placing, count + 1);
    uint32_t *index_of_row = NEW_UNCLEARED(uint32_t, table->row_count), *order = NEW_UNCLEARED(uint32_t, count);
    all[count] = (struct placing){ .size = 1 };
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows ? rows[i] : i, parent = tree_row_at(table, row)->parent;
        index_of_row[row] = i;
        all[i] = (struct placing){ parent == NO_ID ? (uint32_t)count : index_of_row[parent], .size = 1 };
    }
    for (size_t i = count; i--;)
        all[all[i].parent].size += all[i].size;
    size_t sibling_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (all[all[i].parent].size > all[i].size + 1)
            order[sibling_count++] = rows ? rows[i] : i;
    uint32_t *sorted = sort_siblings(table, order, sibling_count, column, reverse, sibling_count);
    for (size_t i = 0, end = cancel_requested() ? 0 : sibling_count; i < end; i++) {
        struct placing *own = &all[index_of_row[sorted[i]]];
        own->place = all[own->parent].placed;
        all[own->parent].placed += own->size;
    }
    for (uint32_t i = 0; i < count; i++) {
        all[i].place += all[i].parent == count ? 0 : all[all[i].parent].place + 1;
        order[all[i].place] = rows ? rows[i] : i;
    }
    mem_free(sorted);
    mem_free(index_of_row);
    mem_free(all);
    return order;
}

uint32_t *tree_first_rows(const struct table *table, size_t column, bool reverse, size_t wanted, size_t *count)
{
    uint32_t *rows = NEW_UNCLEARED(uint32_t, table->row_count);
    size_t root_count = 0;
    for (uint32_t row = 0; row < table->row_count; row++)
        if (tree_row_at(table, row)->parent == NO_ID)
            rows[root_count++] = row;
    uint32_t *roots = wanted < root_count ? sort_siblings(table, rows, root_count, column, reverse, wanted) : NULL;
    uint8_t *is_kept = NEW_ARRAY(uint8_t, table->row_count);
    for (size_t i = 0; i < MIN(wanted, root_count); i++)
        is_kept[roots ? roots[i] : rows[i]] = true;
    *count = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        uint32_t parent = tree_row_at(table, row)->parent;
        is_kept[row] |= parent != NO_ID && is_kept[parent];
        rows[*count] = row;
        *count += is_kept[row];
    }
    uint32_t *order = tree_order(table, rows, *count, column, reverse);
    mem_free(is_kept);
    mem_free(roots);
    mem_free(rows);
    return order;
}
