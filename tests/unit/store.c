/* The store and the totals, each against the obvious slow loop. */
#include "support.h"

#include "analysis/levels.h"
#include "analysis/ops.h"
#include "base/minmax.h"
#include "base/sort.h"
#include "store/depths.h"
#include "store/nesting.h"
#include "store/trie.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ROUNDS = 60, TICK_NS = 100 }; /* every time in a random profile is a whole number of ticks */

static int compare_integers(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static int64_t random_integer(uint32_t bits)
{
    return (int64_t)((uint64_t)random_below(UINT32_MAX) << 32 | random_below(UINT32_MAX)) >> (63 - bits);
}

static void sorts_and_selects(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        random_seed(seed);
        enum { MOST = 700 };
        int64_t given[MOST], sorted[MOST], keys[MOST];
        uint32_t count = 1 + random_below(MOST), bits = random_below(64), *order = order_new(count),
                 rank = random_below(count);
        for (uint32_t i = 0; i < count; i++)
            given[i] = sorted[i] = keys[i] = random_integer(bits);
        qsort(sorted, count, sizeof *sorted, compare_integers);
        sort_by_keys(keys, order, count);
        for (uint32_t i = 0; i < count; i++) {
            assert_int_equal(given[order[i]], sorted[i]);
            assert_true(!i || sorted[i - 1] < sorted[i] || order[i - 1] < order[i]);
        }
        size_t below = 0;
        while (below < count && sorted[below] < given[rank])
            below++;
        assert_int_equal(lower_bound_near(sorted, count, given[rank], random_below(count + 9)), below);
        assert_int_equal(select_rank(given, count, rank), sorted[rank]);
        mem_free(order);
    }
}

static bool key_before(const void *keys, uint32_t a, uint32_t b)
{
    return ((const int64_t *)keys)[a] < ((const int64_t *)keys)[b];
}

static void merges_runs_that_rise_and_fall(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        random_seed(seed);
        enum { MOST = 500 };
        int64_t keys[MOST], direction = 1;
        uint32_t count = random_below(MOST), run = 1 + random_below(80), *order = order_new(count);
        for (uint32_t i = 0; i < count; i++) {
            direction = random_below(run) ? direction : -direction;
            keys[i] = i ? keys[i - 1] + direction * (random_below(20) > 0) : 0;
        }
        sort_order(order, count, key_before, keys);
        for (uint32_t i = 1; i < count; i++)
            assert_true(keys[order[i - 1]] < keys[order[i]] + (order[i - 1] < order[i]));
        mem_free(order);
    }
}

static void interns_strings_of_every_length(void **state)
{
    enum { LONGEST = 600 };
    char bytes[LONGEST];
    struct strings strings = { 0 };
    (void)state;
    memset(bytes, 0xFF, sizeof bytes);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t length = 0; length < LONGEST; length++)
            assert_int_equal(strings_intern(&strings, (struct slice){ bytes, length }), length);
        strings_drop_index(&strings);
    }
    for (uint32_t id = 0; id < LONGEST; id++) {
        assert_int_equal(strings_slice(&strings, id).length, id);
        assert_int_equal(strlen(strings_text(&strings, id)), id);
        assert_int_equal(strings_find(&strings, (struct slice){ bytes, id }), id);
    }
    assert_int_equal(strings_find(&strings, slice_of("absent")), NO_ID);
    strings_free(&strings);
}

static const char *text_at(const void *context, uint32_t item)
{
    return (const char *)context + (size_t)item * 32;
}

static void sorts_texts(void **state)
{
    enum { COUNT = 3000 };
    static char texts[COUNT][32];
    uint32_t *order = order_new(COUNT);
    (void)state;
    for (uint32_t i = 0; i < COUNT; i++)
        for (uint32_t at = 0, length = random_below(30); at < length; at++)
            texts[i][at] = "a\xC3z"[random_below(8) ? 0 : random_below(3)];
    sort_by_texts(order, COUNT, text_at, texts);
    for (uint32_t i = 1; i < COUNT; i++)
        assert_true(strcmp(texts[order[i - 1]], texts[order[i]]) < (order[i - 1] < order[i]));
    mem_free(order);
}

static void packs_columns(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        random_seed(seed);
        enum { COUNT = 1500 };
        int64_t values[COUNT], low = INT64_MAX, high = INT64_MIN, found_low = low, found_high = high;
        uint32_t bits = random_below(64), gaps = random_below(3), split = random_below(COUNT),
                 first = random_below(COUNT), end = first + random_below(COUNT - first);
        struct packed packed = { 0 };
        for (uint32_t i = 0; i < COUNT; i++)
            values[i] = random_below(2) < gaps ? ABSENT : random_integer(bits) | 1;
        packed_add_all(&packed, values, split);
        packed_add_all(&packed, values + split, COUNT - split);
        for (uint32_t i = 0; i < COUNT; i++) {
            assert_int_equal(packed_get(&packed, i), values[i]);
            low = i >= first && i < end && values[i] != ABSENT ? MIN(low, values[i]) : low;
            high = i >= first && i < end ? MAX(high, values[i]) : high;
        }
        packed_range(&packed, first, end, &found_low, &found_high);
        assert_int_equal(found_high, high);
        assert_int_equal(found_low, low);
        packed_free(&packed);
    }
}

static void finds_one_value_out_of_order(void **state)
{
    enum { COUNT = 2 * PACKED_BLOCK + 9 };
    (void)state;
    for (int64_t fallen = 1; fallen <= COUNT; fallen++) {
        struct packed packed = { 0 };
        for (int64_t i = 0; i < COUNT; i++)
            packed_add(&packed, i / 2 - (i == fallen ? 2 : 0));
        assert_int_equal(packed_ascends(&packed), fallen == COUNT);
        packed_free(&packed);
    }
}

static void numbers_chains_as_they_come(void **state)
{
    enum { MOST_NODES = 3000 };
    static struct trie_node nodes[MOST_NODES];
    struct trie trie = { 0 };
    (void)state;
    random_seed(1);
    for (uint32_t count = 0; count < MOST_NODES;) {
        struct trie_node node = { random_below(MIN(count, 20) + 1) - 1, random_below(400) };
        uint32_t place = 0;
        while (place < count && (nodes[place].parent != node.parent || nodes[place].id != node.id))
            place++;
        assert_int_equal(trie_find(&trie, node.parent, node.id), place < count ? place : NO_ID);
        assert_int_equal(trie_child(&trie, node.parent, node.id), place);
        nodes[place] = node;
        count += place == count;
    }
    trie_free(&trie);
}

static void check_nesting(const struct lane *lane, int64_t end_ns)
{
    int64_t *self = NEW_ARRAY(int64_t, lane->count);
    for (int64_t now = 0; now < end_ns; now += TICK_NS) {
        uint32_t i = lane->count - 1;
        while (i != NO_ID && (lane->start[i] > now || lane_end(lane, i) <= now))
            i--;
        if (i != NO_ID)
            self[i] += TICK_NS;
    }
    for (uint32_t i = 0; i < lane->count; i++) {
        uint32_t parent = i - 1;
        while (parent != NO_ID &&
               (lane_end(lane, parent) <= lane->start[i] || lane_end(lane, parent) + OVERHANG_NS < lane_end(lane, i)))
            parent--;
        assert_int_equal(lane_parent(lane, i), parent);
        assert_int_equal(lane_self_column(lane)[i], self[i]);
    }
    mem_free(self);
}

static void nests_spans(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        random_seed(seed);
        struct profile *profile = random_profile(1 + random_below(120));
        VEC_EACH(lane, profile->lanes)
            check_nesting(lane, profile->end_ns);
        profile_free(profile);
    }
}

static void finds_depths(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        random_seed(seed);
        struct profile *profile = random_profile(1 + random_below(2000));
        struct depths *depths = depths_new(profile);
        for (uint32_t l = 0; l < profile->lanes.count; l++) {
            const struct lane *lane = &profile->lanes.items[l];
            uint32_t first = random_below(lane->count);
            int64_t *together = NEW_ARRAY(int64_t, lane->count);
            depths_read(depths, (struct span_ref){ l, 0 }, first, together);
            depths_read(depths, (struct span_ref){ l, first }, lane->count - first, together + first);
            for (uint32_t i = 0; i < lane->count; i++) {
                uint32_t depth = 0;
                for (uint32_t at = lane_parent(lane, i); at != NO_ID; at = lane_parent(lane, at))
                    depth++;
                assert_int_equal(depths_get(depths, (struct span_ref){ l, i }), depth);
                assert_int_equal(together[i], depth);
            }
            mem_free(together);
        }
        depths_free(depths);
        profile_free(profile);
    }
}

static bool is_in_row(const struct query *query, const struct lane *lane, uint32_t i, const char *name)
{
    return same_text(profile_text(query->profile, profile_label(query->profile, lane, i)->name), name) &&
           lane->start[i] >= query->scope->from_ns && lane->dur[i] >= query->scope->min_dur_ns;
}

static void check_row(const struct query *query, const struct op_row *row)
{
    int64_t lengths[200], self_ns = 0, total_ns = 0, sum_ns = 0;
    size_t count = 0;
    VEC_EACH(lane, query->profile->lanes) {
        uint8_t *covered = NEW_ARRAY(uint8_t, (size_t)query->profile->end_ns / TICK_NS);
        for (uint32_t i = 0; i < lane->count; i++) {
            if (!is_in_row(query, lane, i, row->name))
                continue;
            sum_ns += lengths[count++] = lane->dur[i];
            self_ns += lane_self_column(lane)[i];
            for (int64_t tick = lane->start[i] / TICK_NS; tick < lane_end(lane, i) / TICK_NS; covered[tick++] = true)
                total_ns += covered[tick] ? 0 : TICK_NS;
        }
        mem_free(covered);
    }
    qsort(lengths, count, sizeof *lengths, compare_integers);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow((double)lengths[i] - (double)sum_ns / (double)count, 2);
    assert_int_equal(row->count, count);
    assert_int_equal(row->self_ns, self_ns);
    assert_int_equal(row->total_ns, total_ns);
    assert_int_equal(row->min_ns, lengths[0]);
    assert_int_equal(row->p50_ns, lengths[(size_t)ceil((double)count / 2) - 1]);
    assert_int_equal(row->p95_ns, lengths[(size_t)ceil((double)count * 95 / 100) - 1]);
    assert_int_equal(row->max_ns, lengths[count - 1]);
    assert_true(fabs(row->std_ns - (count > 1 ? sqrt(squares / (double)(count - 1)) : 0)) < 1e-3);
}

static void totals_rows(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        random_seed(seed);
        struct error err;
        struct profile *profile = random_profile(50 + random_below(150));
        struct naming *naming = plain_naming(profile);
        struct scope scope = { .has_from = true,
                               .from_ns = random_below(30000),
                               .min_dur_ns = random_below(3) * 1000LL };
        struct query query = { profile, naming, &scope };
        struct table *table = ops_table(&query, &err);
        ops_add_percentiles(table);
        for (size_t row = 0; row < table->row_count; row++) {
            struct op_row figures = ops_row(table, row);
            check_row(&query, &figures);
        }
        table_free(table);
        naming_free(naming);
        profile_free(profile);
    }
}

static void loses_no_spike(void **state)
{
    enum { SAMPLES = 3000, PARTS = 37 };
    static int64_t times[SAMPLES], levels[SAMPLES];
    struct buffer text = { 0 };
    struct error err;
    (void)state;
    random_seed(1);
    for (int i = 0; i < SAMPLES; i++) {
        times[i] = i ? times[i - 1] + 1000LL * (1 + random_below(5)) : 0;
        levels[i] = random_below(200) ? random_below(100) : 1000 + random_below(1000);
        buffer_printf(&text, "%c{\"ph\":\"C\",\"name\":\"c\",\"ts\":%lld,\"args\":{\"v\":%lld}}", i ? ',' : '[',
                      (long long)times[i] / 1000, (long long)levels[i]);
    }
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    for (int round = 0; round < ROUNDS; round++) {
        struct window view = { random_below((uint32_t)times[SAMPLES / 2]), 0 };
        view.to_ns = view.from_ns + PARTS + (random_below((uint32_t)times[SAMPLES / 3]) >> random_below(10));
        double lows[PARTS], highs[PARTS];
        for (size_t part = 0; part < PARTS; part++)
            lows[part] = highs[part] = NAN;
        series_envelope(profile, &profile->series.list.items[0], view, PARTS, lows, highs);
        for (size_t part = 0; part < PARTS; part++) {
            int64_t highest = -1;
            for (int i = 0; i + 1 < SAMPLES; i++)
                if (times[i] < window_edge(view, part + 1, PARTS) && times[i + 1] > window_edge(view, part, PARTS))
                    highest = MAX(highest, levels[i]);
            assert_int_equal((int64_t)highs[part], highest);
        }
    }
    profile_free(profile);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(sorts_and_selects),
                                        cmocka_unit_test(merges_runs_that_rise_and_fall),
                                        cmocka_unit_test(interns_strings_of_every_length),
                                        cmocka_unit_test(sorts_texts),
                                        cmocka_unit_test(packs_columns),
                                        cmocka_unit_test(finds_one_value_out_of_order),
                                        cmocka_unit_test(numbers_chains_as_they_come),
                                        cmocka_unit_test(nests_spans),
                                        cmocka_unit_test(finds_depths),
                                        cmocka_unit_test(totals_rows),
                                        cmocka_unit_test(loses_no_spike) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
