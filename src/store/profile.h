/* Everything that was loaded. After loading nothing changes, so any thread may read it. */
#pragma once

#include "base/units.h"
#include "store/lane.h"
#include "store/notice.h"
#include "store/series.h"
#include "store/strings.h"
#include "store/tuple_index.h"

/* Times and durations stay within this, and so does the sum of all durations, so no analysis can overflow. */
#define TIME_LIMIT_NS (INT64_MAX / 2)

enum { SPANS_WORTH_A_THREAD = 50000 };

/* What spans share. The texts are string ids, as the profiler wrote them, before any rule. */
struct label {
    uint32_t name, op, category;
    uint32_t detail; /* a collective's process group, or the kernel behind a TensorFlow node; else 0 */
    enum kind kind : 8;
} __attribute__((packed));

struct step {
    int64_t number;
    uint32_t recording;
    int64_t start_ns, end_ns; /* its window, which includes the device work that it launched */
};

/* Something that `info` reports about a healthy file. */
struct fact {
    uint32_t title, text; /* string ids */
};

/* One input file, or one directory of Spark stats. */
struct recording {
    uint32_t path, name;      /* string ids; the name is the path's last part */
    int64_t rank, world_size; /* or ABSENT */
    int64_t start_ns, end_ns; /* its extent in the profile's time */
    int64_t clock_ns;         /* add this to a time in the profile to get the profiler's own clock */
    int64_t event_count, span_count;
    uint32_t input;   /* which of the files given it came from */
    bool shares_text; /* with the recording before it: both are in one export */
    VEC(struct fact) facts;
    struct event_text *text; /* how input/ fetches args again, or NULL */
    void (*free_text)(struct event_text *text);
};

struct profile {
    const char *producer; /* "PyTorch"; interned. Inputs are pooled only if theirs is the same */
    bool files_are_steps; /* lanes of the same name in different recordings are one lane, to the user */
    bool folds_by_name;   /* a device span is named after its node, so one call's kernels share a name */
    bool steps_inferred;
    bool is_restored; /* read from an export, which gives the extent of each recording */
    int64_t end_ns;   /* the profile runs from 0 to here */
    struct strings strings;
    VEC(struct label) labels;
    VEC(struct recording) recordings;
    VEC(struct lane) lanes; /* in the order shown: by recording, process and thread */
    VEC(struct step) steps; /* by recording, then time */
    uint32_t call_count;    /* above every id in a `call` column */
    struct series_set series;
    struct log *log; /* the rows of a DL4J memory log or an Arrow table, or NULL */
    struct notices notices;
    struct tuple_index label_index; /* only while loading */
};

/* A profile with one recording, for a reader to fill with times on the profiler's clock. */
struct profile *profile_new(const char *path);
void profile_free(struct profile *profile);

void profile_set_producer(struct profile *profile, const char *producer);
uint32_t profile_add_label(struct profile *profile, struct label label); /* equal labels get one index */
void profile_keep_steps_apart(struct profile *profile); /* where two overlap, the earlier keeps the time */

/* These three speak of the last recording. A count of 0 adds no notice. */
void profile_add_fact(struct profile *profile, const char *title, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void profile_add_damage(struct profile *profile, const char *what, int64_t count, int64_t first_byte);
void profile_add_doubt(struct profile *profile, const char *what, const char *example, int64_t count);

size_t profile_workers(const struct profile *profile); /* how many threads a pass over its spans is worth */
/* Calls BODY, in parallel, for stretches that between them hold each span once. */
typedef void stretch_body(void *context, const struct lane *lane, size_t first, size_t end, size_t worker);
void profile_each_stretch(const struct profile *profile, stretch_body *body, void *context);
size_t profile_span_total(const struct profile *profile);
size_t profile_span_count(const struct profile *profile, enum side side);
size_t profile_rank_count(const struct profile *profile); /* distinct ranks loaded; 0 if none is known */

static inline const char *profile_text(const struct profile *profile, uint32_t string)
{
    return strings_text(&profile->strings, string);
}

static inline const struct lane *profile_lane(const struct profile *profile, struct span_ref span)
{
    return &profile->lanes.items[span.lane];
}

static inline const struct label *profile_label(const struct profile *profile, const struct lane *lane, size_t index)
{
    return &profile->labels.items[lane->label[index]];
}

static inline const struct recording *lane_recording(const struct profile *profile, const struct lane *lane)
{
    return &profile->recordings.items[lane->recording];
}
