#include "analysis/tree.h"

#include "base/minmax.h"
#include "base/progress.h"

enum { DEEPEST_INDENT = 40, PATHS_BETWEEN_CHECKS = 4096 };

const char *tree_path(const struct table *table, size_t row)
{
    struct buffer *text = &((struct tree *)table->context)->text;
    size_t length = 0;
    for (size_t at = row; at != NO_ID; at = tree_row_at(table, at)->parent)
        length += strlen(tree_name(table, at)) + 1;
    text->length = 0;
    char *end = buffer_reserve(text, length) + length;
    for (size_t at = row; at != NO_ID; at = tree_row_at(table, at)->parent) {
        const char *name = tree_name(table, at);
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
    const struct tree_row *row = tree_row_at(table, index);
    const char *mark = !tree->open ? "" : !row->descendants && !row->is_cut ? "  " : tree->open[index] ? "- " : "+ ";
    tree->text.length = 0;
    buffer_printf(&tree->text, "%*s%s%s", MIN((int)row->depth, DEEPEST_INDENT) * (tree->open ? 1 : 2), "", mark,
                  tree_name(table, index));
    return value_text(buffer_text(&tree->text));
}

#define GETTER(key, expression)                                            \
    static struct value get_##key(const struct table *table, size_t index) \
    {                                                                      \
        const struct tree_row *row = tree_row_at(table, index);            \
        return expression;                                                 \
    }
#define TREE ((const struct tree *)table->context)
GETTER(depth, value_integer(row->depth, UNIT_COUNT))
GETTER(count, value_integer(row->sum->count, UNIT_COUNT))
GETTER(total_ns, value_integer(row->sum->total_ns, UNIT_NS))
GETTER(bar, value_real(percent(row->sum->total_ns, TREE->whole_ns) / 100, UNIT_BAR))
GETTER(self_ns, value_integer(row->sum->self_ns, UNIT_NS))
GETTER(device_ns, value_integer(TREE->has_device ? row->sum->device_ns : ABSENT, UNIT_NS))

static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN | COLUMN_PEOPLE_ONLY, "Indented under its caller",
      .get = get_indented_name },
    { "path", "Path", UNIT_TEXT, 0, "Names from the root down, joined by semicolons", .get = get_path },
    { "depth", "Depth", UNIT_COUNT, 0, "0 for a root", .get = get_depth },
    { "count", "Count", UNIT_COUNT, COLUMN_MAIN, "Calls in scope by this path", .get = get_count },
    { "total_ns", "Total", UNIT_NS, COLUMN_MAIN | COLUMN_DEFAULT_SORT,
      "Their length; inverted, the self time that came by this path", .get = get_total_ns },
    { "bar", "", UNIT_BAR, COLUMN_MAIN, "Total, against that of all roots", .get = get_bar },
    { "self_ns", "Self", UNIT_NS, COLUMN_MAIN, "Time that no row below this one has", .get = get_self_ns },
    { "device_ns", "Device", UNIT_NS, COLUMN_MAIN, "Device work launched from inside them", .get = get_device_ns },
};
const struct columns tree_columns = COLUMNS(columns);

static const struct path_sum no_calls = { .slowest = { NO_ID, NO_ID } };

struct builder {
    VEC(struct tree_row) rows;
    struct arena sums;
    bool is_cut; /* rows may be missing */
};

static inline uint32_t add_row(struct builder *builder, uint32_t parent, uint32_t name)
{
    uint32_t depth = parent == NO_ID ? 0 : builder->rows.items[parent].depth + 1U;
    return (uint32_t)VEC_PUSH(builder->rows,
                              (struct tree_row){ &no_calls, name, parent, .depth = depth & UINT32_MAX >> 3 });
}

static inline struct path_sum *own_sum(struct builder *builder, uint32_t index)
{
    struct tree_row *row = &builder->rows.items[index];
    if (!row->owns_sum)
        row->sum = memcpy(ARENA_NEW(&builder->sums, struct path_sum, 1), row->sum, sizeof *row->sum);
    row->owns_sum = true;
    return (struct path_sum *)row->sum;
}

/* SUM outlives the table. */
static inline void add_to_row(struct builder *builder, uint32_t row, const struct path_sum *sum)
{
    if (builder->rows.items[row].sum == &no_calls)
        builder->rows.items[row].sum = sum;
    else
        path_sum_add(own_sum(builder, row), sum);
}

static void builder_free(struct builder *builder)
{
    VEC_FREE(builder->rows);
    arena_free(&builder->sums);
}

/* Each path that has spans in scope, or leads to some, goes into the row that its names spell. */
static void add_paths(struct builder *builder, const struct path_sums *sums, const uint8_t *labels_kept)
{
    uint8_t *is_needed = path_sums_needed(sums, labels_kept);
    uint32_t *rows = ids_new(sums->names.nodes.count);
    VEC_RESERVE(builder->rows, sums->names.nodes.count);
    for (size_t path = 0;
         path < sums->paths->labels.nodes.count && (path % PATHS_BETWEEN_CHECKS || !cancel_requested()); path++) {
        if (!is_needed[path])
            continue;
        struct trie_node node = sums->names.nodes.items[sums->names_of_path[path]];
        uint32_t *row = &rows[sums->names_of_path[path]];
        if (*row == NO_ID)
            *row = add_row(builder, node.parent == NO_ID ? NO_ID : rows[node.parent], node.id);
        if (path_has_spans(sums, labels_kept, path)) {
            add_to_row(builder, *row, &sums->of_path[path]);
            builder->rows.items[*row].has_calls = true;
        }
        if (sums->is_cut && sums->is_cut[path])
            builder->rows.items[*row].is_cut = true;
    }
    mem_free(rows);
    mem_free(is_needed);
}

/* Device time includes that of the rows below, so under a call of the same name it has been counted already. */
static int64_t uncounted_device_ns(const struct builder *builder, uint32_t row)
{
    const struct tree_row *rows = builder->rows.items;
    for (uint32_t at = rows[row].parent, callers = 0; at != NO_ID && callers < MOST_CALLERS; callers++) {
        if (rows[at].name_id == rows[row].name_id && rows[at].has_calls)
            return 0;
        at = rows[at].parent;
    }
    return rows[row].sum->device_ns;
}

struct inversion {
    struct builder builder;
    struct trie chains; /* whose nodes are its rows */
    struct trie known;  /* the end of a caller's chain, and the name of its callee */
    VEC(uint32_t) ends; /* by node of that: the end of the callee's chain */
};

static inline uint32_t caller_row(struct inversion *inversion, uint32_t callee, uint32_t name)
{
    uint32_t row = trie_child(&inversion->chains, callee, name);
    return row < inversion->builder.rows.count ? row : add_row(&inversion->builder, callee, name);
}

/* The inverted row at the far end of a row's callers. It follows from that of its caller, where there is one. */
static uint32_t chain_end(struct inversion *inversion, const struct tree_row *rows, uint32_t row, uint32_t callers_end)
{
    bool may_recur = rows[row].depth > MOST_CALLERS && callers_end != NO_ID;
    uint32_t known = may_recur ? trie_child(&inversion->known, callers_end, rows[row].name_id) : NO_ID, end = NO_ID;
    if (known < inversion->ends.count)
        return inversion->ends.items[known];
    for (uint32_t at = row, callers = 0; at != NO_ID && callers <= MOST_CALLERS; at = rows[at].parent, callers++)
        end = caller_row(inversion, end, rows[at].name_id);
    if (may_recur)
        VEC_PUSH(inversion->ends, end);
    return end;
}

/* Each row's self time goes to the end of its chain, and is then handed up. */
static void invert(struct builder *builder, bool only_roots)
{
    const struct tree_row *rows = builder->rows.items;
    struct inversion inversion = { .builder.is_cut = only_roots };
    uint32_t *ends = ids_new(builder->rows.count);
    for (uint32_t i = 0; i < builder->rows.count && !cancel_requested(); i++) {
        if (!rows[i].has_calls)
            continue;
        struct path_sum callee = *rows[i].sum;
        callee.total_ns = callee.self_ns;
        callee.device_ns = callee.device_ns ? uncounted_device_ns(builder, i) : 0;
        ends[i] = only_roots ? caller_row(&inversion, NO_ID, rows[i].name_id)
                             : chain_end(&inversion, rows, i, rows[i].parent == NO_ID ? NO_ID : ends[rows[i].parent]);
        if (only_roots && rows[i].parent != NO_ID) {
            inversion.builder.rows.items[ends[i]].is_cut = true;
            callee.self_ns = 0;
        }
        path_sum_add(own_sum(&inversion.builder, ends[i]), &callee);
    }
    mem_free(ends);
    trie_free(&inversion.chains);
    trie_free(&inversion.known);
    VEC_FREE(inversion.ends);
    builder_free(builder);
    *builder = inversion.builder;
}

/* Top down, a row with no call in scope is only a way to others, and shows their sum. Returns the roots' total. */
static int64_t hand_up(struct builder *builder, bool inverted)
{
    struct tree_row *rows = builder->rows.items;
    int64_t whole_ns = 0;
    for (size_t i = builder->rows.count; i--;) {
        uint32_t parent = rows[i].parent;
        if (parent == NO_ID) {
            whole_ns += rows[i].sum->total_ns;
            continue;
        }
        rows[parent].descendants += rows[i].descendants + 1;
        if (inverted) {
            struct path_sum handed = *rows[i].sum;
            handed.self_ns = 0;
            path_sum_add(own_sum(builder, parent), &handed);
        } else if (!rows[parent].has_calls && !rows[i].has_calls) {
            add_to_row(builder, parent, rows[i].sum);
        } else if (!rows[parent].has_calls) {
            own_sum(builder, parent)->total_ns += rows[i].sum->total_ns;
            own_sum(builder, parent)->device_ns += rows[i].sum->device_ns;
        }
    }
    return whole_ns;
}

static void tree_free(void *context)
{
    struct tree *tree = context;
    path_sums_free(tree->own_sums);
    buffer_free(&tree->text);
    mem_free(tree);
}

static const char *name_at(const void *table, uint32_t row)
{
    return tree_name(table, row);
}

/* It takes over the builder's rows. */
static struct table *make_table(struct builder *builder, const struct path_sums *sums, bool inverted)
{
    const struct selection *selection = sums->selection;
    struct tree *tree = NEW(struct tree);
    *tree = (struct tree){ selection->naming, .is_inverted = inverted,
                           .has_device = profile_span_count(selection->profile, SIDE_DEVICE) > 0,
                           .whole_ns = hand_up(builder, inverted) };
    struct table *table = table_new(&tree_columns, 0, sizeof(struct tree_row));
    mem_free(table->rows);
    table->rows = builder->rows.items;
    table->row_count = builder->rows.count;
    table->arena = builder->sums;
    table->context = tree;
    table->free_context = tree_free;
    table->is_serial = true;
    table->tie_name = name_at;
    table_set_dull(table, "path", true);
    table_set_dull(table, "depth", true);
    table_set_dull(table, "self_ns", inverted);
    table_set_dull(table, "device_ns", !tree->has_device || selection->sides == 1U << SIDE_DEVICE);
    const char *rows = builder->is_cut
                           ? ""
                           : arena_printf(&table->arena, " · %s", format_plural((int64_t)table->row_count, "row").text);
    table->caption = arena_printf(&table->arena, "%s · %s%s · %s", sides_name(selection->sides),
                                  inverted ? "callers" : "top down", rows, format_ns((double)tree->whole_ns).text);
    return table;
}

/* Of more than MOST_INVERTED rows, inverting makes only the roots. */
static struct table *build(const struct path_sums *sums, const uint8_t *labels_kept, bool inverted,
                           size_t most_inverted, struct error *err)
{
    struct builder builder = { .is_cut = sums->is_cut != NULL };
    add_paths(&builder, sums, labels_kept);
    if (inverted)
        invert(&builder, builder.rows.count > most_inverted);
    if (cancel_check(err))
        return make_table(&builder, sums, inverted);
    builder_free(&builder);
    return NULL;
}

/* It takes over SUMS, which may be NULL. */
static struct table *build_and_own(struct path_sums *sums, bool inverted, struct error *err)
{
    struct table *table = sums ? build(sums, NULL, inverted, SIZE_MAX, err) : NULL;
    if (table)
        ((struct tree *)table->context)->own_sums = sums;
    else
        path_sums_free(sums);
    return table;
}

struct table *tree_table(const struct query *query, const struct call_paths *paths, bool inverted, struct error *err)
{
    struct call_paths *own = paths ? NULL : call_paths_new(query->naming, err);
    struct path_sums *sums = paths || own ? path_sums_new(query, paths ? paths : own, err) : NULL;
    if (sums)
        sums->own_paths = own;
    else
        call_paths_free(own);
    return build_and_own(sums, inverted, err);
}

struct table *tree_table_of(const struct query *query, const struct path_sums *sums, bool inverted,
                            size_t most_inverted, struct error *err)
{
    if (query->scope->filter && sums->selection->call_ns) /* it changes which kernels make a call */
        return tree_table(query, sums->paths, inverted, err);
    uint8_t *kept = naming_filter(query->naming, query->scope->filter, err);
    struct table *table = kept ? build(sums, kept, inverted, most_inverted, err) : NULL;
    mem_free(kept);
    return table;
}

struct table *tree_preview(const struct query *query, struct error *err)
{
    return build_and_own(path_sums_of_tops(query, HOT_SHARE, err), false, err);
}
