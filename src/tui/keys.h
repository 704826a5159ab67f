/* A key names an action. Dispatch, the footer, the help screen and the manual all walk these tables. */
#pragma once

#include <stddef.h>

enum action {
    ACT_NONE,
    ACT_VIEW,
    ACT_CALLS,
    ACT_DEVICES,
    ACT_NEXT_PANE,
    ACT_MAXIMISE,
    ACT_FILTER,
    ACT_RULES,
    ACT_HELP,
    ACT_NOTICES,
    ACT_ENTER,
    ACT_CLEAR,
    ACT_BACK,
    ACT_QUIT,
    ACT_RELOAD,
    ACT_COPY,
    ACT_EXPORT,
    ACT_SIDE,
    ACT_WAITS,
    ACT_REDRAW,
    ACT_UP,
    ACT_DOWN,
    ACT_LEFT,
    ACT_RIGHT,
    ACT_PAGE_UP,
    ACT_PAGE_DOWN,
    ACT_TOP,
    ACT_BOTTOM,
    ACT_SORT_LEFT,
    ACT_SORT_RIGHT,
    ACT_REVERSE,
    ACT_SORT_NAME,
    ACT_SORT_COUNT,
    ACT_SORT_TOTAL,
    ACT_SORT_SELF,
    ACT_SORT_MEAN,
    ACT_SORT_MAX,
    ACT_GROUP,
    ACT_SHOW,
    ACT_FOLD,
    ACT_UNFOLD_ALL,
    ACT_INVERT,
    ACT_HIDE_SAME,
    ACT_ZOOM_IN,
    ACT_ZOOM_OUT,
    ACT_PAN_LEFT,
    ACT_PAN_RIGHT,
    ACT_FIT,
    ACT_FIT_ALL,
    ACT_PREVIOUS,
    ACT_NEXT,
    ACT_PREVIOUS_MATCH,
    ACT_NEXT_MATCH,
    ACT_GAP,
    ACT_MARK,
    ACT_COUNTERPART,
    ACT_LINE_START,
    ACT_LINE_END,
    ACT_ERASE_LINE,
    ACT_ERASE_WORD,
    ACT_ERASE,
    ACT_DELETE,
};

struct binding {
    const char *keys; /* names, with spaces between them */
    enum action action;
    const char *hint; /* for the footer, with the keys as they are to be shown; NULL leaves it off */
    const char *help;
};

struct key_group {
    const char *title;
    const struct binding *bindings; /* ends with NULL keys */
};

extern const struct key_group global_keys, moving_keys, table_keys, op_keys, call_keys, tree_keys, scoping_keys,
    compare_keys, column_keys, allocation_keys, axis_keys, timeline_keys, span_keys, memory_keys, details_keys,
    prompt_keys;
extern const struct key_group *const all_key_groups[]; /* ends with NULL */

enum action action_of(const struct key_group *group, const char *key);
