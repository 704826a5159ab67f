/* Where rules come from, in the order given, so that they can be read again. */
#pragma once

#include "match/rules.h"

struct rule_source {
    bool is_rename; /* else a built-in set, a file, or "none" */
    const char *text;
};

struct rule_sources {
    VEC(struct rule_source) list;
};

/* The default set, then SOURCES. Free RULES whether or not it succeeds. */
bool rules_from_sources(struct rules *rules, const struct rule_sources *sources, struct error *err);
/* What is typed in the explorer: names of sets, REGEX=>TEXT and rule lines, with " ; " between them. */
bool rules_add_typed(struct rules *rules, const char *text, struct error *err);
