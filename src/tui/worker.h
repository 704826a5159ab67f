/* The one thread that loads and answers, a task at a time, so that keys stay alive. */
#pragma once

#include "tui/result.h"
#include "tui/setup.h"

struct task;

/* What a pane lacks: the result that belongs in a slot, and how to make it. */
struct need {
    struct result **slot;
    uint64_t stamp;
    bool (*run)(struct task *task, struct error *err);
    struct result *source;   /* which the result keeps alive; or NULL */
    struct result *borrowed; /* which is kept only while the task runs; or NULL */
    bool unfiltered;
    bool is_out_of_sight; /* so no frame waits for it */
    /* For RUN to read as it likes. */
    size_t number;
    int choice;
    bool flag;
    struct span_ref span;
    const void *context; /* must outlive the task, unchanged */
};

/* RUN sees only this, which nothing else changes meanwhile. */
struct task {
    struct need need;
    const struct explorer_setup *setup;
    struct scope scope;
    struct pattern *filter;
    bool keeps_key;
    char *typed_rules;
    struct query query, baseline;
    struct result *result;
    struct error error;
    bool succeeded;
};

struct worker;

struct worker *worker_new(void);
void worker_free(struct worker *worker); /* no task may be running */
/* Readable when the task is done. */
int worker_done_fd(const struct worker *worker);
/* If no thread can be started, the task is run before this returns. */
void worker_start(struct worker *worker, struct task *task);
/* True once the task is done, waiting up to TIMEOUT_MS, or for ever if that is -1. */
bool worker_collect(struct worker *worker, int timeout_ms);
