/* The scanner against cJSON on generated traces, at any block size and thread count. */
#include "support.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "input/args.h"
#include "input/json/document.h"
#include "input/json/strict.h"
#include "input/json/values.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

#define PICK(array) (array)[random_below(COUNT_OF(array))]

static int spacing; /* 0 minified, 1 regular, 2 different every time */

static void add_space(struct buffer *out)
{
    static const char *const spaces[] = {
        "", " ", "\n    ", "\t", "\r\n", "                                                                      "
    };
    buffer_add_text(out, spacing == 2 ? PICK(spaces) : spaces[spacing]);
}

static void add_string(struct buffer *out)
{
    static const char *const pieces[] = { "aten::mm",
                                          "x",
                                          "größe_层",
                                          "\\\"",
                                          "\\\\",
                                          "\\n",
                                          "\\u00e9",
                                          "\\ud83d\\ude00",
                                          "}, {\\\"ph\\\": ",
                                          "[",
                                          "]",
                                          "{",
                                          "}",
                                          ",",
                                          ":",
                                          "void kernel<float, 128, 64>(float const*, long)" };
    buffer_add_text(out, "\"s");
    for (uint32_t count = random_below(4); count--;)
        buffer_add_text(out, PICK(pieces));
    buffer_add_char(out, '"');
}

static void add_key(struct buffer *out, const char *key, bool first)
{
    add_space(out);
    buffer_add(out, ",", !first);
    add_space(out);
    buffer_printf(out, "\"%s\":", key);
    add_space(out);
}

/* Nested objects have the keys of events, to mislead a thread that guesses where one starts. */
static void add_value(struct buffer *out, int depth, bool as_object)
{
    static const char *const scalars[] = { "0",    "-12",   "3.5e-7", "1E+3",
                                           "true", "false", "null",   "123456789012345678901234567890123456789" };
    static const char *const keys[] = { "ph", "ts", "k",
                                        "a key that is far too long to be remembered as one piece of glue text",
                                        "args" };
    uint32_t choice = as_object ? 3 : random_below(depth > 3 ? 2 : 4);
    if (choice == 0)
        buffer_add_text(out, PICK(scalars));
    if (choice == 1)
        add_string(out);
    if (choice < 2)
        return;
    buffer_add_char(out, choice == 2 ? '[' : '{');
    for (uint32_t i = 0, count = random_below(4); i < count; i++) {
        if (choice == 3)
            add_key(out, keys[(i + (uint32_t)depth) % COUNT_OF(keys)], i == 0);
        else
            buffer_add(out, ",", i > 0);
        add_value(out, depth + 1, false);
    }
    buffer_add_char(out, choice == 2 ? ']' : '}');
}

static void add_event(struct buffer *out, uint32_t number)
{
    static const char *const keys[] = { "ph", "name", "ts", "dur", "pid", "tid", "args", "other" };
    uint32_t turn = random_below(4) ? 0 : random_below(COUNT_OF(keys));
    buffer_add_char(out, '{');
    for (uint32_t i = 0; i < COUNT_OF(keys); i++) {
        uint32_t key = (i + turn) % COUNT_OF(keys);
        add_key(out, keys[key], i == 0);
        if (key == 0)
            buffer_add_text(out, "\"X\"");
        else if (key == 1)
            add_string(out);
        else if (key == 2 || key == 3)
            buffer_printf(out, "%u.%03u", key == 2 ? number * 10 : random_below(8), number ? random_below(1000) : 0);
        else if (key == 4 || key == 5)
            buffer_add_text(out, random_below(4) ? "7" : "\"7\"");
        else
            add_value(out, 0, key == 6);
    }
    add_space(out);
    buffer_add_char(out, '}');
}

static struct buffer random_trace(uint32_t event_count)
{
    struct buffer out = { 0 };
    bool is_object = random_below(2);
    spacing = (int)random_below(3);
    buffer_add_text(&out,
                    is_object ? "{\"before\": [{\"a\":1},{\"ph\":\"X\",\"ts\":1,\"dur\":1}], \"traceEvents\": [" : "[");
    for (uint32_t i = 0; i < event_count; i++) {
        buffer_add(&out, ",", i > 0);
        add_space(&out);
        add_event(&out, i);
    }
    buffer_add_text(&out, is_object ? "], \"samples\": [{\"ts\":1},{\"ph\":\"X\",\"ts\":1,\"dur\":1}]}" : "]");
    return out;
}

static struct profile *load_somehow(struct slice text)
{
    static const size_t block_sizes[] = { 1, 7, 64, 300, 1000, 5000, 0 };
    struct error err;
    parallel_set_workers(1 + random_below(4));
    size_t block_bytes = PICK(block_sizes);
    return load_text(text,
                     &(struct load_options){ .keep_text = true,
                                             .block_bytes = block_bytes == 1 && text.length > 3000 ? 33 : block_bytes },
                     &err);
}

static void check_args(const struct profile *profile, uint32_t index, const cJSON *expected)
{
    struct slice args;
    struct buffer copy = { 0 };
    struct error err;
    assert_true(args_fetch(profile, (struct span_ref){ 0, index }, &args, &err));
    assert_true(json_copy_if_valid(args, &copy));
    cJSON *found = json_parse(buffer_slice(&copy));
    assert_true(cJSON_Compare(found, expected, true));
    cJSON_Delete(found);
    buffer_free(&copy);
}

static void agrees_with_cjson(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 120; seed++) {
        random_seed(seed);
        struct buffer text = random_trace(1 + random_below(60));
        cJSON *document = json_parse(buffer_slice(&text));
        const cJSON *events = cJSON_IsArray(document) ? document : cJSON_GetObjectItem(document, "traceEvents"), *event;
        struct profile *profile = load_somehow(buffer_slice(&text));
        assert_non_null(profile);
        assert_int_equal(profile->notices.list.count, 0);
        assert_int_equal(profile->lanes.count, 1);
        const struct lane *lane = &profile->lanes.items[0];
        assert_int_equal(lane->count, cJSON_GetArraySize(events));
        uint32_t i = 0;
        cJSON_ArrayForEach(event, events) {
            assert_string_equal(profile_text(profile, profile_label(profile, lane, i)->name),
                                cJSON_GetObjectItem(event, "name")->valuestring);
            assert_int_equal(lane->start[i], llround(cJSON_GetObjectItem(event, "ts")->valuedouble * 1000));
            assert_int_equal(lane->dur[i], llround(cJSON_GetObjectItem(event, "dur")->valuedouble * 1000));
            check_args(profile, i++, cJSON_GetObjectItem(event, "args"));
        }
        profile_free(profile);
        cJSON_Delete(document);
        buffer_free(&text);
    }
}

static const char *describe(const struct profile *profile, struct buffer *out)
{
    out->length = 0;
    if (!profile)
        return "refused";
    VEC_EACH(lane, profile->lanes)
        for (uint32_t i = 0; i < lane->count; i++)
            buffer_printf(out, "%s %lld %lld\n", profile_text(profile, profile_label(profile, lane, i)->name),
                          (long long)lane->start[i], (long long)lane->dur[i]);
    VEC_EACH(notice, profile->notices.list)
        buffer_printf(out, "%s %lld %lld\n", notice->what, (long long)notice->count, (long long)notice->first_byte);
    return buffer_text(out);
}

static void damage_does_not_depend_on_blocks(void **state)
{
    struct buffer first = { 0 }, second = { 0 };
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        random_seed(seed);
        struct buffer text = random_trace(1 + random_below(40));
        for (uint32_t count = 1 + random_below(6); count--;)
            text.bytes[random_below((uint32_t)text.length)] = "\"{}[],:\\\n x\0"[random_below(12)];
        text.length -= (size_t)random_below(2) * random_below((uint32_t)text.length);
        struct profile *one = load_somehow(buffer_slice(&text)), *other = load_somehow(buffer_slice(&text));
        assert_string_equal(describe(one, &first), describe(other, &second));
        profile_free(one);
        profile_free(other);
        buffer_free(&text);
    }
    buffer_free(&first);
    buffer_free(&second);
}

static void keeps_every_digit(void **state)
{
    static const struct {
        const char *text;
        int64_t ns;
    } cases[] = {
        { "1712195495406752.797", 1712195495406752797 },
        { "\"200.5\"", 200500 },
        { "10.484999999999999", 10485 },
        { "9.9999999999999995E-7", 0 },
        { "1.5e3", 1500000 },
        { "-2.0005", -2001 },
        { "20,25", 20250 },
        { ".75", 750 },
        { "0e999", 0 },
        { "100a", ABSENT },
        { "1.5e", ABSENT },
        { ".", ABSENT },
        { "", ABSENT },
        { "1e30", ABSENT },
        { "9223372036854776", ABSENT },
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(json_scaled(slice_of(cases[i].text), 3), cases[i].ns);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(agrees_with_cjson),
                                        cmocka_unit_test(damage_does_not_depend_on_blocks),
                                        cmocka_unit_test(keeps_every_digit) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
