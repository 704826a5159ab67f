#include "cli/commands.h"

bool run_rules(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    const struct rule_set *wanted = options->inputs.count ? rule_set_named(options->inputs.items[0]) : NULL;
    struct output output;
    if (options->inputs.count > (wanted ? 1 : 0))
        return error_set(err, ERROR_USAGE, "%s: name one built-in set; `proftop rules` lists them",
                         VEC_LAST(options->inputs));
    if (!session_open_output(session, &output, err))
        return false;
    if (wanted)
        fputs(wanted->text, output.file);
    for (const struct rule_set *set = rule_sets; !wanted && set->name; set++)
        fprintf(output.file, "%-9s%.*s\n", set->name, (int)strcspn(set->text + 1, "\n"), set->text + 1);
    return output_close(&output, true, err);
}
