/* The explorer's state: the profiles, the scope and the selection. It knows no terminal, so tests can drive it. */
#pragma once

#include "tui/pane.h"
#include "tui/prompt.h"

enum prompt_kind { PROMPT_NONE, PROMPT_FILTER, PROMPT_RULES, PROMPT_EXPORT, PROMPT_COUNT };
enum { MOST_PANES_SHOWN = 3 };

enum subject_kind {
    SUBJECT_NONE,
    SUBJECT_HELP,
    SUBJECT_INFO,
    SUBJECT_OP_ROW,
    SUBJECT_SPAN,
    SUBJECT_COMPARE_ROW,
    SUBJECT_COLUMN
};

/* What the details pane shows, over whatever view is open. */
struct subject {
    enum subject_kind kind;
    struct result *table; /* that has the row */
    size_t row;
    struct span_ref span;
};

/* Shared by the timeline and the memory pane. */
struct time_axis {
    struct window view;
    int64_t cursor_ns;
    int64_t mark_ns; /* or ABSENT */
    int width;       /* in cells, when last drawn */
};

struct explorer {
    const struct explorer_setup *setup;
    struct worker *worker;
    struct task *task; /* the one running, or NULL */
    int64_t busy_since_ns;
    struct result *loaded, *names, *activity, *heading, *timeline;
    struct result *outline;  /* of ranks that do not all fit in memory; or NULL */
    int64_t wanted_rank;     /* of those, the one to load; or ABSENT */
    uint64_t started_serial; /* of the load that the panes were set up for */

    struct scope scope;
    struct pattern *filter;
    char *typed_rules;
    bool keeps_key;
    uint64_t load_version, rules_version, time_version, scope_version, filter_version, subject_version;
    struct time_axis axis;
    struct span_ref span_to_show; /* once the timeline is ready */
    struct subject subject;

    struct pane *panes[VIEW_COUNT], *details;
    enum view_id view, home, focus;
    bool maximised;
    int width, height, tabs_y, tab_x[VIEW_COUNT + 1]; /* as last drawn */

    struct prompt prompts[PROMPT_COUNT];
    enum prompt_kind prompt;
    char *text_before_prompt;
    enum group_key key_before_prompt;
    struct error message;    /* shown until the next key; of no kind for plain news */
    struct export *export;   /* under way, or NULL */
    struct buffer clipboard; /* to be sent to the terminal */
    bool wants_repaint, quits;
    struct error failure; /* why it quits, if it must */
};

struct explorer *explorer_new(const struct explorer_setup *setup);
void explorer_free(struct explorer *explorer);
/* KEY is a byte, or a name from the key tables. */
void explorer_press(struct explorer *explorer, const char *key);
void explorer_click(struct explorer *explorer, int x, int y);
bool explorer_is_loading(const struct explorer *explorer);
/* Collects and starts tasks for up to TIMEOUT_MS; -1 waits until none is left. True if one is running or due. */
bool explorer_work(struct explorer *explorer, int timeout_ms);
/* Cancels the running task, and waits for it. */
void explorer_stop_work(struct explorer *explorer);
void explorer_draw(struct explorer *explorer, struct canvas canvas);

/* For panes. */
const struct profile *explorer_profile(const struct explorer *explorer); /* NULL until loaded */
/* On the newest naming, with no filter. */
struct query explorer_query(const struct explorer *explorer);
enum group_key explorer_first_key(const struct explorer *explorer);
/* A stamp of what a result depends on, besides the range, the steps and the ranks. Only tables read the group key. */
enum dependence { ON_NAMES = 1, ON_SPAN_SCOPE = 2, ON_SPANS = ON_NAMES | ON_SPAN_SCOPE, ON_FILTER = 4 };
uint64_t explorer_stamp(const struct explorer *explorer, unsigned dependences);
size_t explorer_shown_panes(const struct explorer *explorer, struct pane *shown[MOST_PANES_SHOWN]);
struct pane *explorer_focused_pane(const struct explorer *explorer);
bool explorer_has_view(const struct explorer *explorer, enum view_id view);
void explorer_go_to(struct explorer *explorer, enum view_id view);
void explorer_set_subject(struct explorer *explorer, struct subject subject);
void explorer_show_span(struct explorer *explorer, struct span_ref span);
/* Call after changing the steps, the ranks or the range. */
void explorer_rescope(struct explorer *explorer);
void explorer_next_group_key(struct explorer *explorer, enum group_key shown);
void explorer_say(struct explorer *explorer, const char *format, ...) __attribute__((format(printf, 2, 3)));

extern const char *const view_titles[VIEW_COUNT];
