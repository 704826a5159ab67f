/* Writes a memory log as Arrow or CSV, with its own columns, a piece at a time. */
#pragma once

#include "match/pattern.h"
#include "output/escape.h"
#include "output/file.h"
#include "store/log.h"

struct log_export_request {
    const char *path; /* NULL for standard output */
    bool as_csv, for_dl4j;
    size_t split_rows; /* above 0: a directory of files with this many rows each */
    struct csv_style style;
    const struct pattern *filter; /* of column names; or NULL */
};

struct log_export;

/* Nothing is opened until the first rows come. REQUEST is borrowed. */
struct log_export *log_export_new(const struct log_export_request *request);
/* ROWS_KEPT may be NULL. */
bool log_export_add(struct log_export *export, const struct log *log, const uint8_t *rows_kept, struct error *err);
/* Frees it. With KEEP, puts the output in place. False unless it was kept. */
bool log_export_finish(struct log_export *export, bool keep, struct error *err);
