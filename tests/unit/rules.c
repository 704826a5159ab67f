/* Rules, which try only the patterns that can match, against trying each in turn. */
#include "support.h"

#include "base/minmax.h"

#include <setjmp.h>

#include <cmocka.h>

static const char *const pieces[] = { "a", "A", "b", "k", "K", "\u212A", "é", "É", "1", "_", "[", "{", " ", "\xFF" };
static const char *const patterns[] = {
    "^a",      "^A",     "(?i)^k", "(?i)^\u212A", "^é",      "(?i)^é",   "^[ab]",    "^[^a]",  "^\\d",  "^\\w",
    "^a|^b",   "^a|1",   "a",      "b$",          "^a?b",    "^a*",      "^(?=a)",   "^(?!a)", "^\\[",  "^\\{",
    "(?s).*b", "(?m)^k", "^$",     "^(?:_|K)",    "(?<=a)b", "^\\p{Lu}", "^(?i:a)b", "^\\ ",   "\\Aa1", "^a{0}_",
};

static void add_random_rule(struct rules *rules)
{
    static const char *const verbs[] = { "name", "op", "comm", "wait" };
    struct buffer line = { 0 };
    struct error err;
    uint32_t verb = random_below(RULE_VERB_COUNT);
    buffer_printf(&line, "%s %s", verbs[verb], patterns[random_below(COUNT_OF(patterns))]);
    if (verb < RULE_COMM)
        buffer_printf(&line, " => %s", random_below(3) ? pieces[random_below(COUNT_OF(pieces) - 1)] : "");
    assert_true(rules_add_text(rules, "test", buffer_text(&line), &err));
    buffer_free(&line);
}

static bool check_text(const struct rules *rules, enum rule_verb verb, struct slice text)
{
    struct matcher *matcher = matcher_new();
    struct buffer slow[2] = { 0 }, quick[2] = { 0 };
    struct slice expected = text;
    size_t matches = 0;
    VEC_EACH(rule, rules->list) {
        if (rule->verb != verb || !pattern_find(rule->pattern, matcher, expected, 0, NULL))
            continue;
        if (verb < RULE_COMM &&
            pattern_substitute(rule->pattern, matcher, expected, rule->replacement, 4096, &slow[matches % 2]))
            expected = buffer_slice(&slow[matches % 2]);
        matches++;
    }
    if (verb < RULE_COMM)
        assert_true(slices_are_equal(rules_rewrite(rules, verb, matcher, text, quick), expected));
    else
        assert_int_equal(rules_mark(rules, verb, matcher, text), matches > 0);
    assert_true(matcher_finish(matcher, NULL));
    for (size_t i = 0; i < 2; i++) {
        buffer_free(&slow[i]);
        buffer_free(&quick[i]);
    }
    return matches > 0;
}

static void skipping_rules_changes_no_result(void **state)
{
    size_t matched = 0, tried = 0;
    struct error err;
    (void)state;
    for (uint64_t seed = 0; seed < 80; seed++) {
        random_seed(seed);
        struct rules rules = { 0 };
        for (uint32_t left = 1 + random_below(seed % 8 ? 8 : 200); left; left--) {
            add_random_rule(&rules);
            if (!random_below(150))
                assert_true(rules_add_source(&rules, "none", &err));
        }
        for (size_t round = 0; round < 60; round++, tried++) {
            struct buffer text = { 0 };
            for (uint32_t left = random_below(4); left; left--)
                buffer_add_text(&text, pieces[random_below(COUNT_OF(pieces))]);
            matched += check_text(&rules, round % RULE_VERB_COUNT, slice_of(buffer_text(&text)));
            buffer_free(&text);
        }
        rules_free(&rules);
    }
    assert_in_range(matched, tried / 10, tried - tried / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(skipping_rules_changes_no_result) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
