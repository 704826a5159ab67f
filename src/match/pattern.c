#include "match/pattern.h"

#include "base/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MATCH_LIMIT = 1000000, HEAP_LIMIT_KIB = 16 << 10, JIT_STACK_BYTES = 4 << 20, CAPTURE_PAIRS = 100 };

struct pattern {
    pcre2_code *code;
    char *text;
    bool inverted;
    bool is_direct; /* its JIT code can be called without the checks that cost more than most matches */
};

struct matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    struct error failure;
};

/* A capital after a backslash is a class such as \S, not a letter. */
static bool has_capital(const char *text)
{
    for (; *text; text++) {
        if (*text >= 'A' && *text <= 'Z')
            return true;
        text += *text == '\\' && text[1];
    }
    return false;
}

struct pattern *pattern_compile(const char *text, enum pattern_style style, size_t *column, struct error *err)
{
    bool inverted = style == PATTERN_FILTER && text[0] == '!';
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C;
    if (style == PATTERN_FILTER && !has_capital(text))
        options |= PCRE2_CASELESS;
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)text + inverted, PCRE2_ZERO_TERMINATED, options, &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR cause[256];
        pcre2_get_error_message(code, cause, sizeof cause);
        if (column) {
            *column = offset + inverted + 1;
            error_set(err, ERROR_USAGE, "%s", (const char *)cause);
        } else {
            error_set(err, ERROR_USAGE, "bad regex '%.200s' at column %zu: %s", text, offset + inverted + 1,
                      (const char *)cause);
        }
        return NULL;
    }
    /* Where JIT is denied, pcre2_match interprets. Only it obeys settings such as (*NO_JIT) at a pattern's start. */
    bool is_direct = pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE) == 0 && !starts_with(text + inverted, "(*");
    struct pattern *pattern = NEW(struct pattern);
    *pattern = (struct pattern){ compiled, mem_strdup(text), inverted, is_direct };
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    mem_free(pattern->text);
    mem_free(pattern);
}

const char *pattern_text(const struct pattern *pattern)
{
    return pattern->text;
}

bool pattern_is_inverted(const struct pattern *pattern)
{
    return pattern->inverted;
}

/* Bytes are ruled out only for a pattern that is tied to a text's start. PCRE2 does not say whether letter case counts
 * there. */
void pattern_find_starts(const struct pattern *pattern, bool can_start[ASCII_COUNT])
{
    uint32_t options = 0, has_first = 0, first = 0;
    const uint8_t *bitmap = NULL;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_ALLOPTIONS, &options);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_FIRSTCODETYPE, &has_first);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_FIRSTCODEUNIT, &first);
    pcre2_pattern_info(pattern->code, PCRE2_INFO_FIRSTBITMAP, (void *)&bitmap);
    for (uint32_t byte = 0; byte < ASCII_COUNT; byte++) {
        bool fits = has_first == 1 && first < ASCII_COUNT ? (byte | 0x20) == (first | 0x20)
                                                          : !bitmap || bitmap[byte / 8] >> byte % 8 & 1;
        can_start[byte] = fits || !(options & PCRE2_ANCHORED);
    }
}

unsigned pattern_group_count(const struct pattern *pattern)
{
    uint32_t count = 0;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &count);
    return count;
}

struct matcher *matcher_new(void)
{
    struct matcher *matcher = NEW(struct matcher);
    matcher->data = pcre2_match_data_create(CAPTURE_PAIRS, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    if (!matcher->data || !matcher->context) {
        error_set(&matcher->failure, ERROR_MEMORY, "out of memory");
        return matcher;
    }
    matcher->stack = pcre2_jit_stack_create(32 << 10, JIT_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    return matcher;
}

bool matcher_finish(struct matcher *matcher, struct error *err)
{
    if (!matcher)
        return true;
    bool ok = matcher->failure.kind == ERROR_NONE;
    if (!ok && err)
        *err = matcher->failure;
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    mem_free(matcher);
    return ok;
}

static bool note_failure(struct matcher *matcher, const struct pattern *pattern, int code, struct slice text)
{
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(code, cause, sizeof cause);
    return error_set(&matcher->failure, ERROR_USAGE, "regex '%.200s' gave up (%s) on: %.*s", pattern->text,
                     (const char *)cause, text.length < 60 ? (int)text.length : 60, text.bytes);
}

bool pattern_find(const struct pattern *pattern, struct matcher *matcher, struct slice text, size_t from,
                  struct slice *found)
{
    if (matcher->failure.kind != ERROR_NONE)
        return false;
    int result = (pattern->is_direct ? pcre2_jit_match : pcre2_match)(
        pattern->code, (PCRE2_SPTR)text.bytes, text.length, from, 0, matcher->data, matcher->context);
    if (result < 0)
        return result != PCRE2_ERROR_NOMATCH && note_failure(matcher, pattern, result, text);
    if (found) {
        const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(matcher->data);
        *found = (struct slice){ text.bytes + ends[0], ends[1] > ends[0] ? ends[1] - ends[0] : 0 };
    }
    return true;
}

bool pattern_keeps(const struct pattern *pattern, struct matcher *matcher, const char *text)
{
    return !pattern || pattern_find(pattern, matcher, slice_of(text), 0, NULL) != pattern->inverted;
}

bool pattern_substitute(const struct pattern *pattern, struct matcher *matcher, struct slice text,
                        const char *replacement, size_t longest, struct buffer *out)
{
    if (!pattern_find(pattern, matcher, text, 0, NULL))
        return false;
    uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    PCRE2_SIZE length = longest + 1;
    out->length = 0;
    PCRE2_UCHAR *room = (PCRE2_UCHAR *)buffer_reserve(out, length);
    int result = pcre2_substitute(pattern->code, (PCRE2_SPTR)text.bytes, text.length, 0, options, matcher->data,
                                  matcher->context, (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, room, &length);
    if (result == PCRE2_ERROR_NOMEMORY)
        return error_set(&matcher->failure, ERROR_USAGE,
                         "the rule for '%.200s' makes a name longer than the limit of %zu bytes", pattern->text,
                         longest);
    if (result < 0)
        return note_failure(matcher, pattern, result, text);
    out->length = length;
    return true;
}
