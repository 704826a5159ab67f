#include "match/rule_sources.h"

bool rules_from_sources(struct rules *rules, const struct rule_sources *sources, struct error *err)
{
    bool ok = rules_add_source(rules, "default", err);
    VEC_EACH(source, sources->list)
        ok = ok && (source->is_rename ? rules_add_rename : rules_add_source)(rules, source->text, err);
    return ok;
}

static bool add_typed_item(struct rules *rules, char *item, struct error *err)
{
    item += strspn(item, " ");
    if (starts_with(item, "name ") || starts_with(item, "op ") || starts_with(item, "comm ") ||
        starts_with(item, "wait "))
        return rules_add_text(rules, "rule", item, err);
    if (strstr(item, "=>"))
        return rules_add_rename(rules, item, err);
    for (const char *word; (word = strsep(&item, " ,"));) {
        if (*word && !rule_set_named(word) && !same_text(word, "none"))
            return error_set(err, ERROR_USAGE, "not yet a set or REGEX=>TEXT");
        if (*word && !rules_add_source(rules, word, err))
            return false;
    }
    return true;
}

bool rules_add_typed(struct rules *rules, const char *text, struct error *err)
{
    char *copy = mem_strdup(text);
    bool ok = true;
    for (char *item = copy, *next; ok && item; item = next) {
        next = strstr(item, " ; ");
        if (next) {
            *next = '\0';
            next += strlen(" ; ");
        }
        ok = add_typed_item(rules, item, err);
    }
    mem_free(copy);
    return ok;
}
