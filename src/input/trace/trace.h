/* A trace as it was written, before its producer is known. Spans carry signatures in place of labels. */
#pragma once

#include "input/options.h"
#include "input/saved.h"
#include "input/trace/batch.h"
#include "input/trace/header.h"
#include "input/trace/signatures.h"

struct trace_process {
    uint32_t pid, name, labels; /* string ids */
    uint32_t other_name;        /* a second name that metadata gave it */
    int64_t sort_index;         /* or ABSENT */
    uint32_t async_lane;        /* or NO_ID */
};

/* A B, E, b or e event, waiting to be paired. */
struct mark {
    int64_t ts;
    uint32_t span;           /* its index on its lane; NO_ID on an end */
    uint32_t key : 31;       /* what an end must match; 0 on an end matches anything */
    uint32_t goes_first : 1; /* among marks with the same time */
};

/* Two marks would outweigh their span several times, so what is seldom read is packed. */
struct mark_list {
    VEC(struct mark) marks;
    struct packed offsets;
    struct packed lanes; /* only of async marks */
};

struct trace_lane {
    uint32_t process;
    uint32_t tid, name; /* string ids */
    int64_t sort_index; /* or ABSENT */
    enum { HOLDS_SPANS, HOLDS_ASYNC, HOLDS_INSTANTS } holds;
    uint32_t twin;           /* links a thread's spans and its instants, both ways; or NO_ID */
    bool may_lack_times;     /* some span came with no end, or at time 0 */
    struct lane spans;       /* a negative duration marks a span with no usable end */
    struct mark_list *marks; /* or NULL */
};

struct trace {
    struct profile *profile;
    const struct load_options *options;
    uint64_t text_bytes; /* 0 if unknown */
    struct header header;
    struct restorer *restorer; /* once our own export's header has been read */
    struct troubles troubles;
    int64_t event_count, flow_count;
    int64_t earliest_ns, latest_ns; /* of span starts other than 0 */

    struct signatures signatures;
    VEC(struct trace_process) processes;
    VEC(struct trace_lane) lanes;
    struct idmap process_index, series_index, async_keys;
    struct tuple_index lane_index;
    struct mark_list *async_marks; /* or NULL */
    VEC(uint32_t) series_process;  /* by series */
    struct buffer scratch;
};

struct trace *trace_new(struct profile *profile, const struct load_options *options);
void trace_free(struct trace *trace);
void mark_list_drop(struct mark_list **list);
bool trace_commit(struct trace *trace, struct batch *batch, struct error *err);

static inline const char *trace_text(const struct trace *trace, uint32_t string)
{
    return profile_text(trace->profile, string);
}
