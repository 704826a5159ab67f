/* How the explorer is opened. Everything here is borrowed for as long as it runs. */
#pragma once

#include "analysis/scope.h"
#include "input/load.h"
#include "match/rule_sources.h"

enum view_id {
    VIEW_OVERVIEW,
    VIEW_TIMELINE,
    VIEW_MEMORY,
    VIEW_TREE,
    VIEW_STEPS,
    VIEW_RANKS,
    VIEW_COMPARE,
    VIEW_COLUMNS,
    VIEW_ALLOCATIONS,
    VIEW_CALLS,
    VIEW_DEVICES,
    VIEW_COUNT
};

struct explorer_setup {
    const struct input_files *files, *baseline; /* the baseline may be NULL */
    struct load_options load;
    const struct rule_sources *rules;
    struct scope scope;
    bool keeps_key;              /* the user chose --by */
    const char *allocation_keys; /* or NULL */
    enum view_id view;
    enum { OPEN_VIEW, OPEN_DETAILS, OPEN_INFO } opening;
    const char *sort, *columns; /* for that view's table; or NULL */
    bool reverse, inverted, mouse, strict;
    const char *names[2];
};

/* Runs it on the terminal until the user leaves. It may return while its worker is still busy, so exit soon after. */
bool explorer_run(const struct explorer_setup *setup, struct error *err);
/* Puts the terminal back as it was, if it is in use. Safe in a signal handler and from any thread. */
void explorer_abandon_terminal(void);
