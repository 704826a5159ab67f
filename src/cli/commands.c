#include "cli/commands.h"

#include "analysis/allocations.h"
#include "analysis/calls.h"
#include "analysis/columns.h"
#include "analysis/compare.h"
#include "analysis/devices.h"
#include "analysis/hist.h"
#include "analysis/info.h"
#include "analysis/memory.h"
#include "analysis/ranks.h"
#include "analysis/steps.h"
#include "analysis/timeline/describe.h"
#include "analysis/tree.h"

enum {
    TABLE = 1 << FORMAT_TEXT | 1 << FORMAT_CSV | 1 << FORMAT_JSON,
    CHART = TABLE | 1 << FORMAT_SVG,
    EXPORT = 1 << FORMAT_CSV | 1 << FORMAT_JSON | 1 << FORMAT_ARROW | 1 << FORMAT_SPARK | 1 << FORMAT_DURATIONS,
};

const struct command command_table[] = {
    { "ops", "INPUT...", "Where does the time go?", TABLE, &op_columns, VIEW_OVERVIEW, run_ops },
    { "calls", "INPUT...", "Which single calls, and when?", TABLE, &call_columns, VIEW_CALLS, run_calls },
    { "hist", "INPUT...", "Always slow, or only sometimes?", CHART, &hist_columns, VIEW_OVERVIEW, run_hist },
    { "tree", "INPUT...", "Under which callers?", TABLE | 1 << FORMAT_FOLDED, &tree_columns, VIEW_TREE, run_tree },
    { "timeline", "INPUT...", "What ran when?", CHART, &lane_columns, VIEW_TIMELINE, run_timeline },
    { "compare", "A B", "What changed?", TABLE, &compare_columns, VIEW_COMPARE, run_compare },
    { "steps", "INPUT...", "Which step is slow?", CHART, &step_columns, VIEW_STEPS, run_steps },
    { "devices", "INPUT...", "Is the GPU computing, communicating or idle?", TABLE, &device_columns, VIEW_DEVICES,
      run_devices },
    { "ranks", "INPUT...", "Who keeps the others waiting?", TABLE, &rank_columns, VIEW_RANKS, run_ranks },
    { "memory", "INPUT...", "How much, when, in which op?", CHART, &memory_columns, VIEW_MEMORY, run_memory },
    { "columns", "INPUT...", "What is in each column of this log?", CHART, &column_columns, VIEW_COLUMNS, run_columns },
    { "info", "INPUT...", "What is this file, and can I trust it?", TABLE, &info_columns, VIEW_OVERVIEW, run_info },
    { "report", "INPUT... -o FILE", "All of it as one HTML page", 1 << FORMAT_HTML, NULL, VIEW_OVERVIEW, run_report },
    { "convert", "INPUT... -o FILE", "The same data for another tool", EXPORT, NULL, VIEW_OVERVIEW, run_convert },
    { "rules", "[SET]", "List the built-in name rules, or print one set", 1 << FORMAT_TEXT, NULL, VIEW_OVERVIEW,
      run_rules },
    { 0 },
};

const struct command first_table_command = { "explore", "INPUT...", "", TABLE, NULL, VIEW_OVERVIEW, run_first_table };

const struct command *command_named(const char *name)
{
    for (const struct command *command = command_table; command->name; command++)
        if (same_text(command->name, name))
            return command;
    return NULL;
}

const struct columns *command_columns(const struct command *command, const struct options *options)
{
    if (command->run == run_memory && (options->samples || options->by))
        return options->samples ? &sample_columns : &allocation_columns;
    return command->columns;
}
