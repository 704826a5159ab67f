/* The commands. One table drives dispatch, --help, the manual and the completions. */
#pragma once

#include "cli/session.h"
#include "tui/setup.h"

struct command {
    const char *name, *arguments, *question;
    unsigned formats;              /* a bit for each that it writes; the lowest is its usual one */
    const struct columns *columns; /* of its data, or NULL */
    enum view_id view;
    bool (*run)(struct session *session, struct error *err);
};

extern const struct command command_table[];     /* ends with a NULL name */
extern const struct command first_table_command; /* for the explorer's options when there is no terminal */

const struct command *command_named(const char *name);
/* Its columns, given the options that change which table it is. */
const struct columns *command_columns(const struct command *command, const struct options *options);

bool run_ops(struct session *session, struct error *err);
bool run_calls(struct session *session, struct error *err);
bool run_hist(struct session *session, struct error *err);
bool run_tree(struct session *session, struct error *err);
bool run_timeline(struct session *session, struct error *err);
bool run_info(struct session *session, struct error *err);
bool run_first_table(struct session *session, struct error *err);
bool run_memory(struct session *session, struct error *err);
bool run_columns(struct session *session, struct error *err);
bool run_steps(struct session *session, struct error *err);
bool run_devices(struct session *session, struct error *err);
bool run_ranks(struct session *session, struct error *err);
bool run_compare(struct session *session, struct error *err);
bool run_report(struct session *session, struct error *err);
bool run_convert(struct session *session, struct error *err);
bool run_rules(struct session *session, struct error *err);

/* For a session that has loaded its input. */
bool show_memory(struct session *session, struct error *err);
bool show_columns(struct session *session, struct error *err);
bool show_comparison(struct session *session, struct error *err);
