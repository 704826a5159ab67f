#include "cli/run.h"

#include "analysis/ops.h"
#include "cli/messages.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static enum format format_of_name(const char *path)
{
    static const struct {
        const char *extension;
        enum format format;
    } others[] = { { "txt", FORMAT_TEXT },
                   { "tsv", FORMAT_CSV },
                   { "htm", FORMAT_HTML },
                   { "feather", FORMAT_ARROW },
                   { "ipc", FORMAT_ARROW } };
    size_t length = strlen(path) - (ends_with(path, ".gz") ? 3 : 0);
    const char *dot = memrchr(path, '.', length);
    struct slice extension = dot ? slice_between(dot + 1, path + length) : slice_of("");
    for (enum format format = FORMAT_TEXT; format <= FORMAT_ARROW; format++)
        if (extension.length == strlen(format_names[format]) &&
            strncasecmp(extension.bytes, format_names[format], extension.length) == 0)
            return format;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (slice_is(extension, others[i].extension))
            return others[i].format;
    return FORMAT_USUAL;
}

static bool choose_format(struct session *session, const struct command *command, struct error *err)
{
    const struct options *options = session->options;
    unsigned formats =
        options->dl4j_layout && command->run != run_convert ? 1 << FORMAT_TEXT | 1 << FORMAT_CSV : command->formats;
    session->format = options->format            ? options->format
                      : options->split != ABSENT ? FORMAT_ARROW
                      : options->output          ? format_of_name(options->output)
                                                 : FORMAT_USUAL;
    if (!session->format && command->run != run_convert)
        session->format = (enum format)__builtin_ctz(formats);
    if (options->output && ends_with(options->output, ".zst"))
        return error_set(err, ERROR_USAGE, "%s: output can be compressed only with gzip; end its name in .gz",
                         options->output);
    if (formats >> session->format & 1)
        return true;
    struct buffer known = { 0 };
    for (enum format format = FORMAT_TEXT; format < FORMAT_COUNT; format++)
        if (formats >> format & 1)
            buffer_printf(&known, "%s%s", known.length ? ", " : "", format_names[format]);
    error_set(err, ERROR_USAGE, "%s writes %s; choose with --format or the extension of -o", command->name,
              buffer_text(&known));
    buffer_free(&known);
    return false;
}

static void set_up_text(struct session *session)
{
    const struct options *options = session->options;
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    struct winsize size = { 0 };
    if (session->to_terminal)
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    session->width = options->width != ABSENT ? (int)options->width : size.ws_col;
    bool suits_colour = session->to_terminal && !(refusal && *refusal) && terminal && !same_text(terminal, "dumb");
    if (options->colour == COLOUR_ALWAYS || (options->colour == COLOUR_AUTO && suits_colour))
        draw_set_colours(terminal && strstr(terminal, "256") ? 256 : 8);
}

/* Before a long load, so that a slip of the keyboard costs no time. */
static bool check_columns(const struct options *options, const struct command *command, struct error *err)
{
    const struct columns *columns = command_columns(command, options);
    struct column_choice chosen;
    size_t sort;
    if (options->dl4j_layout && options->columns)
        return error_set(err, ERROR_USAGE, "--layout dl4j has columns of its own, so --columns does not apply");
    if (command->run != run_hist)
        return !columns || session_choose_columns(options, columns, &chosen, &sort, err);
    struct options sorting = *options;
    sorting.columns = NULL;
    return session_choose_columns(&sorting, &op_columns, &chosen, &sort, err);
}

struct explorer_setup explorer_setup_of(const struct session *session)
{
    const struct options *options = session->options;
    const struct command *command = options->command ? options->command : &first_table_command;
    bool groups_memory = command->run == run_memory && options->by;
    return (struct explorer_setup){
        .files = &session->files[INPUT],
        .baseline = session->files[BASELINE].list.count ? &session->files[BASELINE] : NULL,
        .load = session->load,
        .rules = &options->rules,
        .scope = options->scope,
        .keeps_key = options->by && !groups_memory,
        .allocation_keys = groups_memory ? options->by : NULL,
        .view = groups_memory       ? VIEW_ALLOCATIONS
                : options->baseline ? VIEW_COMPARE
                                    : command->view,
        .opening = command->run == run_hist   ? OPEN_DETAILS
                   : command->run == run_info ? OPEN_INFO
                                              : OPEN_VIEW,
        .sort = options->sort,
        .columns = options->columns,
        .reverse = options->reverse,
        .inverted = options->invert,
        .mouse = options->mouse,
        .strict = options->strict,
        .names = { options->names[0], options->names[1] },
    };
}

static bool explore(struct session *session, struct error *err)
{
    static struct explorer_setup setup; /* the worker may outlive the explorer */
    setup = explorer_setup_of(session);
    draw_set_colours(session->options->colour == COLOUR_NEVER ? 0 : 256); /* the terminal may have fewer */
    return explorer_run(&setup, err);
}

bool run_options(const struct options *options, bool *tripped, struct error *err)
{
    static struct session session; /* never freed: a large profile takes long to, and the process is ending */
    const struct command *command = options->command ? options->command : &first_table_command;
    session = (struct session){ .options = options, .compares = command->run == run_compare };
    session.to_terminal = (!options->output || same_text(options->output, "-")) && isatty(STDOUT_FILENO);
    if (!choose_format(&session, command, err) || !check_columns(options, command, err) ||
        (command->run != run_rules && !session_start(&session, err)))
        return false;
    if (options->interactive ||
        (!options->command && session.to_terminal && !options->format && options->limit == ABSENT))
        return explore(&session, err);
    set_up_text(&session);
    start_progress();
    bool ok = command->run(&session, err);
    *tripped = session.tripped;
    return ok;
}
