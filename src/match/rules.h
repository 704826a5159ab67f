/* Name rules: one per line, applied in order. */
#pragma once

#include "base/vector.h"
#include "match/pattern.h"

enum rule_verb { RULE_NAME, RULE_OP, RULE_COMM, RULE_WAIT, RULE_VERB_COUNT };

struct rule {
    enum rule_verb verb;
    struct pattern *pattern;
    char *replacement;
};

/* Of 64 rules in a row, a bit for each that is worth trying: by verb, and by a text's first byte if that is ASCII. */
struct rule_block {
    uint64_t worth_trying[RULE_VERB_COUNT][ASCII_COUNT + 1];
};

struct rules {
    VEC(struct rule) list;
    VEC(struct rule_block) blocks;
};

/* The first line of a built-in set is a comment that sums it up. */
struct rule_set {
    const char *name, *text;
};
extern const struct rule_set rule_sets[]; /* ends with a NULL name */
const struct rule_set *rule_set_named(const char *name);

/* Errors read "ORIGIN:LINE:COLUMN: cause". */
bool rules_add_text(struct rules *rules, const char *origin, const char *text, struct error *err);
/* SOURCE is a built-in set, a file, or "none", which drops the renaming rules added so far. */
bool rules_add_source(struct rules *rules, const char *source, struct error *err);
/* TEXT is "REGEX=>TEXT". */
bool rules_add_rename(struct rules *rules, const char *text, struct error *err);
void rules_free(struct rules *rules);

/* The result is TEXT itself or lies in one of the two SCRATCH buffers. */
struct slice rules_rewrite(const struct rules *rules, enum rule_verb verb, struct matcher *matcher, struct slice text,
                           struct buffer scratch[2]);
bool rules_mark(const struct rules *rules, enum rule_verb verb, struct matcher *matcher, struct slice text);
