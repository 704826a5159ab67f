#include "tui/keys.h"

#include <string.h>

#define KEY_GROUP(name, title, ...) \
    const struct key_group name = { title, (const struct binding[]){ __VA_ARGS__, { 0 } } }

KEY_GROUP(global_keys, "Everywhere", { "1 2 3 4 5 6 7 8 9", ACT_VIEW, NULL, "Go to a view" },
          { "L", ACT_CALLS, NULL, "List single calls" }, { "D", ACT_DEVICES, NULL, "List the devices" },
          { "/", ACT_FILTER, NULL, "Filter by regex, as you type; a leading ! inverts" },
          { "Tab", ACT_NEXT_PANE, NULL, "Go to the next pane" },
          { "z", ACT_MAXIMISE, NULL, "Give the pane the whole screen, or give it back" },
          { "v", ACT_SIDE, NULL, "Switch between the host and the device" },
          { "W", ACT_WAITS, NULL, "Hide or show waiting" },
          { "r", ACT_RULES, NULL, "Switch rule sets with Tab, or try a rule as you type it" },
          { "!", ACT_NOTICES, NULL, "Show the notices and what was loaded" },
          { "y", ACT_COPY, NULL, "Copy the selected name" },
          { "e", ACT_EXPORT, NULL, "Export the table as .csv, .json or text" },
          { "R", ACT_RELOAD, NULL, "Read the files again" }, { "Ctrl-L", ACT_REDRAW, NULL, "Paint the screen again" },
          { "?", ACT_HELP, NULL, "Show this help" },
          { "Esc", ACT_CLEAR, NULL, "Go back, or clear the filter, the range, the step or the rank" },
          { "q", ACT_BACK, NULL, "Go back, and at last quit" }, { "Q", ACT_QUIT, NULL, "Quit" });

KEY_GROUP(moving_keys, "Moving", { "Down j", ACT_DOWN, NULL, "Down a row" }, { "Up k", ACT_UP, NULL, "Up a row" },
          { "PgDn", ACT_PAGE_DOWN, NULL, "Down a page" }, { "PgUp", ACT_PAGE_UP, NULL, "Up a page" },
          { "Home g", ACT_TOP, NULL, "To the top" }, { "End G", ACT_BOTTOM, NULL, "To the bottom" },
          { "Left h", ACT_LEFT, NULL, "Scroll the columns, or move the time cursor, to the left" },
          { "Right l", ACT_RIGHT, NULL, "The same to the right" });

KEY_GROUP(table_keys, "Tables", { "<", ACT_SORT_LEFT, "<> sort", "Sort by the column to the left" },
          { ">", ACT_SORT_RIGHT, NULL, "Sort by the column to the right" },
          { "I", ACT_REVERSE, NULL, "Reverse the order" },
          { "N", ACT_SORT_NAME, NULL, "Sort by name; any of these again reverses" },
          { "C", ACT_SORT_COUNT, NULL, "Sort by count" }, { "T", ACT_SORT_TOTAL, NULL, "Sort by total" },
          { "S", ACT_SORT_SELF, NULL, "Sort by self time" }, { "M", ACT_SORT_MEAN, NULL, "Sort by mean" },
          { "X", ACT_SORT_MAX, NULL, "Sort by max" });

KEY_GROUP(op_keys, "Op table",
          { "Enter", ACT_ENTER, "Enter details",
            "Show the row's statistics, slowest calls, callers, shapes and kernels" },
          { "t", ACT_SHOW, "t slowest call", "Show its slowest call in the timeline" },
          { "b", ACT_GROUP, "b group", "Group by the next key" });

KEY_GROUP(call_keys, "Calls", { "Enter", ACT_ENTER, "Enter details", "Show the span's details and args" },
          { "t", ACT_SHOW, "t timeline", "Show it in the timeline" });

KEY_GROUP(tree_keys, "Tree", { "Enter Space", ACT_FOLD, "Enter fold", "Fold or unfold the row" },
          { "*", ACT_UNFOLD_ALL, "* all", "Unfold or fold everything" },
          { "i", ACT_INVERT, "i callers", "Switch between top down and callers" },
          { "t", ACT_SHOW, "t slowest call", "Show its slowest call in the timeline" });

KEY_GROUP(scoping_keys, "Steps and ranks",
          { "Enter", ACT_ENTER, "Enter only this", "Scope every pane to the step or rank" });

KEY_GROUP(compare_keys, "Compare", { "Enter", ACT_ENTER, "Enter histograms", "Show both sides' calls on one axis" },
          { "=", ACT_HIDE_SAME, "= hide same", "Hide or show the rows that are the same" },
          { "b", ACT_GROUP, "b group", "Join by the next key" });

KEY_GROUP(column_keys, "Columns", { "Enter", ACT_ENTER, "Enter details", "Show the column's figures and chart" });

KEY_GROUP(allocation_keys, "Allocations", { "b", ACT_GROUP, "b group", "Group by the next keys" });

KEY_GROUP(axis_keys, "Timeline and memory", { "w + =", ACT_ZOOM_IN, "w/s zoom", "Zoom in on the cursor" },
          { "s -", ACT_ZOOM_OUT, NULL, "Zoom out" }, { "a", ACT_PAN_LEFT, "a/d pan", "Pan to the left" },
          { "d", ACT_PAN_RIGHT, NULL, "Pan to the right" }, { "0", ACT_FIT_ALL, "0 all", "Fit everything" },
          { "m", ACT_MARK, "m mark", "Mark one end of a range; the second mark scopes every pane to it" });

KEY_GROUP(timeline_keys, "Timeline", { "Enter", ACT_ENTER, "Enter details", "Show the span's details and args" },
          { "i", ACT_GAP, "i idle gap",
            "Go to the longest idle gap of the lane or its device, and then the next longest" });

KEY_GROUP(span_keys, "Spans in the timeline", { ",", ACT_PREVIOUS, NULL, "Select the previous span in the row" },
          { ".", ACT_NEXT, NULL, "Select the next" },
          { "p", ACT_PREVIOUS_MATCH, NULL, "Select the previous match of the filter, or call of the selected row" },
          { "n", ACT_NEXT_MATCH, "n next call", "Select the next" }, { "f", ACT_FIT, NULL, "Fit the span" },
          { "o", ACT_COUNTERPART, "o launch/kernel", "Go from a launch to its kernel, or back" },
          { "Space", ACT_FOLD, "Space fold", "Unfold or fold the lane" });

KEY_GROUP(memory_keys, "Memory", { "Enter", ACT_ENTER, "Enter op", "Show the op that runs at the cursor" },
          { "f", ACT_FIT, "f peak", "Go to the peak" }, { ",", ACT_PREVIOUS, NULL, "Go to the previous sample" },
          { ".", ACT_NEXT, NULL, "Go to the next" });

KEY_GROUP(details_keys, "Details",
          { "Enter", ACT_ENTER, "Enter slowest call", "From a row's details, go to those of its slowest call" },
          { "t", ACT_SHOW, "t timeline", "Show that call in the timeline" });

KEY_GROUP(prompt_keys, "Prompts", { "Enter", ACT_ENTER, NULL, "Keep it" },
          { "Esc", ACT_CLEAR, NULL, "Go back to how it was" }, { "Up", ACT_UP, NULL, "An earlier entry" },
          { "Down", ACT_DOWN, NULL, "A later one" }, { "Left", ACT_LEFT, NULL, "Back a character" },
          { "Right", ACT_RIGHT, NULL, "On a character" }, { "Ctrl-A Home", ACT_LINE_START, NULL, "To the start" },
          { "Ctrl-E End", ACT_LINE_END, NULL, "To the end" }, { "Ctrl-U", ACT_ERASE_LINE, NULL, "Erase to the start" },
          { "Ctrl-W", ACT_ERASE_WORD, NULL, "Erase a word" }, { "Backspace", ACT_ERASE, NULL, "Erase a character" },
          { "Delete", ACT_DELETE, NULL, "Erase the next one" },
          { "Tab", ACT_NEXT, NULL, "For rules: the next built-in set" });

const struct key_group *const all_key_groups[] = {
    &global_keys,     &moving_keys, &table_keys,   &op_keys,      &axis_keys,    &timeline_keys,
    &span_keys,       &memory_keys, &tree_keys,    &scoping_keys, &compare_keys, &column_keys,
    &allocation_keys, &call_keys,   &details_keys, &prompt_keys,  NULL
};

enum action action_of(const struct key_group *group, const char *key)
{
    for (const struct binding *binding = group->bindings; binding->keys; binding++) {
        for (const char *name = binding->keys; *name; name += strspn(name, " ")) {
            size_t length = strcspn(name, " ");
            if (strlen(key) == length && strncmp(name, key, length) == 0)
                return binding->action;
            name += length;
        }
    }
    return ACT_NONE;
}
