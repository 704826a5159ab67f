#include "cli/help.h"

#include "base/minmax.h"

enum { HELP_WIDTH = 80, TERM_WIDTH = 24 };

static void print_entry(FILE *file, const char *term, const char *text)
{
    int column = fprintf(file, "  %s", term);
    if (column + 2 > TERM_WIDTH) {
        fputc('\n', file);
        column = 0;
    }
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > HELP_WIDTH) {
            fputc('\n', file);
            column = 0;
        }
        column += fprintf(file, "%*s%.*s", MAX(TERM_WIDTH - column, 1), "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', file);
}

static void print_options(FILE *file, const struct command *command)
{
    const char *group = NULL;
    for (const struct option_info *info = option_table; info->name; info++) {
        char term[128], text[400];
        group = info->group ? info->group : group;
        if (command && !option_applies(info, command->name))
            continue;
        if (group)
            fprintf(file, "\n%s:\n", group);
        group = NULL;
        snprintf(term, sizeof term, "%s--%s %s", info->letter ? (char[]){ '-', info->letter, ',', ' ', '\0' } : "",
                 info->name, info->argument ? info->argument : "");
        bool says_where = !command && info->commands && strlen(info->commands) < 30;
        snprintf(text, sizeof text, says_where ? "%s (%s)" : "%s", info->help, info->commands);
        print_entry(file, term, text);
    }
}

void print_help(FILE *file, const struct command *command)
{
    if (command) {
        fprintf(file, "Usage: proftop %s [OPTION]... %s\n%s\n", command->name, command->arguments, command->question);
    } else {
        fputs("Usage: proftop [OPTION]... INPUT...           open the explorer\n"
              "       proftop COMMAND [OPTION]... INPUT...   print one view\n\n"
              "An INPUT is a file, a directory or -: Trace Event JSON (PyTorch, TensorFlow, JAX,\n"
              "ONNX Runtime, SameDiff...), a DL4J memory log, Spark stats or Arrow; plain, gzip\n"
              "or zstd.\n\nCommands:\n",
              file);
        for (const struct command *each = command_table; each->name; each++)
            print_entry(file, each->name, each->question);
    }
    print_options(file, command);
    fputs(command && command->columns ? "\nColumns:\n" : "", file);
    for (size_t i = 0; command && command->columns && i < command->columns->count; i++)
        print_entry(file, command->columns->list[i].key, command->columns->list[i].help);
    fputs("\nExit status: 0 done; 1 --fail-over tripped; 2 wrong usage; 3 an input could not\nbe read or the output "
          "not written.\n",
          file);
}
