/* A tree's preview against the whole tree, and the callers of deep calls against a slow loop. */
#include "support.h"

#include "analysis/tree.h"
#include "base/minmax.h"

#include <inttypes.h>
#include <setjmp.h>

#include <cmocka.h>

/* A line for each row that is shown while only hot rows are open. */
static struct buffer first_screen(const struct table *table, size_t column, size_t *cut_count)
{
    struct buffer text = { 0 };
    uint32_t *order = tree_order(table, NULL, table->row_count, column, false);
    for (size_t place = 0; place < table->row_count; place++) {
        const struct tree_row *row = TABLE_ROW(table, struct tree_row, order[place]);
        const struct path_sum *sum = row->sum;
        buffer_printf(&text, "%s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %u:%u\n",
                      tree_path(table, order[place]), sum->count, sum->total_ns, sum->self_ns, sum->device_ns,
                      sum->slowest.lane, sum->slowest.index);
        place += tree_row_is_hot(table, order[place]) ? 0 : row->descendants;
        *cut_count += row->is_cut;
    }
    mem_free(order);
    return text;
}

static void a_preview_shows_what_the_whole_tree_shows(void **state)
{
    size_t cut_count = 0;
    struct error err;
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_seed(seed);
        struct profile *profile = random_pytorch_profile(1 + random_below(1U << (4 + seed % 9)));
        struct naming *naming = plain_naming(profile);
        struct scope scope = { .from_ns = random_below(40000000), .by = seed % 2 ? BY_OP : BY_NAME };
        scope.has_from = !random_below(3);
        scope.min_dur_ns = random_below(3) ? 0 : 5000;
        scope.kinds = random_below(4) ? 0 : 1U << KIND_OP;
        if (!random_below(4))
            number_list_set_one(&scope.steps, 10);
        struct query query = { profile, naming, &scope };
        struct table *preview = tree_preview(&query, &err), *whole = tree_table(&query, NULL, false, &err);
        size_t column = random_below((uint32_t)tree_columns.count);
        struct buffer shown = first_screen(preview, column, &cut_count),
                      expected = first_screen(whole, column, &cut_count);
        assert_string_equal(buffer_text(&shown), buffer_text(&expected));
        buffer_free(&shown);
        buffer_free(&expected);
        table_free(preview);
        table_free(whole);
        naming_free(naming);
        profile_free(profile);
    }
    assert_true(cut_count > 100);
}

static void the_roots_of_callers_are_those_of_the_whole_inverted_tree(void **state)
{
    size_t cut_count = 0, uncut_count = 0;
    struct error err;
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        random_seed(seed);
        struct profile *profile = random_pytorch_profile(1 + random_below(1U << (4 + seed % 9)));
        struct naming *naming = plain_naming(profile);
        struct query query = { profile, naming, &(struct scope){ .min_dur_ns = seed % 3 ? 0 : 5000 } };
        struct table *top_down = tree_table(&query, NULL, false, &err), *whole = tree_table(&query, NULL, true, &err);
        struct table *roots = tree_table_of(&query, ((struct tree *)top_down->context)->own_sums, true, 0, &err);
        struct buffer shown = first_screen(roots, 0, &cut_count), expected = first_screen(whole, 0, &uncut_count);
        assert_string_equal(buffer_text(&shown), buffer_text(&expected));
        buffer_free(&shown);
        buffer_free(&expected);
        table_free(roots);
        table_free(whole);
        table_free(top_down);
        naming_free(naming);
        profile_free(profile);
    }
    assert_true(cut_count > 30);
    assert_int_equal(uncut_count, 0);
}

static void the_first_rows_are_those_of_the_whole_order(void **state)
{
    struct error err;
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_seed(seed);
        struct profile *profile = random_pytorch_profile(200);
        struct naming *naming = plain_naming(profile);
        struct table *table =
            tree_table(&(struct query){ profile, naming, &(struct scope){ 0 } }, NULL, seed % 3, &err);
        size_t column = random_below((uint32_t)tree_columns.count), wanted = 1 + random_below(8), count;
        uint32_t *whole = tree_order(table, NULL, table->row_count, column, seed % 2);
        uint32_t *first = tree_first_rows(table, column, seed % 2, wanted, &count);
        assert_in_range(count, MIN(wanted, table->row_count), table->row_count);
        assert_memory_equal(first, whole, count * sizeof *first);
        mem_free(first);
        mem_free(whole);
        table_free(table);
        naming_free(naming);
        profile_free(profile);
    }
}

/* Level N of the tower has N + 1 us of its own. */
static void check_callers(const struct table *table, size_t index, const char *names, size_t levels)
{
    const char *path = tree_path(table, index);
    size_t length = (strlen(path) + 1) / 2;
    int64_t count = 0, total_ns = 0, self_ns = 0;
    for (size_t level = length - 1; level < levels; level++) {
        size_t same = 0;
        while (same < length && names[level - same] == path[2 * same])
            same++;
        int64_t own_ns = same < length ? 0 : (int64_t)(level + 1) * 1000;
        count += own_ns > 0;
        total_ns += own_ns;
        self_ns += length == MIN(level, MOST_CALLERS) + 1 ? own_ns : 0;
    }
    const struct path_sum *sum = TABLE_ROW(table, struct tree_row, index)->sum;
    assert_true(count > 0);
    assert_int_equal(sum->count, count);
    assert_int_equal(sum->total_ns, total_ns);
    assert_int_equal(sum->self_ns, self_ns);
}

static void finds_the_callers_in_a_tower_that_mostly_repeats(void **state)
{
    enum { LEVELS = 700 };
    char names[LEVELS];
    struct buffer text = { 0 };
    struct error err;
    (void)state;
    for (size_t level = 0, start = 1, dur = LEVELS * (LEVELS + 1) / 2; level < LEVELS; dur -= ++level, start++) {
        names[level] = (char)(level == 400 ? 'z' : 'a' + level % 3);
        buffer_printf(&text, "%c{\"ph\":\"X\",\"name\":\"%c\",\"ts\":%zu,\"dur\":%zu}", level ? ',' : '[', names[level],
                      start, dur);
    }
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    struct naming *naming = plain_naming(profile);
    struct table *table = tree_table(&(struct query){ profile, naming, &(struct scope){ 0 } }, NULL, true, &err);
    assert_int_equal(((const struct tree *)table->context)->whole_ns, LEVELS * (LEVELS + 1LL) / 2 * 1000);
    for (size_t row = 0; row < table->row_count; row++)
        check_callers(table, row, names, LEVELS);
    table_free(table);
    naming_free(naming);
    profile_free(profile);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(a_preview_shows_what_the_whole_tree_shows),
                                        cmocka_unit_test(the_roots_of_callers_are_those_of_the_whole_inverted_tree),
                                        cmocka_unit_test(the_first_rows_are_those_of_the_whole_order),
                                        cmocka_unit_test(finds_the_callers_in_a_tower_that_mostly_repeats) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
