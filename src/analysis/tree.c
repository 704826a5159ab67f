#include "analysis/tree.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "base/sort.h"

enum { DEEPEST_INDENT = 40 };

const char *tree_path(const struct table *table, size_t row)
{
    struct buffer *text = &((struct tree *)table->context)->text;
    size_t length = 0;
    for (size_t at = row; at != NO_ID; at = TABLE_ROW(table, struct tree_row, at)->parent)
        length += strlen(TABLE_ROW(table, struct tree_row, at)->name) + 1;
    text->length = 0;
    char *end = buffer_reserve(text, length) + length;
    for (size_t at = row; at != NO_ID; at = TABLE_ROW(table, struct tree_row, at)->parent) {
        const char *name = TABLE_ROW(table, struct tree_row, at)->name;
        *--end = at == row ? '\0' : ';';
        for (size_t i = strlen(name); i--;)
            *--end = name[i] == ';' ? ':' : name[i];
    }
    return end;
}

static struct value get_path(const struct table *table, size_t row)
{
    return value_text(tree_path(table, row));
}

static struct value get_indented_name(const struct table *table, size_t index)
{
    struct tree *tree = table->context;
    const struct tree_row *row = TABLE_ROW(table, struct tree_row, index);
    const char *mark = !tree->open ? "" : !row->has_children ? "  " : tree->open[index] ? "- " : "+ ";
    tree->text.length = 0;
    buffer_printf(&tree->text, "%*s%s%s", (int)MIN(row->depth, DEEPEST_INDENT) * (tree->open ? 1 : 2), "", mark,
                  row->name);
    return value_text(buffer_text(&tree->text));
}

static struct value get_bar(const struct table *table, size_t row)
{
    const struct tree *tree = table->context;
    return value_real(percent(TABLE_ROW(table, struct tree_row, row)->sum.total_ns, tree->whole_ns) / 100, UNIT_BAR);
}

#define NODE(member) FIELD(struct tree_row, member)
static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN | COLUMN_PEOPLE_ONLY, "Indented under its caller",
      .get = get_indented_name },
    { "path", "Path", UNIT_TEXT, 0, "Names from the root down, joined by semicolons", .get = get_path },
    { "depth", "Depth", UNIT_COUNT, 0, "0 for a root", NODE(depth) },
    { "count", "Count", UNIT_COUNT, COLUMN_MAIN, "Calls in scope by this path", NODE(sum.count) },
    { "total_ns", "Total", UNIT_NS, COLUMN_MAIN | COLUMN_DEFAULT_SORT,
      "Their length; inverted, the self time that came by this path", NODE(sum.total_ns) },
    { "bar", "", UNIT_BAR, COLUMN_MAIN, "Total, against that of all roots", .get = get_bar },
    { "self_ns", "Self", UNIT_NS, COLUMN_MAIN, "Time that no row below this one has", NODE(sum.self_ns) },
    { "device_ns", "Device", UNIT_NS, COLUMN_MAIN, "Device work launched from inside them", NODE(sum.device_ns) },
};
const struct columns tree_columns = COLUMNS(columns);

struct builder {
    const struct selection *selection;
    VEC(struct tree_row) rows;
    VEC(uint32_t) name_ids; /* by row */
};

static uint32_t add_row(struct builder *builder, uint32_t parent, uint32_t name)
{
    struct tree_row child = { { .slowest = NO_SPAN }, naming_text(builder->selection->naming, name), .parent = parent };
    if (parent != NO_ID) {
        builder->rows.items[parent].has_children = true;
        child.depth = builder->rows.items[parent].depth + 1;
    }
    VEC_PUSH(builder->name_ids, name);
    return (uint32_t)VEC_PUSH(builder->rows, child);
}

static void builder_free(struct builder *builder)
{
    VEC_FREE(builder->name_ids);
    VEC_FREE(builder->rows);
}

/* Each path that has spans in scope, or leads to some, goes into the row that its names spell. */
static void add_paths(struct builder *builder, const struct path_sums *sums, const uint8_t *labels_kept)
{
    uint8_t *is_needed = path_sums_needed(sums, labels_kept);
    uint32_t *rows = ids_new(sums->names.nodes.count);
    VEC_RESERVE(builder->rows, sums->names.nodes.count);
    for (size_t path = 0; path < sums->paths->labels.nodes.count; path++) {
        if (!is_needed[path])
            continue;
        struct trie_node node = sums->names.nodes.items[sums->names_of_path[path]];
        uint32_t *row = &rows[sums->names_of_path[path]];
        if (*row == NO_ID)
            *row = add_row(builder, node.parent == NO_ID ? NO_ID : rows[node.parent], node.id);
        if (path_has_spans(sums, labels_kept, path))
            path_sum_add(&builder->rows.items[*row].sum, &sums->of_path[path]);
    }
    mem_free(rows);
    mem_free(is_needed);
}

/* A row with no call in scope is only a way to others, and shows their sum. */
static void fill_passages(struct builder *builder)
{
    for (size_t i = builder->rows.count; i--;) {
        const struct tree_row *row = &builder->rows.items[i];
        struct path_sum *above = row->parent == NO_ID ? NULL : &builder->rows.items[row->parent].sum;
        if (above && !above->outlasts_ns) {
            above->total_ns += row->sum.total_ns;
            above->device_ns += row->sum.device_ns;
        }
    }
}

/* Device time includes that of the rows below, so under a call of the same name it has been counted already. */
static int64_t uncounted_device_ns(const struct builder *builder, uint32_t row)
{
    const struct tree_row *rows = builder->rows.items;
    const uint32_t *name_ids = builder->name_ids.items;
    for (uint32_t at = rows[row].parent, callers = 0; at != NO_ID && callers < MOST_CALLERS; callers++) {
        if (name_ids[at] == name_ids[row] && rows[at].sum.outlasts_ns)
            return 0;
        at = rows[at].parent;
    }
    return rows[row].sum.device_ns;
}

static void invert(struct builder *builder)
{
    const struct tree_row *rows = builder->rows.items;
    const uint32_t *name_ids = builder->name_ids.items;
    struct builder inverted = { .selection = builder->selection };
    struct trie chains = { 0 }; /* whose nodes are its rows */
    for (uint32_t i = 0; i < builder->rows.count && !cancel_requested(); i++) {
        struct path_sum callee = rows[i].sum;
        if (!callee.outlasts_ns)
            continue;
        callee.total_ns = callee.self_ns;
        callee.self_ns = 0;
        callee.device_ns = callee.device_ns ? uncounted_device_ns(builder, i) : 0;
        uint32_t index = NO_ID;
        for (uint32_t at = i, callers = 0; at != NO_ID && callers <= MOST_CALLERS; at = rows[at].parent, callers++) {
            uint32_t callee_row = index;
            index = trie_child(&chains, callee_row, name_ids[at]);
            if (index >= inverted.rows.count)
                add_row(&inverted, callee_row, name_ids[at]);
            path_sum_add(&inverted.rows.items[index].sum, &callee);
        }
        inverted.rows.items[index].sum.self_ns += callee.total_ns;
    }
    trie_free(&chains);
    builder_free(builder);
    *builder = inverted;
}

static void tree_free(void *context)
{
    buffer_free(&((struct tree *)context)->text);
    mem_free(context);
}

static const char *name_at(const void *context, uint32_t row)
{
    return TABLE_ROW((const struct table *)context, struct tree_row, row)->name;
}

static struct table *make_table(struct builder *builder, bool inverted)
{
    struct table *table = table_new(&tree_columns, 0, sizeof(struct tree_row));
    mem_free(table->rows);
    table->rows = builder->rows.items;
    table->row_count = builder->rows.count;
    builder->rows.items = NULL;
    struct tree *tree = NEW(struct tree);
    table->context = tree;
    table->free_context = tree_free;
    table->is_serial = true;
    table->tie_name = name_at;
    tree->sides = builder->selection->sides;
    tree->is_inverted = inverted;
    bool has_device = profile_span_count(builder->selection->profile, SIDE_DEVICE) > 0;
    for (size_t i = 0; i < table->row_count; i++) {
        struct tree_row *row = TABLE_ROW(table, struct tree_row, i);
        row->sum.device_ns = has_device ? row->sum.device_ns : ABSENT;
        tree->whole_ns += row->parent == NO_ID ? row->sum.total_ns : 0;
    }
    table_set_dull(table, "path", true);
    table_set_dull(table, "depth", true);
    table_set_dull(table, "self_ns", inverted);
    table_set_dull(table, "device_ns", !has_device || tree->sides == 1U << SIDE_DEVICE);
    table->caption =
        arena_printf(&table->arena, "%s · %s · %s · %s", sides_name(tree->sides), inverted ? "callers" : "top down",
                     format_plural((int64_t)table->row_count, "row").text, format_ns((double)tree->whole_ns).text);
    return table;
}

static struct table *build(const struct path_sums *sums, const uint8_t *labels_kept, bool inverted, struct error *err)
{
    struct builder builder = { .selection = sums->selection };
    add_paths(&builder, sums, labels_kept);
    if (inverted)
        invert(&builder);
    else
        fill_passages(&builder);
    struct table *table = cancel_check(err) ? make_table(&builder, inverted) : NULL;
    builder_free(&builder);
    return table;
}

struct table *tree_table(const struct query *query, const struct call_paths *paths, bool inverted, struct error *err)
{
    struct call_paths *own = paths ? NULL : call_paths_new(query->naming, err);
    struct path_sums *sums = paths || own ? path_sums_new(query, paths ? paths : own, err) : NULL;
    struct table *table = sums ? build(sums, NULL, inverted, err) : NULL;
    path_sums_free(sums);
    call_paths_free(own);
    return table;
}

struct table *tree_table_of(const struct query *query, const struct path_sums *sums, bool inverted, struct error *err)
{
    if (query->scope->filter && sums->selection->call_ns) /* it changes which kernels make a call */
        return tree_table(query, sums->paths, inverted, err);
    uint8_t *kept = naming_filter(query->naming, query->scope->filter, err);
    struct table *table = kept ? build(sums, kept, inverted, err) : NULL;
    mem_free(kept);
    return table;
}

uint32_t *tree_order(const struct table *table, const uint32_t *rows, size_t count, size_t column, bool reverse)
{
    size_t top = table->row_count; /* stands for the parent of the roots */
    bool by_name = column == SIZE_MAX || columns[column].unit == UNIT_TEXT;
    uint32_t *sorted =
        table_top_rows_among(table, rows, count, by_name ? SIZE_MAX : column, reverse && !by_name, count);
    if (by_name)
        sort_by_texts(sorted, count, name_at, table);
    uint32_t *first_child = ids_new(top + 1), *next_sibling = ids_new(top), *parents = NEW_UNCLEARED(uint32_t, top);
    for (size_t i = 0; i < count; i++) /* in sorted order, the rows themselves would be slow to reach */
        parents[rows ? rows[i] : i] = TABLE_ROW(table, struct tree_row, rows ? rows[i] : i)->parent;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = sorted[by_name && reverse ? i : count - 1 - i], parent = parents[row];
        uint32_t *first = &first_child[parent == NO_ID ? top : parent];
        next_sibling[row] = *first;
        *first = row;
    }
    for (uint32_t row = first_child[top], placed = 0; row != NO_ID;) {
        sorted[placed++] = row;
        uint32_t next = first_child[row];
        for (; next == NO_ID && row != NO_ID; row = parents[row])
            next = next_sibling[row];
        row = next;
    }
    mem_free(parents);
    mem_free(first_child);
    mem_free(next_sibling);
    return sorted;
}
