/* What one producer's traces mean. A new producer is one file in this folder and one row in dialect.c. */
#pragma once

#include "input/trace/trace.h"

enum { LANE_ROLE_COUNT = 4 };

/* A lane as the file has it. Absent texts are empty. */
struct written_lane {
    const struct trace *trace;
    const char *pid, *tid, *process_name, *process_labels, *thread_name;
    const char *first_category; /* of its first span */
    struct arena *arena;        /* for new names */
};

/* Comes filled with the names from metadata. */
struct lane_description {
    const char *process, *thread;
    const char *device; /* where its device work runs; NULL means the process */
    int role;           /* the dialect's own, below LANE_ROLE_COUNT; it is handed to `interpret` */
    int place;          /* lanes with a higher place are shown later */
};

/* A span as the file has it. Absent texts are empty. */
struct written {
    const char *text[FIELD_SIGNATURE_COUNT];
    int role;
    bool has_step_num;
    struct buffer *scratch; /* for a new name */
};

enum { NOT_A_STEP = -1, STEP_IN_TURN = -2, STEP_IN_VALUE = -3 };

/* Comes filled in as a host op whose name and op are the event's name. */
struct meaning {
    struct slice name, op, detail;
    enum kind kind;
    int64_t step;         /* if it marks a step: its number, or one of the above */
    bool launches_kernel; /* so a kernel with its correlation id should exist */
};

enum launch_style {
    LAUNCHES_UNKNOWN,
    LAUNCHES_BY_CORRELATION,
    LAUNCHES_NAME_THE_OP, /* by correlation, and device work takes its op from the host op around the launch */
    LAUNCHES_BY_NODE,     /* by equal names */
};

struct dialect {
    const char *producer;
    bool (*recognises)(const struct trace *trace);
    void (*describe_lane)(const struct written_lane *lane, struct lane_description *about); /* may be NULL */
    void (*interpret)(const struct written *span, struct meaning *meaning);                 /* may be NULL */
    enum launch_style launches;
    enum { STEPS_NONE, STEPS_INFERRED, STEPS_BY_GROUP } unmarked_steps;
    const char *step_opener; /* see infer_steps */
    bool never_nests, folds_only_children;
};

const struct dialect *dialect_of(const struct trace *trace);

/* Whether TEXT is the category WANTED, apart from letter case and spaces around it. */
bool is_category(const char *text, const char *wanted);

/* For `recognises`. A wanted text that ends in * is a prefix. */
bool text_fits(const char *text, const char *wanted);
bool text_fits_any(const char *text, const char *const *wanted); /* the list ends with NULL */
bool trace_has(const struct trace *trace, enum field field, const char *wanted);
typedef bool text_test(const char *text, const char *wanted);
bool trace_has_any(const struct trace *trace, enum field field, text_test *test, const char *wanted);
bool trace_has_category(const struct trace *trace, const char *wanted);
bool trace_has_process(const struct trace *trace, const char *part_of_name);
