/* What ran when? The timeline as a page, for text and for files. */
#pragma once

#include "analysis/page.h"
#include "analysis/timeline/view.h"

enum { USUAL_LANE_DEPTH = 6 };

struct timeline_request {
    uint32_t depth;    /* the most rows shown of a lane */
    int64_t page_ns;   /* the length of each picture; 0 for one of everything */
    size_t most_lines; /* in all pictures together; 0 for no limit */
    bool with_pictures;
};

extern const struct columns lane_columns;

/* The page's data has a row for each lane. */
bool timeline_describe(const struct query *query, const struct timeline_request *request, struct page *page,
                       struct error *err);
