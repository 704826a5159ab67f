#include "match/rules.h"

#include "base/minmax.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { RULE_FILE_LIMIT_BYTES = 1 << 20 };

static const char *const verb_names[RULE_VERB_COUNT] = { "name", "op", "comm", "wait" };
static const char blanks[] = " \t\r";

const struct rule_set *rule_set_named(const char *name)
{
    for (const struct rule_set *set = rule_sets; set->name; set++)
        if (same_text(set->name, name))
            return set;
    return NULL;
}

/* Trims in place, but keeps a space that a backslash protects. */
static char *trim(char *text)
{
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length && strchr(blanks, text[length - 1]) && !(length > 1 && text[length - 2] == '\\'))
        text[--length] = '\0';
    return text;
}

/* The first $ that PCRE2 would refuse, or NULL. Found now, it can be reported with its line. */
static const char *find_bad_reference(const char *replacement, const struct pattern *pattern)
{
    for (const char *dollar = replacement; (dollar = strchr(dollar, '$')); dollar += 2) {
        const char *group = dollar + 1 + (dollar[1] == '{');
        bool named = dollar[1] == '{' && !is_digit(*group) && strchr(group, '}');
        bool numbered = is_digit(*group) && strtoul(group, NULL, 10) <= pattern_group_count(pattern);
        if (dollar[1] != '$' && !named && !numbered)
            return dollar;
    }
    return NULL;
}

static void append_rule(struct rules *rules, struct rule rule)
{
    bool can_start[ASCII_COUNT + 1] = { [ASCII_COUNT] = true };
    pattern_find_starts(rule.pattern, can_start);
    size_t bit = VEC_PUSH(rules->list, rule) % 64;
    if (!bit)
        VEC_PUSH(rules->blocks, (struct rule_block){ 0 });
    for (unsigned first = 0; first <= ASCII_COUNT; first++)
        VEC_LAST(rules->blocks).worth_trying[rule.verb][first] |= (uint64_t)can_start[first] << bit;
}

/* On failure *FAULT points into BODY. */
static bool add_rule(struct rules *rules, enum rule_verb verb, char *body, bool trimmed, const char **fault,
                     struct error *err)
{
    const char *replacement = "";
    if (verb == RULE_NAME || verb == RULE_OP) {
        char *arrow = NULL; /* the last, since a regex may hold (?=>) */
        for (char *found = body; (found = strstr(found, "=>")); found++)
            arrow = found;
        *fault = body + strlen(body);
        if (!arrow)
            return error_set(err, ERROR_USAGE, "expected '=>' and a replacement after the regex");
        *arrow = '\0';
        replacement = trimmed ? trim(arrow + 2) : arrow + 2;
    }
    const char *regex = *fault = trimmed ? trim(body) : body;
    if (!*regex)
        return error_set(err, ERROR_USAGE, "expected a regex");
    size_t column = 1;
    struct pattern *pattern = pattern_compile(regex, PATTERN_EXACT, &column, err);
    *fault = pattern ? find_bad_reference(replacement, pattern) : regex + column - 1;
    if (pattern && *fault)
        error_set(err, ERROR_USAGE, "the regex has no such group; write $$ for a dollar sign");
    if (*fault) {
        pattern_free(pattern);
        return false;
    }
    append_rule(rules, (struct rule){ verb, pattern, mem_strdup(replacement) });
    return true;
}

static bool add_line(struct rules *rules, char *line, const char **fault, struct error *err)
{
    char *word = line + strspn(line, blanks);
    size_t length = strcspn(word, blanks);
    if (!length || *word == '#')
        return true;
    for (enum rule_verb verb = RULE_NAME; verb < RULE_VERB_COUNT; verb++)
        if (length == strlen(verb_names[verb]) && strncasecmp(word, verb_names[verb], length) == 0)
            return add_rule(rules, verb, word + length, true, fault, err);
    *fault = word;
    return error_set(err, ERROR_USAGE, "a rule starts with name, op, comm or wait");
}

bool rules_add_text(struct rules *rules, const char *origin, const char *text, struct error *err)
{
    char *copy = mem_strdup(starts_with(text, "\xEF\xBB\xBF") ? text + 3 : text), *rest = copy;
    bool ok = true;
    for (size_t number = 1; ok && rest; number++) {
        const char *fault = NULL;
        char *line = rest;
        rest = strpbrk(line, "\r\n");
        if (rest) {
            size_t ending = starts_with(rest, "\r\n") ? 2 : 1;
            *rest = '\0';
            rest += ending;
        }
        ok = add_line(rules, line, &fault, err);
        if (!ok) {
            char where[600];
            snprintf(where, sizeof where, "%s:%zu:%td", origin, number, fault - line + 1);
            error_prefix(err, where);
        }
    }
    mem_free(copy);
    return ok;
}

static bool add_file(struct rules *rules, const char *path, struct error *err)
{
    FILE *file = fopen(path, "re");
    if (!file && errno == ENOENT)
        return error_set(err, ERROR_USAGE, "%s: no such rule file or built-in set; `proftop rules` lists the sets",
                         path);
    if (!file)
        return error_set(err, ERROR_IO, "%s: %s", path, strerror(errno));
    struct buffer text = { 0 };
    text.length = fread(buffer_reserve(&text, RULE_FILE_LIMIT_BYTES + 1), 1, RULE_FILE_LIMIT_BYTES + 1, file);
    bool ok;
    if (ferror(file))
        ok = error_set(err, ERROR_IO, "%s: %s", path, strerror(errno));
    else if (text.length > RULE_FILE_LIMIT_BYTES)
        ok = error_set(err, ERROR_USAGE, "%s: a rule file may be 1 MiB at most", path);
    else if (memchr(text.bytes, '\0', text.length))
        ok = error_set(err, ERROR_USAGE, "%s: holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
    else
        ok = rules_add_text(rules, path, buffer_text(&text), err);
    fclose(file);
    buffer_free(&text);
    return ok;
}

static void rule_free(struct rule *rule)
{
    pattern_free(rule->pattern);
    mem_free(rule->replacement);
}

bool rules_add_source(struct rules *rules, const char *source, struct error *err)
{
    const struct rule_set *set = rule_set_named(source);
    if (set)
        return rules_add_text(rules, set->name, set->text, err);
    if (!same_text(source, "none"))
        return add_file(rules, source, err);
    struct rules kept = { 0 };
    VEC_EACH(rule, rules->list) {
        if (rule->verb == RULE_COMM || rule->verb == RULE_WAIT)
            append_rule(&kept, *rule);
        else
            rule_free(rule);
    }
    rules->list.count = 0;
    rules_free(rules);
    *rules = kept;
    return true;
}

bool rules_add_rename(struct rules *rules, const char *text, struct error *err)
{
    char *copy = mem_strdup(text);
    const char *fault = NULL;
    bool ok = add_rule(rules, RULE_NAME, copy, strstr(copy, " => ") != NULL, &fault, err);
    if (!ok) {
        char where[300];
        snprintf(where, sizeof where, "bad rule '%.200s' at column %td", text, fault - copy + 1);
        error_prefix(err, where);
    }
    mem_free(copy);
    return ok;
}

void rules_free(struct rules *rules)
{
    VEC_EACH(rule, rules->list)
        rule_free(rule);
    VEC_FREE(rules->list);
    VEC_FREE(rules->blocks);
}

/* The first rule with that verb, from place *FROM on, that may match TEXT; or NULL. *FROM moves past it. */
static inline const struct rule *next_rule(const struct rules *rules, enum rule_verb verb, struct slice text,
                                           size_t *from)
{
    size_t first = text.length ? MIN((uint8_t)text.bytes[0], ASCII_COUNT) : ASCII_COUNT;
    for (; *from < rules->list.count; *from += 64 - *from % 64) {
        uint64_t bits = rules->blocks.items[*from / 64].worth_trying[verb][first] >> *from % 64;
        if (bits)
            return &rules->list.items[(*from += (size_t)__builtin_ctzll(bits) + 1) - 1];
    }
    return NULL;
}

struct slice rules_rewrite(const struct rules *rules, enum rule_verb verb, struct matcher *matcher, struct slice text,
                           struct buffer scratch[2])
{
    enum { MOST_GROWTH = 4096 }; /* or rules that feed each other would grow a name without end */
    size_t longest = text.length + MOST_GROWTH;
    int spare = 0;
    size_t place = 0;
    for (const struct rule *rule; (rule = next_rule(rules, verb, text, &place));) {
        if (pattern_substitute(rule->pattern, matcher, text, rule->replacement, longest, &scratch[spare])) {
            text = buffer_slice(&scratch[spare]);
            spare = !spare;
        }
    }
    return text;
}

bool rules_mark(const struct rules *rules, enum rule_verb verb, struct matcher *matcher, struct slice text)
{
    size_t place = 0;
    for (const struct rule *rule; (rule = next_rule(rules, verb, text, &place));)
        if (pattern_find(rule->pattern, matcher, text, 0, NULL))
            return true;
    return false;
}
