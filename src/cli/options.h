/* The command line. One table drives parsing, --help, the manual and the completions. */
#pragma once

#include "analysis/scope.h"
#include "match/rule_sources.h"

enum format {
    FORMAT_USUAL,
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_SVG,
    FORMAT_FOLDED,
    FORMAT_HTML,
    FORMAT_ARROW,
    FORMAT_SPARK,
    FORMAT_DURATIONS,
    FORMAT_COUNT
};
extern const char *const format_names[FORMAT_COUNT];

enum colour_choice { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER };

struct options {
    const struct command *command; /* NULL for the explorer */
    VEC(const char *) inputs;
    struct scope scope;
    const char *by; /* as typed, or NULL */
    struct rule_sources rules;
    const struct pattern *step_marker;

    enum format format;
    const char *output, *sort, *columns, *baseline, *names[2];
    bool reverse, ascii, strict, interactive, mouse, dl4j_layout, of_value, invert, samples, help, version;
    enum colour_choice colour;
    char delimiter;                                                         /* 0 if not given */
    int64_t limit, width, bins, depth, split, page_ns, max_memory, threads; /* ABSENT if not given */
    double fail_over_pct;                                                   /* NaN if not given */
    struct arena arena;
    VEC(struct pattern *) patterns;
};

struct option_info {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* NULL for a flag. Choices are written a|b; FILE completes as one */
    const char *group;    /* starts a group in the help, or NULL */
    const char *commands; /* with spaces between them, "explore" for none; NULL for all */
    const char *help;
    bool (*take)(struct options *options, const struct option_info *info, const char *text, struct error *err);
    size_t offset; /* of the member that a generic TAKE sets */
    int64_t low, high;
};

extern const struct option_info option_table[]; /* ends with a NULL name */

/* Free OPTIONS whether or not it succeeds. */
bool options_parse(struct options *options, int argc, char **argv, struct error *err);
void options_free(struct options *options);
bool option_applies(const struct option_info *info, const char *command);
