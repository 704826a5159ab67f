/* One run of a command: its inputs, loaded and named, and where its answer goes. */
#pragma once

#include "analysis/page.h"
#include "cli/options.h"
#include "draw/table.h"
#include "input/load.h"
#include "output/escape.h"
#include "output/file.h"

enum { INPUT, BASELINE };

struct session {
    const struct options *options;
    enum format format;
    bool compares; /* the first input is the baseline */
    bool to_terminal;
    int width; /* of text; 0 for no limit */
    struct input_files files[2];
    struct load_options load;
    struct rules rules;
    struct profile *profiles[2];
    struct naming *namings[2];
    struct scope scope;
    struct query query, baseline;
    struct page page;
    bool tripped; /* --fail-over */
};

/* Lists the files, checks that none is the output, and reads the rules. Free SESSION whether or not it succeeds. */
bool session_start(struct session *session, struct error *err);
/* Loads the input, and the baseline if there is one. */
bool session_load(struct session *session, struct error *err);
/* For a profile that was loaded some other way: reports its notices, and applies --strict. */
bool session_check(struct session *session, const struct profile *profile, struct error *err);
/* Adds the heading to the page, if the format is for people. */
bool session_add_heading(struct session *session, struct error *err);
bool session_is_for_people(const struct session *session);
void session_free(struct session *session);

/* Reads --columns and --sort for a table with these columns. */
bool session_choose_columns(const struct options *options, const struct columns *columns, struct column_choice *chosen,
                            size_t *sort, struct error *err);
size_t session_limit(const struct session *session, size_t count); /* by -n */
bool session_open_output(const struct session *session, struct output *output, struct error *err);
/* A table's rows and columns as the options choose them. Free the order with mem_free. */
bool session_view(const struct session *session, const struct table *table, struct column_choice *chosen,
                  struct table_view *view, struct error *err);
struct csv_style session_csv_style(const struct session *session);
/* Writes the page. VIEW is of its data; NULL has it made from the options. */
bool session_show(struct session *session, const struct table_view *view, struct error *err);
