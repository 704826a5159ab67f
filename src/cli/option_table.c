/* Each option, and how its value is read. */
#include "cli/options.h"

#include <math.h>
#include <stdlib.h>

const char *const format_names[FORMAT_COUNT] = { "",       "text", "csv",   "json",  "svg",
                                                 "folded", "html", "arrow", "spark", "durations" };

#define TAKER(name) \
    static bool name(struct options *options, const struct option_info *info, const char *text, struct error *err)
#define MEMBER(type) (*(type *)(void *)((char *)options + info->offset))
#define UNUSED_ARGUMENTS (void)options, (void)info, (void)text, (void)err

TAKER(take_flag)
{
    UNUSED_ARGUMENTS;
    return MEMBER(bool) = true;
}

TAKER(take_text)
{
    UNUSED_ARGUMENTS;
    MEMBER(const char *) = text;
    return true;
}

TAKER(take_count)
{
    return parse_count(text, info->low, info->high, &MEMBER(int64_t), err);
}

TAKER(take_size)
{
    enum { LEAST_BYTES = 16 << 20 };
    return parse_size(text, &MEMBER(int64_t), err) &&
           (MEMBER(int64_t) >= LEAST_BYTES || error_set(err, ERROR_USAGE, "give at least 16M"));
}

TAKER(take_time)
{
    options->scope.has_from |= info->offset == offsetof(struct options, scope.from_ns);
    options->scope.has_to |= info->offset == offsetof(struct options, scope.to_ns);
    return parse_duration(text, &MEMBER(int64_t), err) &&
           (MEMBER(int64_t) >= info->low || error_set(err, ERROR_USAGE, "it cannot be 0"));
}

TAKER(take_list)
{
    return number_list_parse(&MEMBER(struct number_list), text, err);
}

TAKER(take_pattern)
{
    if (MEMBER(const struct pattern *))
        return error_set(err, ERROR_USAGE, "given twice; for either of two patterns, write 'A|B'");
    struct pattern *pattern = pattern_compile(text, PATTERN_FILTER, NULL, err);
    VEC_PUSH(options->patterns, pattern);
    return (MEMBER(const struct pattern *) = pattern) != NULL;
}

/* The place of TEXT among the option's choices, or -1. */
static int choice_of(const struct option_info *info, const char *text, struct error *err)
{
    const char *choice = info->argument;
    for (int place = 0; *choice; place++, choice += *choice == '|') {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncmp(choice, text, length) == 0)
            return place;
        choice += length;
    }
    error_set(err, ERROR_USAGE, "'%s' is not one of %s", text, info->argument);
    return -1;
}

TAKER(take_side)
{
    int side = choice_of(info, text, err);
    options->scope.sides = side < 0 ? 0 : 1U << side;
    return side >= 0;
}

TAKER(take_format)
{
    options->format = (enum format)(choice_of(info, text, err) + 1);
    return options->format != FORMAT_USUAL;
}

TAKER(take_colour)
{
    int choice = choice_of(info, text, err);
    options->colour = choice < 0 ? COLOUR_AUTO : (enum colour_choice)choice;
    return choice >= 0;
}

/* Of two choices, the second sets the flag. */
TAKER(take_second_choice)
{
    int choice = choice_of(info, text, err);
    MEMBER(bool) = choice == 1;
    return choice >= 0;
}

TAKER(take_kinds)
{
    UNUSED_ARGUMENTS;
    for (const char *at = text;; at++) {
        struct slice word = { at, strcspn(at, ",") };
        if (kind_named(word) == KIND_COUNT)
            return error_set(
                err, ERROR_USAGE,
                "'%.*s' is not one of op, runtime, python, scope, wait, kernel, comm, copy, aside, instant",
                (int)word.length, at);
        options->scope.kinds |= 1U << kind_named(word);
        at += word.length;
        if (!*at)
            return true;
    }
}

TAKER(take_rules)
{
    UNUSED_ARGUMENTS;
    VEC_PUSH(options->rules.list, (struct rule_source){ same_text(info->name, "rename"), text });
    return true;
}

TAKER(take_delimiter)
{
    UNUSED_ARGUMENTS;
    options->delimiter = same_text(text, "tab") || same_text(text, "\\t") ? '\t' : text[0] && !text[1] ? text[0] : '\0';
    bool is_usable =
        options->delimiter == '\t' || (options->delimiter >= ' ' && strchr(" !#$%&*,/:;^`|~", options->delimiter));
    return is_usable ||
           error_set(err, ERROR_USAGE, "'%s' cannot separate cells; use one character such as ; or |, or the word tab",
                     text);
}

TAKER(take_names)
{
    const char *comma = strchr(text, ',');
    UNUSED_ARGUMENTS;
    if (!comma)
        return error_set(err, ERROR_USAGE, "give two names with a comma between them");
    options->names[0] = arena_text(&options->arena, slice_between(text, comma));
    options->names[1] = comma + 1;
    return true;
}

TAKER(take_percentage)
{
    char *end;
    MEMBER(double) = strtod(text, &end);
    return (end != text && (!*end || same_text(end, "%")) && MEMBER(double) >= 0 && isfinite(MEMBER(double))) ||
           error_set(err, ERROR_USAGE, "'%s' is not a percentage such as 5%%", text);
}

#define SETS(taker, member) .take = (taker), .offset = offsetof(struct options, member)
#define TABLES "explore ops calls hist tree timeline compare steps devices ranks memory columns info"

const struct option_info option_table[] = {
    { "filter", 'e', "REGEX", "Scope",
      "explore ops calls hist tree timeline compare memory columns info report convert",
      "Keep spans whose name or op matches (series and columns, by name). Smart case; a leading ! inverts",
      SETS(take_pattern, scope.filter) },
    { "by", 0, "name|op|shape|category|lane|step|rank|file", NULL, NULL,
      "Group rows by this; the default is name. For memory: op, event, object, dtype, thread, workspace or series, or "
      "several with commas",
      SETS(take_text, by) },
    { "side", 0, "host|device", NULL, NULL, "The default is the device if it has any work, else the host",
      .take = take_side },
    { "kind", 0, "LIST", NULL, NULL,
      "Keep these kinds: op, runtime, python, scope, wait, kernel, comm, copy, aside, instant", .take = take_kinds },
    { "lane", 0, "REGEX", NULL, NULL, "Keep lanes whose name matches", SETS(take_pattern, scope.lane) },
    { "min-dur", 0, "TIME", NULL, NULL, "Keep calls at least this long, such as 40us",
      SETS(take_time, scope.min_dur_ns) },
    { "from", 0, "TIME", NULL, NULL, "Keep spans that start this long after the profile does, or later, such as 1.5s",
      SETS(take_time, scope.from_ns) },
    { "to", 0, "TIME", NULL, NULL, "Keep spans that start before this", SETS(take_time, scope.to_ns) },
    { "step", 0, "LIST", NULL, NULL, "Keep these steps: 5, 5-9, 6- or 0,4", SETS(take_list, scope.steps) },
    { "rank", 0, "LIST", NULL, NULL, "Load only these ranks", SETS(take_list, scope.ranks) },
    { "rules", 0, "SET|FILE", NULL, NULL, "Add name rules; none turns the default renaming off. May be repeated",
      .take = take_rules },
    { "rename", 0, "'REGEX=>TEXT'", NULL, NULL, "Add one rule for names. May be repeated", .take = take_rules },
    { "step-marker", 0, "REGEX", NULL, NULL, "Host spans whose name matches mark the steps",
      SETS(take_pattern, step_marker) },

    { "format", 0, "text|csv|json|svg|folded|html|arrow|spark|durations", "Output", NULL,
      "The default is text, or what the extension of -o implies", .take = take_format },
    { "output", 'o', "FILE", NULL, NULL, "Write here, whole or not at all; .gz compresses", SETS(take_text, output) },
    { "sort", 0, "COLUMN", NULL, TABLES, "Numbers descend and text ascends", SETS(take_text, sort) },
    { "reverse", 0, NULL, NULL, TABLES, "Reverse the order", SETS(take_flag, reverse) },
    { "top", 'n', "N", NULL, TABLES " report", "Show the first N rows", SETS(take_count, limit), 0, INT64_MAX },
    { "columns", 0, "LIST", NULL, TABLES " convert", "Show these columns", SETS(take_text, columns) },
    { "delimiter", 0, "CHAR", NULL, NULL, "What separates the cells of CSV", .take = take_delimiter },
    { "layout", 0, "proftop|dl4j", NULL, "ops compare convert",
      "dl4j: ProfileAnalyzer's headings and microseconds, or DataVec's Arrow types",
      SETS(take_second_choice, dl4j_layout) },
    { "ascii", 0, NULL, NULL, NULL, "Use only ASCII, as without a UTF-8 locale", SETS(take_flag, ascii) },
    { "width", 0, "N", NULL, NULL, "Fit text into N columns; the default is the terminal's width, or no limit",
      SETS(take_count, width), 1, 10000 },
    { "color", 0, "auto|always|never", NULL, NULL, "auto colours a terminal, unless NO_COLOR is set",
      .take = take_colour },

    { "bins", 0, "N", "For some commands", "hist report", "Bins in each histogram; the default is 20",
      SETS(take_count, bins), 1, 1000 },
    { "of", 0, "duration|value", NULL, "hist", "value: Spark's example and partition counts",
      SETS(take_second_choice, of_value) },
    { "invert", 0, NULL, NULL, "tree", "Show each name's callers", SETS(take_flag, invert) },
    { "depth", 0, "N", NULL, "tree timeline report", "Show N levels; for lanes the default is 6",
      SETS(take_count, depth), 1, 1000000 },
    { "page", 0, "TIME", NULL, "timeline report", "Draw the timeline in pages this long; a report's default is 20min",
      SETS(take_time, page_ns), 1, 0 },
    { "samples", 0, NULL, NULL, "memory", "List every sample", SETS(take_flag, samples) },
    { "baseline", 0, "FILE", NULL, "explore report", "Add a comparison with this earlier profile",
      SETS(take_text, baseline) },
    { "names", 0, "A,B", NULL, "explore compare report", "Label the two sides", .take = take_names },
    { "fail-over", 0, "PERCENT", NULL, "compare", "Exit with 1 if B is slower than A by more than this, beyond noise",
      SETS(take_percentage, fail_over_pct) },
    { "split", 0, "N", NULL, "convert", "Write a log as a directory of Arrow files, N rows each",
      SETS(take_count, split), 1, INT32_MAX },

    { "interactive", 'i', NULL, "Running", TABLES, "Open the explorer on the command's view",
      SETS(take_flag, interactive) },
    { "mouse", 0, NULL, NULL, TABLES, "Take clicks and the wheel in the explorer", SETS(take_flag, mouse) },
    { "strict", 0, NULL, NULL, NULL, "Refuse an input in which data was lost or repaired", SETS(take_flag, strict) },
    { "max-memory", 0, "SIZE", NULL, NULL, "Refuse to use more, such as 4G; the default is 80% of what is free",
      SETS(take_size, max_memory) },
    { "threads", 0, "N", NULL, NULL, "Use N threads; the default is one for each core, up to 32",
      SETS(take_count, threads), 1, 1024 },
    { "help", 'h', NULL, NULL, NULL, "Show the help, or a command's", SETS(take_flag, help) },
    { "version", 'V', NULL, NULL, NULL, "Show the version", SETS(take_flag, version) },
    { 0 },
};
