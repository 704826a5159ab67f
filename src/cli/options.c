#include "cli/options.h"

#include "cli/commands.h"

#include <getopt.h>
#include <math.h>

enum { MOST_OPTIONS = 64, FIRST_LONG_CODE = 256 };

bool option_applies(const struct option_info *info, const char *command)
{
    for (const char *at = info->commands; at && (at = strstr(at, command)); at++)
        if ((at == info->commands || at[-1] == ' ') && (!at[strlen(command)] || at[strlen(command)] == ' '))
            return true;
    return !info->commands;
}

static const struct option_info *info_of(int code)
{
    for (const struct option_info *info = option_table; info->name; info++)
        if (code == FIRST_LONG_CODE + (info - option_table) || (info->letter && code == info->letter))
            return info;
    return NULL;
}

static bool refuse_option(int code, const char *typed, struct error *err)
{
    const struct option_info *info = info_of(optopt);
    if (info)
        return error_set(err, ERROR_USAGE, code == ':' ? "--%s needs a value: %s" : "--%s takes no value", info->name,
                         info->argument);
    if (optopt)
        return error_set(err, ERROR_USAGE, "unknown option -%c; see proftop --help", optopt);
    return error_set(err, ERROR_USAGE, "unknown or ambiguous option %s; see proftop --help", typed);
}

static void take_word(struct options *options, const char *word)
{
    const struct command *command = options->command || options->inputs.count ? NULL : command_named(word);
    if (command)
        options->command = command;
    else
        VEC_PUSH(options->inputs, word);
}

/* GIVEN gets a bit for each option that is there. */
static bool read_arguments(struct options *options, int argc, char **argv, uint64_t *given, struct error *err)
{
    struct option longs[MOST_OPTIONS] = { 0 };
    char letters[2 * MOST_OPTIONS] = "-:", *end = letters + 2;
    for (const struct option_info *info = option_table; info->name; info++) {
        longs[info - option_table] =
            (struct option){ info->name, info->argument != NULL, NULL, FIRST_LONG_CODE + (int)(info - option_table) };
        if (info->letter)
            end = mempcpy(end, (char[]){ info->letter, ':' }, info->argument ? 2 : 1);
    }
    optind = opterr = 0;
    for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        const struct option_info *info = info_of(code);
        if (code == 1)
            take_word(options, optarg);
        else if (!info)
            return refuse_option(code, argv[optind - 1], err);
        else if (!info->take(options, info, optarg, err))
            return error_prefix(err, arena_printf(&options->arena, "--%s", info->name));
        else
            *given |= 1ULL << (info - option_table);
    }
    while (optind < argc)
        VEC_PUSH(options->inputs, argv[optind++]);
    return true;
}

static bool read_group_key(struct options *options, struct error *err)
{
    if (!options->by || (options->command && same_text(options->command->name, "memory")))
        return true;
    for (enum group_key key = 0; key < GROUP_KEY_COUNT; key++) {
        options->scope.by = key;
        if (same_text(options->by, group_key_names[key]))
            return true;
    }
    return error_set(err, ERROR_USAGE, "--by: '%s' is not one of name, op, shape, category, lane, step, rank, file",
                     options->by);
}

bool options_parse(struct options *options, int argc, char **argv, struct error *err)
{
    uint64_t given = 0;
    *options = (struct options){ .limit = ABSENT,
                                 .width = ABSENT,
                                 .bins = ABSENT,
                                 .depth = ABSENT,
                                 .split = ABSENT,
                                 .page_ns = ABSENT,
                                 .max_memory = ABSENT,
                                 .threads = ABSENT,
                                 .fail_over_pct = NAN };
    if (!read_arguments(options, argc, argv, &given, err))
        return false;
    const char *command = options->command ? options->command->name : "explore";
    for (const struct option_info *info = option_table; info->name; info++)
        if (given >> (info - option_table) & 1 && !option_applies(info, command))
            return error_set(err, ERROR_USAGE, "--%s does not apply to %s%s", info->name,
                             options->command ? command : "the explorer", options->command ? "" : "; name a command");
    const struct scope *scope = &options->scope;
    if (scope->has_from && scope->has_to && scope->from_ns >= scope->to_ns)
        return error_set(err, ERROR_USAGE, "--from must come before --to");
    return read_group_key(options, err);
}

void options_free(struct options *options)
{
    VEC_EACH(pattern, options->patterns)
        pattern_free(*pattern);
    VEC_FREE(options->patterns);
    VEC_FREE(options->inputs);
    VEC_FREE(options->rules.list);
    arena_free(&options->arena);
}
