/* The front of a list of calls, against qsort on the cells of the whole list. */
#include "support.h"

#include "analysis/calls_front.h"
#include "base/minmax.h"
#include "base/sort.h"
#include "match/rule_sources.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

struct sorting {
    const struct table *table;
    size_t column;
    bool reverse;
};

static bool is_empty(struct value value)
{
    return value.type == VALUE_ABSENT || (value.type == VALUE_TEXT && !*value.text);
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct sorting *by = context;
    uint32_t row_a = *(const uint32_t *)first, row_b = *(const uint32_t *)second;
    struct value a = table_get(by->table, row_a, by->column), b = table_get(by->table, row_b, by->column);
    int order = is_empty(a) || is_empty(b) ? 0
                : a.type == VALUE_TEXT     ? strcmp(a.text, b.text)
                                           : COMPARE(a.integer, b.integer);
    order = column_sorts_upwards(&call_columns.list[by->column]) == by->reverse ? -order : order;
    return is_empty(a) != is_empty(b) ? is_empty(a) - is_empty(b) : order ? order : COMPARE(row_a, row_b);
}

static void check_front(const struct query *query, const struct call_index *index, struct sorting by, size_t wanted,
                        bool is_from_end)
{
    struct error err;
    size_t count;
    uint32_t *expected = order_new(by.table->row_count);
    qsort_r(expected, by.table->row_count, sizeof *expected, compare_rows, &by);
    uint32_t *ranks = call_text_ranks(query->naming);
    struct table *front = calls_front(query, index, ranks,
                                      (struct call_front){ by.column, by.reverse, wanted, is_from_end }, &count, &err);
    assert_int_equal(count, by.table->row_count);
    assert_int_equal(front->row_count, MIN(wanted, count));
    assert_string_equal(front->caption, by.table->caption);
    size_t first = is_from_end ? count - front->row_count : 0;
    uint32_t *order = table_top_rows(front, by.column, by.reverse, wanted);
    for (size_t i = 0; i < front->row_count; i++) {
        assert_int_equal(calls_span(front, order[i]).lane, calls_span(by.table, expected[first + i]).lane);
        assert_int_equal(calls_span(front, order[i]).index, calls_span(by.table, expected[first + i]).index);
    }
    mem_free(order);
    mem_free(ranks);
    mem_free(expected);
    table_free(front);
}

static void finds_the_front_for_any_scope_and_column(void **state)
{
    static const char *const filters[] = { "n1", "!n1", "k|n3", "nothing" };
    struct error err;
    (void)state;
    random_seed(6);
    struct profile *profile = random_pytorch_profile(12000);
    struct naming *naming = plain_naming(profile);
    uint32_t *ranks = call_text_ranks(naming);
    struct call_index *index = call_index_new(naming, ranks, &err);
    mem_free(ranks);
    naming_free(naming);
    struct rules rules = { 0 }; /* the index must serve other names too */
    assert_true(rules_add_typed(&rules, "^n([45])=>0$1", &err));
    naming = naming_new(profile, &rules, &err);
    rules_free(&rules);
    for (size_t round = 0; round < 24 * call_columns.count; round++) {
        struct pattern *filter =
            random_below(2) ? pattern_compile(filters[random_below(COUNT_OF(filters))], PATTERN_FILTER, NULL, &err)
                            : NULL;
        struct scope scope = { .filter = filter, .from_ns = 9000000 };
        scope.by = random_below(GROUP_KEY_COUNT);
        scope.sides = 1 + random_below(ALL_SIDES);
        scope.has_from = !random_below(4);
        scope.min_dur_ns = random_below(4) ? 0 : 5000;
        if (!random_below(4))
            number_list_set_one(&scope.steps, 10);
        parallel_set_workers(1 + round % 3);
        struct query query = { profile, naming, &scope };
        struct table *whole = calls_table(&query, &err);
        struct sorting by = { whole, round % call_columns.count, round / call_columns.count % 2 };
        check_front(&query, index, by, 1 + random_below(1U << random_below(9)), round / call_columns.count / 2 % 2);
        table_free(whole);
        pattern_free(filter);
    }
    call_index_free(index);
    naming_free(naming);
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(finds_the_front_for_any_scope_and_column) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
