/* The timeline's indexes, each against the obvious slow loop. */
#include "support.h"

#include "analysis/timeline/gaps.h"
#include "analysis/timeline/marks.h"
#include "base/minmax.h"

#include <setjmp.h>

#include <cmocka.h>

enum { ROUNDS = 30, QUESTIONS = 20 };

struct fixture {
    struct profile *profile;
    struct naming *naming;
    struct timeline *timeline;
    struct selection *selection;
    struct marks *marks; /* the spans named as the first label is */
};

static void on_random_profiles(void (*check)(const struct fixture *fixture))
{
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        struct error err;
        random_seed(seed);
        struct fixture fixture = { .profile = random_profile(1 + random_below(3000)) };
        fixture.naming = plain_naming(fixture.profile);
        fixture.timeline = timeline_new(fixture.naming);
        fixture.selection =
            selection_new(&(struct query){ fixture.profile, fixture.naming, &(struct scope){ 0 } }, ALL_SIDES, &err);
        fixture.marks = marks_new(fixture.timeline, fixture.selection, fixture.selection->label_rows[0]);
        check(&fixture);
        marks_free(fixture.marks);
        selection_free(fixture.selection);
        timeline_free(fixture.timeline);
        naming_free(fixture.naming);
        profile_free(fixture.profile);
    }
}

static void check_row(const struct timeline_row *row, int64_t time_ns)
{
    uint32_t before = 0, first = random_below(row->count), end = first + 1 + random_below(row->count - first),
             longest = first;
    int64_t busy_ns = 0;
    for (uint32_t place = 0; place < row->count; place++) {
        int64_t drawn_to = place + 1 < row->count ? MIN(row_full_end(row, place), row_start(row, place + 1))
                                                  : row_full_end(row, place);
        before += row_start(row, place) < time_ns;
        busy_ns += MAX(MIN(drawn_to, time_ns) - row_start(row, place), 0);
        if (place >= first && place < end &&
            row->lane->dur[row_span(row, place)] > row->lane->dur[row_span(row, longest)])
            longest = place;
    }
    assert_int_equal(row_find(row, time_ns), before);
    assert_int_equal(row_busy_before(row, before, time_ns), busy_ns);
    assert_int_equal(row_longest(row, first, end), longest);
}

static void check_rows(const struct fixture *fixture)
{
    for (uint32_t l = 0; l < fixture->profile->lanes.count; l++) {
        const struct timeline_lane *packed = &fixture->timeline->lanes[l];
        const struct lane *lane = &fixture->profile->lanes.items[l];
        for (uint32_t r = 0; r < MIN(packed->row_count, 5); r++)
            for (int i = 0; i < QUESTIONS; i++)
                check_row(&packed->rows[r], random_below((uint32_t)fixture->profile->end_ns + 1));
        for (uint32_t i = 0; i < lane->count; i++) {
            uint32_t place, parents_place, r = timeline_locate(fixture->timeline, (struct span_ref){ l, i }, &place);
            assert_int_equal(row_span(&packed->rows[r], place), i);
            assert_true(lane->parent[i] == NO_ID ||
                        timeline_locate(fixture->timeline, (struct span_ref){ l, lane->parent[i] }, &parents_place) <
                            r);
        }
    }
}

static void check_marks(const struct fixture *fixture)
{
    const struct lane *lane = &fixture->profile->lanes.items[0];
    struct timeline_row whole = { .lane = lane, .count = lane->count };
    for (int question = 0; question < QUESTIONS * 10; question++) {
        uint32_t end = random_below(lane->count + 1);
        int64_t time_ns = lane->start[end - (end > 0)] + random_below(50000);
        bool reaches = false;
        for (uint32_t i = 0; i < end; i++)
            reaches |= lane->label[i] == 0 && lane->start[i] + MAX(lane->dur[i], 1) > time_ns;
        assert_int_equal(mark_set_reaches(&fixture->marks->lanes[0].whole, &whole, end, time_ns), reaches);
    }
}

static void check_walk(const struct fixture *fixture)
{
    size_t marked = 0;
    VEC_EACH(lane, fixture->profile->lanes)
        for (uint32_t i = 0; i < lane->count; i++)
            marked += lane->label[i] == 0;
    for (int forward = 0; forward <= 1; forward++) {
        size_t visited = 0;
        int64_t last_ns = forward ? INT64_MIN : INT64_MAX;
        for (struct span_ref at = NO_SPAN;
             visited <= marked &&
             (at = marks_next(fixture->marks, fixture->profile, at, last_ns, forward)).lane != NO_ID;
             visited++) {
            int64_t start_ns = profile_lane(fixture->profile, at)->start[at.index];
            assert_true(forward ? start_ns >= last_ns : start_ns <= last_ns);
            last_ns = start_ns;
        }
        assert_int_equal(visited, marked);
    }
}

/* A lane's gaps and its self times add up to its extent. */
static void check_gaps(const struct fixture *fixture)
{
    const struct lane *lane = &fixture->profile->lanes.items[0];
    int64_t sum_ns = 0, end_ns = 0, last_ns = INT64_MAX;
    for (uint32_t i = 0; i < lane->count; i++) {
        sum_ns += lane->self[i];
        end_ns = MAX(end_ns, lane_end(lane, i));
    }
    for (struct window gap = { 0 };
         gap = next_idle_gap(fixture->timeline, 0, (struct window){ 0, INT64_MAX }, gap), gap.from_ns < gap.to_ns;) {
        assert_true(gap.to_ns - gap.from_ns <= last_ns);
        sum_ns += last_ns = gap.to_ns - gap.from_ns;
    }
    assert_int_equal(sum_ns, end_ns - lane->start[0]);
}

#define TEST(name, check)          \
    static void name(void **state) \
    {                              \
        (void)state;               \
        on_random_profiles(check); \
    }

TEST(summarises_rows, check_rows)
TEST(finds_marked_spans, check_marks)
TEST(walks_every_match, check_walk)
TEST(finds_every_gap, check_gaps)

static void threads_mark_the_spans_of_one_lane(void **state)
{
    static const struct scope scope = { .has_from = true, .from_ns = 77000 };
    struct error err;
    (void)state;
    random_seed(1);
    parallel_set_workers(3);
    struct profile *profile = random_profile(120000);
    struct naming *naming = plain_naming(profile);
    struct timeline *timeline = timeline_new(naming);
    struct selection *selection = selection_new(&(struct query){ profile, naming, &scope }, ALL_SIDES, &err);
    struct marks *marks = marks_new(timeline, selection, selection->label_rows[0]);
    for (uint32_t l = 0; l < profile->lanes.count; l++) {
        const struct lane *lane = &profile->lanes.items[l];
        for (uint32_t i = 0; i < lane->count; i++)
            assert_int_equal(marks->lanes[l].whole.bits[i / 64] >> i % 64 & 1,
                             !lane->label[i] && lane->start[i] >= scope.from_ns);
    }
    marks_free(marks);
    selection_free(selection);
    timeline_free(timeline);
    naming_free(naming);
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(summarises_rows), cmocka_unit_test(finds_marked_spans),
                                        cmocka_unit_test(walks_every_match), cmocka_unit_test(finds_every_gap),
                                        cmocka_unit_test(threads_mark_the_spans_of_one_lane) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
