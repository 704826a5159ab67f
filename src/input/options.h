/* What a caller asks of the readers. All zeroes is the default. */
#pragma once

#include "base/number_list.h"
#include "match/pattern.h"
#include "store/log.h"
#include "store/profile.h"

struct load_options {
    bool keep_text;                    /* so that args can be fetched later */
    const struct pattern *step_marker; /* host spans that match mark the steps */
    const struct number_list *ranks;   /* if not NULL, files of other ranks are skipped */
    size_t block_bytes;                /* 0 for the usual size; results never depend on it */
    /* If set, a memory log is not kept: it is handed over in pieces, in order, and its rows are then cleared. */
    bool (*take_log_rows)(void *context, const struct log *rows, struct error *err);
    /* If set, it sees each file's profile, on the profiler's own clock, and the spans and samples are then let go.
     * Several threads may be in it at once. */
    bool (*reduce)(void *context, const struct profile *part, struct error *err);
    void *context;
};
