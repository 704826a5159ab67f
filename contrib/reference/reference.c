/* Prints the manual page or a shell's completions from the tables of commands, options, columns and keys. */
#include "cli/commands.h"
#include "tui/keys.h"

#include "analysis/allocations.h"
#include "analysis/memory.h"

static void put_roff(const char *text)
{
    fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\\' || *text == '-' || *text == '\'' || *text == '^')
            fputs(*text == '\\' ? "\\e" : *text == '-' ? "\\-" : *text == '^' ? "\\(ha" : "\\(aq", stdout);
        else
            putchar(*text);
    }
}

static void put_entry(const char *term, const char *text, const char *remark)
{
    fputs(".TP\n\\fB", stdout);
    put_roff(term);
    fputs("\\fR\n", stdout);
    put_roff(text);
    if (remark)
        printf(" (%s)", remark);
    putchar('\n');
}

static void put_options(void)
{
    for (const struct option_info *info = option_table; info->name; info++) {
        char term[128];
        if (info->group)
            printf(".SS %s\n", info->group);
        snprintf(term, sizeof term, "%s--%s %s", info->letter ? (char[]){ '-', info->letter, ',', ' ', '\0' } : "",
                 info->name, info->argument ? info->argument : "");
        put_entry(term, info->help, info->commands && strlen(info->commands) < 30 ? info->commands : NULL);
    }
}

static void put_columns(const char *title, const struct columns *columns)
{
    printf(".SS \"%s\"\n", title);
    for (size_t i = 0; i < columns->count; i++) {
        const struct column *column = &columns->list[i];
        put_entry(column->key, column->help,
                  unit_is_picture(column->unit) || column->flags & COLUMN_PEOPLE_ONLY ? "not in CSV or JSON"
                  : column->flags & COLUMN_DEFAULT_SORT                               ? "the default sort"
                                                                                      : NULL);
    }
}

static void put_section(const char *name)
{
    if (same_text(name, "@OPTIONS@\n"))
        put_options();
    for (const struct command *command = command_table; command->name; command++) {
        if (same_text(name, "@COMMANDS@\n"))
            put_entry(command->name, command->question, NULL);
        if (same_text(name, "@COLUMNS@\n") && command->columns)
            put_columns(command->name, command->columns);
        if (same_text(name, "@COLUMNS@\n") && command->columns == &memory_columns) {
            put_columns("memory \\-\\-samples", &sample_columns);
            put_columns("memory \\-\\-by", &allocation_columns);
        }
    }
    for (const struct key_group *const *group = all_key_groups; same_text(name, "@KEYS@\n") && *group; group++) {
        printf(".SS \"%s\"\n", (*group)->title);
        for (const struct binding *binding = (*group)->bindings; binding->keys; binding++)
            put_entry(binding->keys, binding->help, NULL);
    }
}

/* The page's prose comes on standard input. */
static void print_manual(void)
{
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        if (line[0] == '@')
            put_section(line);
        else
            fputs(line, stdout);
    }
}

static bool takes_file(const struct option_info *info)
{
    return info->argument && strstr(info->argument, "FILE");
}

static bool takes_rules(const struct option_info *info)
{
    return same_text(info->name, "rules");
}

/* The words that can be an option's value, with spaces between them. */
static void put_choices(const struct option_info *info)
{
    for (const struct rule_set *set = rule_sets; takes_rules(info) && set->name; set++)
        printf("%s%s", set->name, set[1].name ? " " : " none");
    for (const char *at = info->argument; at && !takes_rules(info) && strchr(info->argument, '|') && *at; at++)
        putchar(*at == '|' ? ' ' : *at);
}

/* Its first sentence, less whatever a shell would read as syntax. */
static void put_summary(const char *help)
{
    for (; *help && *help != ';' && *help != '(' && !starts_with(help, ". "); help++)
        if (!strchr("'\":[]\\$", *help))
            putchar(*help);
}

static void put_commands_of(const struct option_info *info)
{
    for (const struct command *command = command_table; command->name; command++)
        if (!info || option_applies(info, command->name))
            printf(" %s", command->name);
}

static void print_bash(void)
{
    puts("_proftop()\n{\n    local word=${COMP_WORDS[COMP_CWORD]} choices=\n    case ${COMP_WORDS[COMP_CWORD - 1]} in");
    for (const struct option_info *info = option_table; info->name; info++) {
        if (!info->argument || (takes_file(info) && !takes_rules(info)))
            continue;
        printf("    --%s) choices='", info->name);
        put_choices(info);
        puts("' ;;");
    }
    fputs("    *)\n        if [[ $word == -* ]]; then\n            choices='", stdout);
    for (const struct option_info *info = option_table; info->name; info++)
        printf("--%s ", info->name);
    fputs("'\n        elif ((COMP_CWORD == 1)); then\n            choices='", stdout);
    put_commands_of(NULL);
    puts("'\n        fi\n        ;;\n    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n"
         "    if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then\n"
         "        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- \"$word\")\n    fi\n}\n"
         "complete -o default -o filenames -F _proftop proftop");
}

static void print_zsh(void)
{
    puts("_arguments -s \\");
    for (const struct option_info *info = option_table; info->name; info++) {
        for (int is_long = !info->letter; is_long <= 1; is_long++) {
            printf(is_long ? "    '*--%s%s[" : "    '*-%.1s%s[", is_long ? info->name : &info->letter,
                   !info->argument ? ""
                   : is_long       ? "="
                                   : "+");
            put_summary(info->help);
            fputs(!info->argument     ? "]"
                  : takes_rules(info) ? "]:value:{_files; compadd "
                  : takes_file(info)  ? "]:file:_files"
                                      : "]:value:(",
                  stdout);
            put_choices(info);
            puts(takes_rules(info) ? "}' \\" : info->argument && !takes_file(info) ? ")' \\" : "' \\");
        }
    }
    fputs("    '1:command or input:{_files; compadd", stdout);
    put_commands_of(NULL);
    puts("}' \\\n    '*:input:_files'");
}

static void print_fish(void)
{
    for (const struct command *command = command_table; command->name; command++)
        printf("complete -c proftop -n __fish_use_subcommand -a %s -d '%s'\n", command->name, command->question);
    for (const struct option_info *info = option_table; info->name; info++) {
        printf("complete -c proftop -l %s", info->name);
        if (info->letter)
            printf(" -s %c", info->letter);
        if (!option_applies(info, "explore")) {
            fputs(" -n '__fish_seen_subcommand_from", stdout);
            put_commands_of(info);
            putchar('\'');
        }
        fputs(!info->argument ? " -d '" : takes_file(info) ? " -r -a '" : " -x -a '", stdout);
        put_choices(info);
        fputs(info->argument ? "' -d '" : "", stdout);
        put_summary(info->help);
        puts("'");
    }
}

int main(int argc, char **argv)
{
    const char *what = argc == 2 ? argv[1] : "";
    if (same_text(what, "man")) {
        puts(".\\\" Made by `make update-reference` from proftop.1.in and the program's tables.");
        print_manual();
        return 0;
    }
    void (*print)(void) = same_text(what, "bash")   ? print_bash
                          : same_text(what, "zsh")  ? print_zsh
                          : same_text(what, "fish") ? print_fish
                                                    : NULL;
    if (!print) {
        fputs("usage: reference man|bash|zsh|fish\n", stderr);
        return 2;
    }
    printf("%s# Made by `make update-reference` from the program's tables.\n",
           print == print_zsh ? "#compdef proftop\n" : "");
    print();
    return 0;
}
