#include "tui/prompting.h"

#include "tui/exporting.h"

static const char *filter_text(const struct explorer *explorer)
{
    return explorer->filter ? pattern_text(explorer->filter) : "";
}

bool prompting_set_filter(struct explorer *explorer, const char *text)
{
    size_t column;
    bool is_empty = !*text || same_text(text, "!");
    if (same_text(text, filter_text(explorer)))
        return true;
    struct pattern *filter = is_empty ? NULL : pattern_compile(text, PATTERN_FILTER, &column, &explorer->message);
    if (!is_empty && !filter)
        return false;
    pattern_free(explorer->filter);
    explorer->filter = filter;
    explorer->filter_version++;
    return true;
}

static bool set_rules(struct explorer *explorer, const char *text)
{
    struct rules trial = { 0 };
    bool valid = rules_add_typed(&trial, text, &explorer->message);
    rules_free(&trial);
    if (valid && !same_text(text, explorer->typed_rules)) {
        mem_free(explorer->typed_rules);
        explorer->typed_rules = mem_strdup(text);
        explorer->rules_version++;
        if (*text && !explorer->keeps_key && explorer->scope.by == BY_OP) /* or rules for names would not show */
            explorer->scope.by = BY_NAME;
    }
    return valid;
}

static const char *next_rule_set(const char *text)
{
    const struct rule_set *set = rule_set_named(text);
    if (same_text(text, "none"))
        return "";
    set = set ? set + 1 : rule_sets + 1; /* the first is always on */
    return set->name ? set->name : "none";
}

void prompting_open(struct explorer *explorer, enum prompt_kind kind)
{
    if (kind == PROMPT_EXPORT && !explorer_focused_pane(explorer)->type->table) {
        explorer_say(explorer, "This pane has no table to export; `proftop convert` saves spans");
        return;
    }
    if (kind != PROMPT_EXPORT)
        explorer_set_subject(explorer, (struct subject){ 0 });
    mem_free(explorer->text_before_prompt);
    explorer->text_before_prompt = mem_strdup(kind == PROMPT_FILTER  ? filter_text(explorer)
                                              : kind == PROMPT_RULES ? explorer->typed_rules
                                                                     : "proftop.csv");
    prompt_set(&explorer->prompts[kind], explorer->text_before_prompt);
    explorer->key_before_prompt = explorer->scope.by;
    explorer->prompt = kind;
}

static bool apply(struct explorer *explorer, const char *text, bool entered)
{
    if (explorer->prompt == PROMPT_EXPORT)
        return !entered || exporting_start(explorer, text, &explorer->message);
    return explorer->prompt == PROMPT_FILTER ? prompting_set_filter(explorer, text) : set_rules(explorer, text);
}

void prompting_press(struct explorer *explorer, const char *key)
{
    struct prompt *prompt = &explorer->prompts[explorer->prompt];
    enum action action = action_of(&prompt_keys, key);
    if (action == ACT_CLEAR)
        prompt_set(prompt, explorer->text_before_prompt);
    else if (action == ACT_NEXT && explorer->prompt == PROMPT_RULES)
        prompt_set(prompt, next_rule_set(buffer_text(&prompt->text)));
    else
        prompt_edit(prompt, action, key);
    bool valid = apply(explorer, buffer_text(&prompt->text), action == ACT_ENTER);
    if (action == ACT_CLEAR)
        explorer->scope.by = explorer->key_before_prompt;
    if (action == ACT_ENTER && valid)
        prompt_remember(prompt);
    if (action == ACT_CLEAR || (action == ACT_ENTER && valid))
        explorer->prompt = PROMPT_NONE;
}
