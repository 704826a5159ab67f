/* All of it at once: a page for each question that the input can answer. Each is cut to a fixed size, and says so. */
#pragma once

#include "analysis/page.h"
#include "analysis/scope.h"

enum { MOST_SECTIONS = 14 };

struct report_request {
    const struct query *baseline; /* or NULL */
    const char *names[2];         /* of the two sides; may be NULL */
    bool keeps_key;               /* the user chose --by */
    size_t row_limit;             /* of each table; 0 for the usual */
    size_t bins;
    int64_t page_ns;
    uint32_t depth;
};

struct report {
    const char *title;
    struct page heading;
    struct section {
        const char *title;
        struct page page;
    } sections[MOST_SECTIONS];
    size_t section_count;
};

/* REPORT starts as all zeroes. Free it whether or not this succeeds. */
bool report_build(struct report *report, const struct query *query, const struct report_request *request,
                  struct error *err);
void report_free(struct report *report);
