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

static inline void add_sum(struct tree_sum *sum, const struct tree_sum *more)
{
    sum->count += more->count;
    sum->total_ns += more->total_ns;
    sum->self_ns += more->self_ns;
    sum->device_ns += more->device_ns;
    if (more->outlasts_ns < sum->outlasts_ns)
        return;
    /* Of equals the first stays, in whatever order they are added. */
    if (more->outlasts_ns > sum->outlasts_ns ||
        id_pair(more->slowest.lane, more->slowest.index) < id_pair(sum->slowest.lane, sum->slowest.index)) {
        sum->outlasts_ns = more->outlasts_ns;
        sum->slowest = more->slowest;
    }
}

struct path_sums {
    const struct selection *selection;
    const struct call_paths *paths;
    size_t part_count;
    struct tree_sum *of_part[MAX_WORKERS];
};

static void add_spans(void *context, const struct span_batch *batch, size_t part)
{
    const struct path_sums *all = context;
    const struct lane lane = all->selection->profile->lanes.items[batch->lane];
    const int64_t *self = lane_self_column(&lane), *device = lane.side == SIDE_DEVICE ? lane.dur : lane.device_ns;
    const uint32_t *path_of = all->paths->of_span[batch->lane];
    struct tree_sum *sums = all->of_part[part];
    for (uint32_t k = 0, i = batch->first; k < batch->count; k++, i++) {
        if (batch->rows[k] == NO_ID)
            continue;
        bool is_folded = lane_has_flag(&lane, i, SPAN_FOLDED);
        add_sum(&sums[path_of[i]], &(struct tree_sum){ .count = batch->call_ns[k] != NOT_A_CALL,
                                                       .total_ns = is_folded ? 0 : lane.dur[i],
                                                       .self_ns = self[i],
                                                       .device_ns = is_folded || !device ? 0 : device[i],
                                                       .outlasts_ns = lane.dur[i] + 1,
                                                       .slowest = { batch->lane, i } });
    }
}

/* By path. Free with mem_free. */
static struct tree_sum *sum_paths(const struct selection *selection, const struct call_paths *paths)
{
    size_t path_count = paths->labels.nodes.count;
    struct path_sums all = { selection, paths, .part_count = selection_part_count(selection, path_count) };
    for (size_t part = 0; part < all.part_count; part++)
        all.of_part[part] = mem_zeroed_now(path_count, sizeof(struct tree_sum));
    selection_visit(selection, all.part_count, add_spans, &all);
    for (size_t part = 1; part < all.part_count; part++) {
        for (size_t path = 0; path < path_count; path++)
            add_sum(&all.of_part[0][path], &all.of_part[part][path]);
        mem_free(all.of_part[part]);
    }
    return all.of_part[0];
}

/* The rows are the nodes of a trie of names. */
struct builder {
    const struct selection *selection;
    struct trie names;
    VEC(struct tree_row) rows;
};

static uint32_t child_of(struct builder *builder, uint32_t parent, uint32_t name)
{
    uint32_t row = trie_child(&builder->names, parent, name);
    if (row < builder->rows.count)
        return row;
    struct tree_row child = { { .slowest = NO_SPAN }, naming_text(builder->selection->naming, name), .parent = parent };
    if (parent != NO_ID) {
        builder->rows.items[parent].has_children = true;
        child.depth = builder->rows.items[parent].depth + 1;
    }
    return (uint32_t)VEC_PUSH(builder->rows, child);
}

static void builder_free(struct builder *builder)
{
    trie_free(&builder->names);
    VEC_FREE(builder->rows);
}

/* Each path that has spans in scope, or leads to some, goes into the row that its names spell. */
static void add_paths(struct builder *builder, const struct call_paths *paths)
{
    const struct selection *selection = builder->selection;
    const struct trie_node *nodes = paths->labels.nodes.items;
    size_t count = paths->labels.nodes.count;
    struct tree_sum *sums = sum_paths(selection, paths);
    uint8_t *is_needed = NEW_ARRAY(uint8_t, count);
    for (size_t path = count; path--;) {
        is_needed[path] |= sums[path].outlasts_ns > 0;
        if (nodes[path].parent != NO_ID)
            is_needed[nodes[path].parent] |= is_needed[path];
    }
    uint32_t *rows = NEW_UNCLEARED(uint32_t, count);
    for (size_t path = 0; path < count; path++) {
        if (!is_needed[path])
            continue;
        struct named_label label = naming_label(selection->naming, nodes[path].id);
        bool by_op = selection->by == BY_OP && kind_side(label.kind) != SIDE_DEVICE;
        rows[path] = child_of(builder, nodes[path].parent == NO_ID ? NO_ID : rows[nodes[path].parent],
                              by_op ? label.op : label.name);
        if (sums[path].outlasts_ns)
            add_sum(&builder->rows.items[rows[path]].sum, &sums[path]);
    }
    mem_free(rows);
    mem_free(is_needed);
    mem_free(sums);
}

/* A row with no call in scope is only a way to others, and shows their sum. */
static void fill_passages(struct builder *builder)
{
    for (size_t i = builder->rows.count; i--;) {
        const struct tree_row *row = &builder->rows.items[i];
        struct tree_sum *above = row->parent == NO_ID ? NULL : &builder->rows.items[row->parent].sum;
        if (above && !above->outlasts_ns) {
            above->total_ns += row->sum.total_ns;
            above->device_ns += row->sum.device_ns;
        }
    }
}

/* Device time includes that of the rows below, so under a call of the same name it has been counted already. */
static int64_t uncounted_device_ns(const struct builder *builder, uint32_t row)
{
    const struct trie_node *nodes = builder->names.nodes.items;
    for (uint32_t at = nodes[row].parent, callers = 0; at != NO_ID && callers < MOST_CALLERS; callers++) {
        if (nodes[at].id == nodes[row].id && builder->rows.items[at].sum.outlasts_ns)
            return 0;
        at = nodes[at].parent;
    }
    return builder->rows.items[row].sum.device_ns;
}

static void invert(struct builder *builder)
{
    const struct trie_node *nodes = builder->names.nodes.items;
    struct builder inverted = { .selection = builder->selection };
    for (uint32_t i = 0; i < builder->rows.count && !cancel_requested(); i++) {
        struct tree_sum callee = builder->rows.items[i].sum;
        if (!callee.outlasts_ns)
            continue;
        callee.total_ns = callee.self_ns;
        callee.self_ns = 0;
        callee.device_ns = callee.device_ns ? uncounted_device_ns(builder, i) : 0;
        uint32_t index = NO_ID;
        for (uint32_t at = i, callers = 0; at != NO_ID && callers <= MOST_CALLERS; at = nodes[at].parent, callers++) {
            index = child_of(&inverted, index, nodes[at].id);
            add_sum(&inverted.rows.items[index].sum, &callee);
        }
        inverted.rows.items[index].sum.self_ns += callee.total_ns;
    }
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

struct table *tree_table(const struct query *query, const struct call_paths *paths, bool inverted, struct error *err)
{
    const struct profile *profile = query->profile;
    struct selection *selection =
        selection_new(query, profile_span_count(profile, SIDE_HOST) ? 1U << SIDE_HOST : default_side(profile), err);
    if (!selection)
        return NULL;
    struct builder builder = { .selection = selection };
    add_paths(&builder, paths);
    if (inverted)
        invert(&builder);
    else
        fill_passages(&builder);
    struct table *table = cancel_check(err) ? make_table(&builder, inverted) : NULL;
    builder_free(&builder);
    selection_free(selection);
    return table;
}

uint32_t *tree_order(const struct table *table, size_t column, bool reverse)
{
    size_t count = table->row_count;
    bool by_name = column == SIZE_MAX || columns[column].unit == UNIT_TEXT;
    uint32_t *sorted = by_name ? order_new(count) : table_top_rows(table, column, reverse, count);
    if (by_name)
        sort_by_texts(sorted, count, name_at, table);
    uint32_t *first_child = ids_new(count + 1), *next_sibling = ids_new(count),
             *parents = NEW_UNCLEARED(uint32_t, count);
    for (size_t row = 0; row < count; row++) /* in sorted order, the rows themselves would be slow to reach */
        parents[row] = TABLE_ROW(table, struct tree_row, row)->parent;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = sorted[by_name && reverse ? i : count - 1 - i], parent = parents[row];
        uint32_t *first = &first_child[parent == NO_ID ? count : parent];
        next_sibling[row] = *first;
        *first = row;
    }
    for (uint32_t row = first_child[count], placed = 0; row != NO_ID;) {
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
