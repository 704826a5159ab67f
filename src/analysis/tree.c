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
    return value_real(percent(TABLE_ROW(table, struct tree_row, row)->total_ns, tree->whole_ns) / 100, UNIT_BAR);
}

#define NODE(member) FIELD(struct tree_row, member)
static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN | COLUMN_PEOPLE_ONLY, "Indented under its caller",
      .get = get_indented_name },
    { "path", "Path", UNIT_TEXT, 0, "Names from the root down, joined by semicolons", .get = get_path },
    { "depth", "Depth", UNIT_COUNT, 0, "0 for a root", NODE(depth) },
    { "count", "Count", UNIT_COUNT, COLUMN_MAIN, "Calls in scope by this path", NODE(count) },
    { "total_ns", "Total", UNIT_NS, COLUMN_MAIN | COLUMN_DEFAULT_SORT,
      "Their length; inverted, the self time that came by this path", NODE(total_ns) },
    { "bar", "", UNIT_BAR, COLUMN_MAIN, "Total, against that of all roots", .get = get_bar },
    { "self_ns", "Self", UNIT_NS, COLUMN_MAIN, "Time that no row below this one has", NODE(self_ns) },
    { "device_ns", "Device", UNIT_NS, COLUMN_MAIN, "Device work launched from inside them", NODE(device_ns) },
};
const struct columns tree_columns = COLUMNS(columns);

struct builder {
    const struct selection *selection;
    VEC(struct tree_row) rows;
    VEC(int64_t) slowest_ns;
    struct tuple_index children;
    uint32_t latest;      /* the row found last */
    uint32_t **span_rows; /* by lane and span; filled as they are needed */
    VEC(uint32_t) climbed;
};

static inline bool is_child(const struct builder *builder, uint32_t row, uint32_t parent, uint32_t name)
{
    return row < builder->rows.count && builder->rows.items[row].parent == parent &&
           builder->rows.items[row].name_id == name;
}

static uint32_t add_child(struct builder *builder, uint32_t parent, uint32_t name)
{
    struct tree_row child = {
        .name = naming_text(builder->selection->naming, name), .parent = parent, .name_id = name, .slowest = NO_SPAN
    };
    if (parent != NO_ID) {
        builder->rows.items[parent].has_children = true;
        child.depth = builder->rows.items[parent].depth + 1;
    }
    VEC_PUSH(builder->slowest_ns, -1);
    return (uint32_t)VEC_PUSH(builder->rows, child);
}

static uint32_t child_of(struct builder *builder, uint32_t parent, uint32_t name)
{
    /* A step usually repeats the first, which made the rows. */
    if (is_child(builder, builder->latest + 1, parent, name))
        return ++builder->latest;
    for (uint32_t attempt = 0, key[2] = { parent, name };; attempt++) {
        uint32_t *row = tuple_index_at(&builder->children, name, key, sizeof key, attempt);
        if (*row == NO_ID)
            *row = add_child(builder, parent, name);
        if (is_child(builder, *row, parent, name))
            return builder->latest = *row;
    }
}

static uint32_t name_of(const struct builder *builder, const struct lane *lane, uint32_t i)
{
    struct named_label label = naming_label(builder->selection->naming, lane->label[i]);
    return builder->selection->by == BY_OP && lane->side != SIDE_DEVICE ? label.op : label.name;
}

static uint32_t row_of_span(struct builder *builder, struct span_ref span)
{
    const struct lane *lane = profile_lane(builder->selection->profile, span);
    if (!builder->span_rows[span.lane])
        builder->span_rows[span.lane] = ids_new(lane->count);
    uint32_t *rows = builder->span_rows[span.lane], at = span.index;
    for (; at != NO_ID && rows[at] == NO_ID; at = lane_parent(lane, at))
        VEC_PUSH(builder->climbed, at);
    uint32_t row = at == NO_ID ? NO_ID : rows[at];
    while (builder->climbed.count) {
        at = builder->climbed.items[--builder->climbed.count];
        row = rows[at] =
            lane_has_flag(lane, at, SPAN_FOLDED) ? row : child_of(builder, row, name_of(builder, lane, at));
    }
    return row;
}

static void note_slowest(struct builder *builder, uint32_t row, int64_t call_ns, struct span_ref span)
{
    if (call_ns > builder->slowest_ns.items[row]) {
        builder->slowest_ns.items[row] = call_ns;
        builder->rows.items[row].slowest = span;
    }
}

static void add_lane(struct builder *builder, uint32_t l)
{
    const struct lane *lane = &builder->selection->profile->lanes.items[l];
    const int64_t *self = lane_self_column(lane);
    struct span_batch batch;
    EACH_BATCH(batch, builder->selection, l) {
        for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
            if (batch.rows[k] == NO_ID)
                continue;
            struct span_ref span = { l, i }, launch = lane_launch(lane, i);
            uint32_t index = lane->side != SIDE_DEVICE
                                 ? row_of_span(builder, span)
                                 : child_of(builder, launch.lane == NO_ID ? NO_ID : row_of_span(builder, launch),
                                            name_of(builder, lane, i));
            struct tree_row *row = &builder->rows.items[index];
            /* NOLINTNEXTLINE(*NullDereference): the row was made just above */
            row->count += batch.call_ns[k] != NOT_A_CALL;
            row->self_ns += self[i];
            note_slowest(builder, index, lane->dur[i], span);
            if (lane_has_flag(lane, i, SPAN_FOLDED))
                continue;
            row->total_ns += lane->dur[i];
            row->device_ns += lane->side == SIDE_DEVICE ? lane->dur[i] : lane->device_ns ? lane->device_ns[i] : 0;
        }
    }
}

/* A row with no call in scope is only a way to others, and shows their sum. */
static void fill_passages(struct builder *builder)
{
    for (size_t i = builder->rows.count; i--;) {
        const struct tree_row *row = &builder->rows.items[i];
        struct tree_row *parent = row->parent == NO_ID ? NULL : &builder->rows.items[row->parent];
        if (parent && parent->slowest.lane == NO_ID) {
            parent->total_ns += row->total_ns;
            parent->device_ns += row->device_ns;
        }
    }
}

static void builder_free(struct builder *builder)
{
    for (size_t l = 0; builder->span_rows && l < builder->selection->profile->lanes.count; l++)
        mem_free(builder->span_rows[l]);
    mem_free(builder->span_rows);
    VEC_FREE(builder->rows);
    VEC_FREE(builder->slowest_ns);
    VEC_FREE(builder->climbed);
    tuple_index_free(&builder->children);
}

/* Device time includes that of the rows below, so under a call of the same name it has been counted already. */
static int64_t uncounted_device_ns(const struct builder *builder, const struct tree_row *row)
{
    for (uint32_t at = row->parent, callers = 0; at != NO_ID && callers < MOST_CALLERS; callers++) {
        const struct tree_row *caller = &builder->rows.items[at];
        if (caller->name_id == row->name_id && caller->slowest.lane != NO_ID)
            return 0;
        at = caller->parent;
    }
    return row->device_ns;
}

static void invert(struct builder *builder)
{
    struct builder inverted = { .selection = builder->selection };
    for (uint32_t i = 0; i < builder->rows.count && !cancel_requested(); i++) {
        const struct tree_row *callee = &builder->rows.items[i];
        int64_t device_ns = callee->device_ns ? uncounted_device_ns(builder, callee) : 0;
        uint32_t index = NO_ID;
        for (uint32_t at = i, callers = 0; callee->slowest.lane != NO_ID && at != NO_ID && callers <= MOST_CALLERS;
             callers++) {
            index = child_of(&inverted, index, builder->rows.items[at].name_id);
            struct tree_row *row = &inverted.rows.items[index];
            row->count += callee->count;
            row->total_ns += callee->self_ns;
            row->device_ns += device_ns;
            note_slowest(&inverted, index, builder->slowest_ns.items[i], callee->slowest);
            at = builder->rows.items[at].parent;
        }
        if (index != NO_ID)
            inverted.rows.items[index].self_ns += callee->self_ns;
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
        row->device_ns = has_device ? row->device_ns : ABSENT;
        tree->whole_ns += row->parent == NO_ID ? row->total_ns : 0;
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

struct table *tree_table(const struct query *query, bool inverted, struct error *err)
{
    const struct profile *profile = query->profile;
    struct selection *selection =
        selection_new(query, profile_span_count(profile, SIDE_HOST) ? 1U << SIDE_HOST : default_side(profile), err);
    if (!selection)
        return NULL;
    struct builder builder = { .selection = selection, .span_rows = NEW_ARRAY(uint32_t *, profile->lanes.count) };
    for (uint32_t l = 0; l < profile->lanes.count; l++)
        add_lane(&builder, l);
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
