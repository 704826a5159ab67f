#include "match/naming.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"

enum { STRINGS_PER_TASK = 4096 };

/* Patterns run once per distinct string, in parallel. USES says which verbs each string needs. */
struct string_pass {
    const struct naming *naming;
    const struct rules *rules;
    const struct pattern *filter;
    uint32_t count;
    uint8_t *uses;             /* a bit per verb on the way in; on the way out, set only where it matched */
    const char **rewritten[2]; /* by RULE_NAME or RULE_OP, then string */
    struct {
        struct matcher *matcher;
        struct buffer scratch[2];
        struct arena texts;
    } workers[MAX_WORKERS];
};

static struct matcher *worker_matcher(struct string_pass *pass, size_t worker)
{
    if (!pass->workers[worker].matcher)
        pass->workers[worker].matcher = matcher_new();
    return pass->workers[worker].matcher;
}

static bool run_pass(struct string_pass *pass, parallel_body *body, struct error *err)
{
    parallel_for((pass->count + STRINGS_PER_TASK - 1) / STRINGS_PER_TASK, body, pass);
    bool ok = true;
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        ok &= matcher_finish(pass->workers[i].matcher, err);
        buffer_free(&pass->workers[i].scratch[0]);
        buffer_free(&pass->workers[i].scratch[1]);
    }
    return ok && cancel_check(err);
}

static void apply_rules(void *context, size_t task, size_t worker)
{
    struct string_pass *pass = context;
    struct matcher *matcher = worker_matcher(pass, worker);
    size_t end = MIN((task + 1) * STRINGS_PER_TASK, pass->count);
    for (size_t id = task * STRINGS_PER_TASK; id < end; id++) {
        if (!pass->uses[id] || cancel_requested())
            continue;
        struct slice text = naming_slice(pass->naming, (uint32_t)id);
        unsigned matched = 0;
        for (enum rule_verb verb = RULE_NAME; verb < RULE_VERB_COUNT; verb++) {
            if (!(pass->uses[id] >> verb & 1))
                continue;
            if (verb >= RULE_COMM) {
                matched |= (unsigned)rules_mark(pass->rules, verb, matcher, text) << verb;
                continue;
            }
            struct slice result = rules_rewrite(pass->rules, verb, matcher, text, pass->workers[worker].scratch);
            if (result.bytes != text.bytes && result.length) { /* a rule that leaves nothing leaves the text alone */
                pass->rewritten[verb][id] = arena_text(&pass->workers[worker].texts, result);
                matched |= 1U << verb;
            }
        }
        pass->uses[id] = (uint8_t)matched;
    }
}

/* A rewritten text that the profile has too gets the profile's id. Its strings are looked up among the new ones, not
 * the other way round, since it keeps no index. */
static void number_new_texts(struct naming *naming, const struct string_pass *pass)
{
    for (enum rule_verb verb = RULE_NAME; verb <= RULE_OP; verb++) {
        naming->new_ids[verb] = NEW_ARRAY(uint32_t, pass->count);
        for (uint32_t id = 0; id < pass->count; id++)
            if (pass->uses[id] >> verb & 1)
                naming->new_ids[verb][id] = strings_add(&naming->new_strings, pass->rewritten[verb][id]);
    }
    uint32_t new_count = strings_count(&naming->new_strings), *known = NEW_ARRAY(uint32_t, new_count);
    for (uint32_t id = 1; new_count > 1 && id < pass->count; id++) {
        uint32_t same = strings_find(&naming->new_strings, strings_slice(&naming->profile->strings, id));
        if (same != NO_ID)
            known[same] = id;
    }
    for (enum rule_verb verb = RULE_NAME; verb <= RULE_OP; verb++) {
        for (uint32_t id = 0, *new_id = naming->new_ids[verb]; id < pass->count; id++, new_id++)
            if (pass->uses[id] >> verb & 1)
                *new_id = known[*new_id] ? known[*new_id] : pass->count + *new_id;
    }
    mem_free(known);
}

/* The rule that may change a label's kind. */
static enum rule_verb marking_verb(const struct label *label)
{
    return label->kind == KIND_KERNEL ? RULE_COMM : kind_side(label->kind) == SIDE_HOST ? RULE_WAIT : RULE_VERB_COUNT;
}

struct naming *naming_new(const struct profile *profile, const struct rules *rules, struct error *err)
{
    struct naming *naming = NEW(struct naming);
    naming->profile = profile;
    tracks_init(&naming->tracks, profile);
    naming->kinds = NEW_UNCLEARED(uint8_t, profile->labels.count);
    struct string_pass pass = { .naming = naming, .rules = rules, .count = strings_count(&profile->strings) };
    pass.uses = NEW_ARRAY(uint8_t, pass.count);
    pass.rewritten[RULE_NAME] = NEW_UNCLEARED(const char *, pass.count);
    pass.rewritten[RULE_OP] = NEW_UNCLEARED(const char *, pass.count);
    VEC_EACH(label, profile->labels) {
        pass.uses[label->name] |= (uint8_t)(1U << RULE_NAME | 1U << marking_verb(label));
        pass.uses[label->op] |= 1U << RULE_OP;
        if (label->kind == KIND_KERNEL && profile->folds_by_name) /* a node's name need not say what it does */
            pass.uses[label->op] |= 1U << RULE_COMM;
    }
    bool ok = run_pass(&pass, apply_rules, err);
    if (ok)
        number_new_texts(naming, &pass);
    for (size_t i = 0; ok && i < profile->labels.count; i++) {
        const struct label *label = &profile->labels.items[i];
        enum rule_verb verb = marking_verb(label);
        uint32_t telling = verb == RULE_COMM && profile->folds_by_name ? label->op : label->name;
        bool marked = (pass.uses[label->name] | pass.uses[telling]) >> verb & 1;
        naming->kinds[i] = (uint8_t)(!marked ? label->kind : verb == RULE_COMM ? KIND_COMM : KIND_WAIT);
    }
    for (size_t i = 0; i < MAX_WORKERS; i++)
        arena_free(&pass.workers[i].texts);
    mem_free(pass.uses);
    mem_free(pass.rewritten[RULE_NAME]);
    mem_free(pass.rewritten[RULE_OP]);
    if (ok)
        return naming;
    naming_free(naming);
    return NULL;
}

void naming_free(struct naming *naming)
{
    if (!naming)
        return;
    strings_free(&naming->new_strings);
    tracks_free(&naming->tracks);
    mem_free(naming->kinds);
    mem_free(naming->new_ids[RULE_NAME]);
    mem_free(naming->new_ids[RULE_OP]);
    mem_free(naming);
}

static void apply_filter(void *context, size_t task, size_t worker)
{
    struct string_pass *pass = context;
    struct matcher *matcher = worker_matcher(pass, worker);
    size_t end = MIN((task + 1) * STRINGS_PER_TASK, pass->count);
    for (size_t id = task * STRINGS_PER_TASK; id < end && !cancel_requested(); id++)
        if (pass->uses[id])
            pass->uses[id] = pattern_find(pass->filter, matcher, naming_slice(pass->naming, (uint32_t)id), 0, NULL);
}

uint8_t *naming_filter(const struct naming *naming, const struct pattern *filter, struct error *err)
{
    size_t label_count = naming->profile->labels.count;
    uint8_t *kept = memset(NEW_UNCLEARED(uint8_t, label_count), 1, label_count);
    if (!filter)
        return kept;
    struct string_pass pass = { .naming = naming, .filter = filter, .count = naming_string_count(naming) };
    pass.uses = NEW_ARRAY(uint8_t, pass.count);
    for (size_t i = 0; i < label_count; i++)
        pass.uses[naming_label(naming, i).name] = pass.uses[naming_label(naming, i).op] = 1;
    bool ok = run_pass(&pass, apply_filter, err), inverted = pattern_is_inverted(filter);
    for (size_t i = 0; i < label_count; i++)
        kept[i] = (pass.uses[naming_label(naming, i).name] | pass.uses[naming_label(naming, i).op]) != inverted;
    mem_free(pass.uses);
    if (ok)
        return kept;
    mem_free(kept);
    return NULL;
}
