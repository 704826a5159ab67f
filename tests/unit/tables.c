/* Op tables that are long or crowded enough to take the quick ways, against qsort and printf. */
#include "support.h"

#include "analysis/ops.h"
#include "base/minmax.h"
#include "base/sort.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static int compare_integers(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void add_span(struct buffer *text, uint32_t name, size_t place, int64_t dur_ns)
{
    buffer_printf(text, "%c{\"ph\":\"X\",\"name\":\"n%u\",\"tid\":%zu,\"ts\":%zu,\"dur\":", place ? ',' : '[', name,
                  place % 3, (place + 1) * 2000000);
    buffer_add_decimal(text, dur_ns, 1000);
    buffer_add_char(text, '}');
}

/* Each row has a spread of its own: none, a few lengths, a narrow peak above one outlier, and many doublings. */
static int64_t random_length(uint32_t row)
{
    int64_t lengths[] = { 700, 1000LL * random_below(4), random_below(40000) ? 90000 + random_below(300) : 1,
                          random_below(1U << random_below(30)), 5 + random_below(70) };
    return lengths[row];
}

static void finds_percentiles_of_crowded_rows(void **state)
{
    enum { ROWS = 5, CALLS = 160000 };
    static const struct scope everything;
    VEC(int64_t) lengths[ROWS] = { { 0 } };
    struct buffer text = { 0 };
    struct error err;
    (void)state;
    random_seed(1);
    for (size_t place = 0; place < CALLS; place++) {
        uint32_t row = random_below(ROWS);
        VEC_PUSH(lengths[row], random_length(row));
        add_span(&text, row, place, VEC_LAST(lengths[row]));
    }
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    struct naming *naming = plain_naming(profile);
    for (size_t workers = 1; workers <= 4; workers++) {
        parallel_set_workers(workers);
        struct table *table = ops_table(&(struct query){ profile, naming, &everything }, &err);
        ops_add_percentiles(table);
        assert_int_equal(table->row_count, ROWS);
        for (size_t i = 0; i < ROWS; i++) {
            struct op_row row = ops_row(table, i);
            int64_t *sorted = lengths[row.name[1] - '0'].items;
            size_t count = lengths[row.name[1] - '0'].count;
            qsort(sorted, count, sizeof *sorted, compare_integers);
            assert_int_equal(row.p50_ns, sorted[(count * 50 + 99) / 100 - 1]);
            assert_int_equal(row.p95_ns, sorted[(count * 95 + 99) / 100 - 1]);
            assert_int_equal(row.p99_ns, sorted[(count * 99 + 99) / 100 - 1]);
        }
        table_free(table);
    }
    for (size_t row = 0; row < ROWS; row++)
        VEC_FREE(lengths[row]);
    naming_free(naming);
    profile_free(profile);
    buffer_free(&text);
}

static void one_lane_adds_up_alike_in_any_number_of_parts(void **state)
{
    enum { ROWS = 6, CALLS = 210000 };
    static const struct scope scope = { .min_dur_ns = 2000, .has_from = true, .from_ns = 500000 };
    struct buffer text = { 0 };
    struct error err;
    (void)state;
    random_seed(5);
    for (uint32_t place = 0; place < CALLS; place++) { /* they overlap, in some rows by little and in some by much */
        uint32_t row = random_below(ROWS);
        buffer_printf(&text, "%c{\"ph\":\"X\",\"name\":\"n%u\",\"ts\":%u,\"dur\":%u}", place ? ',' : '[', row,
                      1 + place * 3, random_below(4U << 3 * row));
    }
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    struct naming *naming = plain_naming(profile);
    parallel_set_workers(1);
    struct table *whole = ops_table(&(struct query){ profile, naming, &scope }, &err);
    assert_int_equal(whole->row_count, ROWS);
    for (size_t workers = 2; workers <= 4; workers++) {
        parallel_set_workers(workers);
        struct table *parted = ops_table(&(struct query){ profile, naming, &scope }, &err);
        for (size_t row = 0; row < ROWS; row++) {
            assert_int_equal(ops_row(parted, row).total_ns, ops_row(whole, row).total_ns);
            assert_int_equal(ops_row(parted, row).self_ns, ops_row(whole, row).self_ns);
            assert_int_equal(ops_row(parted, row).slowest.index, ops_row(whole, row).slowest.index);
        }
        table_free(parted);
    }
    table_free(whole);
    naming_free(naming);
    profile_free(profile);
    buffer_free(&text);
}

static int64_t device_ns_of(const struct profile *profile, const char *name, int64_t from_ns)
{
    int64_t sum = 0;
    VEC_EACH(lane, profile->lanes) {
        for (uint32_t i = 0; lane->device_ns && i < lane->count; i++) {
            uint32_t with_name = 0;
            for (uint32_t at = i; at != NO_ID; at = lane_parent(lane, at)) {
                with_name += lane->start[lane_call_head(lane, at)] >= from_ns &&
                             same_text(profile_text(profile, profile_label(profile, lane, at)->name), name);
                if (!with_name)
                    break;
            }
            sum += with_name == 1 ? lane->device_ns[i] : 0;
        }
    }
    return sum;
}

static void device_time_counts_once_in_any_number_of_parts(void **state)
{
    static const struct scope scope = { .sides = 1U << SIDE_HOST, .has_from = true, .from_ns = 700000 };
    struct error err;
    (void)state;
    random_seed(7);
    struct profile *profile = random_pytorch_profile(110000);
    struct naming *naming = plain_naming(profile);
    for (size_t workers = 1; workers <= 3; workers += 2) {
        parallel_set_workers(workers);
        struct table *table = ops_table(&(struct query){ profile, naming, &scope }, &err);
        assert_true(table->row_count > 12);
        for (size_t row = 0; row < table->row_count; row++)
            assert_int_equal(ops_row(table, row).device_ns,
                             device_ns_of(profile, ops_row(table, row).name, scope.from_ns));
        table_free(table);
    }
    naming_free(naming);
    profile_free(profile);
}

struct expected_row {
    char name[16];
    int64_t count, self_ns, max_ns;
};

static int compare_rows(const void *first, const void *second)
{
    const struct expected_row *a = first, *b = second;
    return !a->count != !b->count     ? !a->count - !b->count
           : a->self_ns != b->self_ns ? COMPARE(b->self_ns, a->self_ns)
                                      : strcmp(a->name, b->name);
}

static void adds_up_rows_that_are_too_many_to_copy(void **state)
{
    enum { NAMES = 260000, LONE_NAMES = 100 };
    static const struct scope everything;
    struct buffer text = { 0 };
    struct error err;
    (void)state;
    for (uint32_t place = 0; place < 2 * NAMES - LONE_NAMES; place++)
        add_span(&text, place % NAMES, place, 1 + place % NAMES % 1000);
    parallel_set_workers(3);
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    struct naming *naming = plain_naming(profile);
    struct table *table = ops_table(&(struct query){ profile, naming, &everything }, &err);
    assert_int_equal(table->row_count, NAMES);
    for (size_t i = 0; i < NAMES; i++) {
        struct op_row row = ops_row(table, i);
        long name = strtol(row.name + 1, NULL, 10), calls = name < NAMES - LONE_NAMES ? 2 : 1;
        assert_int_equal(row.count, calls);
        assert_int_equal(row.total_ns, calls * (1 + name % 1000));
        assert_string_equal(row.op, row.name);
    }
    table_free(table);
    naming_free(naming);
    profile_free(profile);
    buffer_free(&text);
}

static void sorts_a_long_table_of_mostly_lone_rows(void **state)
{
    enum { NAMES = 200000, CALLS = 110000 };
    static const struct scope everything;
    struct expected_row *expected = NEW_ARRAY(struct expected_row, NAMES);
    struct buffer text = { 0 };
    struct error err;
    (void)state;
    random_seed(2);
    for (size_t place = 0; place < CALLS; place++) {
        uint32_t name = random_below(NAMES);
        int64_t dur_ns = random_below(2) ? 500 : random_below(20000); /* many ties, and one huge one */
        snprintf(expected[name].name, sizeof expected[name].name, "n%u", name);
        expected[name].count++;
        expected[name].self_ns += dur_ns;
        expected[name].max_ns = MAX(expected[name].max_ns, dur_ns);
        add_span(&text, name, place, dur_ns);
    }
    qsort(expected, NAMES, sizeof *expected, compare_rows);
    parallel_set_workers(3);
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    struct naming *naming = plain_naming(profile);
    struct table *table = ops_table(&(struct query){ profile, naming, &everything }, &err);
    ops_add_percentiles(table);
    assert_true(expected[table->row_count - 1].count && !expected[table->row_count].count);
    for (size_t wanted = table->row_count; wanted; wanted /= 5) {
        uint32_t *order = table_top_rows(table, columns_default_sort(table->columns), false, wanted);
        for (size_t i = 0; i < wanted; i++) {
            struct op_row row = ops_row(table, order[i]);
            assert_string_equal(row.name, expected[i].name);
            assert_int_equal(row.count, expected[i].count);
            assert_int_equal(row.self_ns, expected[i].self_ns);
            assert_int_equal(row.p99_ns, expected[i].max_ns);
        }
        mem_free(order);
    }
    table_free(table);
    naming_free(naming);
    profile_free(profile);
    buffer_free(&text);
    mem_free(expected);
}

struct plain_row {
    int64_t number;
    const char *text, *name;
};

static const struct column plain_columns[] = {
    { "name", "", UNIT_TEXT, 0, "", FIELD(struct plain_row, name) },
    { "text", "", UNIT_TEXT, 0, "", FIELD(struct plain_row, text) },
    { "number", "", UNIT_COUNT, 0, "", FIELD(struct plain_row, number) },
};

struct plain_sorting {
    const struct table *table;
    bool by_text, reverse;
};

static int compare_plain_rows(const void *first, const void *second, void *context)
{
    const struct plain_sorting *by = context;
    const struct plain_row *a = TABLE_ROW(by->table, struct plain_row, *(const uint32_t *)first),
                           *b = TABLE_ROW(by->table, struct plain_row, *(const uint32_t *)second);
    int absence = by->by_text ? !*a->text - !*b->text : (a->number == ABSENT) - (b->number == ABSENT);
    int order = by->by_text ? strcmp(a->text, b->text) : COMPARE(b->number, a->number);
    int names = by->table->tie_name ? strcmp(a->name, b->name) : 0;
    return absence ? absence : order ? (by->reverse ? -order : order) : names ? names : COMPARE(a, b);
}

static void sorts_some_rows_of_a_long_table_with_many_ties(void **state)
{
    enum { ROWS = 90000 };
    static const struct columns columns = COLUMNS(plain_columns);
    static const char *const texts[] = { "", "a", "a long start in common 1", "a long start in common 2", "\xC3\xA9" };
    struct table *table = table_new(&columns, ROWS, sizeof(struct plain_row));
    uint32_t *rows = NEW_UNCLEARED(uint32_t, ROWS), *expected = NEW_UNCLEARED(uint32_t, ROWS), count = 0;
    (void)state;
    random_seed(4);
    parallel_set_workers(3);
    for (uint32_t row = 0; row < ROWS; row++) {
        *TABLE_ROW(table, struct plain_row, row) =
            (struct plain_row){ random_below(9) ? random_below(1U << random_below(8)) : ABSENT,
                                arena_text(&table->arena, slice_of(texts[random_below(COUNT_OF(texts))])),
                                arena_printf(&table->arena, "n%u", random_below(5000)) };
        rows[count] = row;
        count += random_below(8) > 0;
    }
    for (unsigned variant = 0; variant < 8; variant++) {
        struct plain_sorting by = { table, variant & 1, variant & 2 };
        table->tie_name = variant & 4 ? table_first_text : NULL;
        qsort_r(memcpy(expected, rows, count * sizeof *rows), count, sizeof *rows, compare_plain_rows, &by);
        for (size_t wanted = count; wanted; wanted /= 17) {
            uint32_t *order = table_top_rows_among(table, rows, count, by.by_text ? 1 : 2, by.reverse, wanted);
            assert_memory_equal(order, expected, wanted * sizeof *order);
            mem_free(order);
        }
    }
    mem_free(expected);
    mem_free(rows);
    table_free(table);
}

static void writes_numbers_as_printf_does(void **state)
{
    struct buffer text = { 0 };
    char expected[40];
    (void)state;
    random_seed(3);
    for (int round = 0; round < 20000; round++) {
        int64_t integer = (int64_t)((uint64_t)random_below(UINT32_MAX) << 32 | random_below(UINT32_MAX)) >> round % 64;
        integer = !round ? INT64_MIN : round < 38 ? llroundl(powl(10, round >> 1)) - round % 2 : integer;
        text.length = 0;
        buffer_add_integer(&text, integer);
        snprintf(expected, sizeof expected, "%" PRId64, integer);
        assert_string_equal(buffer_text(&text), expected);
        assert_string_equal(format_digits(integer).text, expected);
        snprintf(expected, sizeof expected, "%.1f", round / 200.0);
        assert_string_equal(format_tenths(round / 200.0).text, expected);
    }
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(finds_percentiles_of_crowded_rows),
                                        cmocka_unit_test(one_lane_adds_up_alike_in_any_number_of_parts),
                                        cmocka_unit_test(device_time_counts_once_in_any_number_of_parts),
                                        cmocka_unit_test(adds_up_rows_that_are_too_many_to_copy),
                                        cmocka_unit_test(sorts_a_long_table_of_mostly_lone_rows),
                                        cmocka_unit_test(sorts_some_rows_of_a_long_table_with_many_ties),
                                        cmocka_unit_test(writes_numbers_as_printf_does) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
