/* Regular expressions on PCRE2, with limits that keep a runaway pattern from freezing anything. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { ASCII_COUNT = 128 };

struct pattern; /* threads may share one */
struct matcher; /* scratch space for one thread */

enum pattern_style {
    PATTERN_EXACT,  /* as written: for rules */
    PATTERN_FILTER, /* ignores case unless it has a capital; a leading ! inverts */
};

/* On failure the error names the cause, and *COLUMN (if not NULL) gets its position, from 1. */
struct pattern *pattern_compile(const char *text, enum pattern_style style, size_t *column, struct error *err);
void pattern_free(struct pattern *pattern);
const char *pattern_text(const struct pattern *pattern);
bool pattern_is_inverted(const struct pattern *pattern);
/* For each ASCII byte, whether it may match a text that starts with that byte. */
void pattern_find_starts(const struct pattern *pattern, bool can_start[ASCII_COUNT]);
unsigned pattern_group_count(const struct pattern *pattern);

struct matcher *matcher_new(void);
/* Frees the matcher. False if a match hit a limit since it was made; such a match counted as a miss. */
bool matcher_finish(struct matcher *matcher, struct error *err);

/* The first match at or after byte FROM, whether or not the pattern is inverted. FOUND may be NULL. */
bool pattern_find(const struct pattern *pattern, struct matcher *matcher, struct slice text, size_t from,
                  struct slice *found);
/* Whether a filter keeps TEXT. A NULL pattern keeps everything. */
bool pattern_keeps(const struct pattern *pattern, struct matcher *matcher, const char *text);
/* Puts TEXT, with every match replaced, in OUT. False if nothing matched. */
bool pattern_substitute(const struct pattern *pattern, struct matcher *matcher, struct slice text,
                        const char *replacement, size_t longest, struct buffer *out);
