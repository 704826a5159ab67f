/* A profile as proftop exports it, in Arrow or in Trace Event JSON: a JSON header that describes the recordings,
 * labels, lanes, steps and series, and then a row of integers for each span and each sample.
 * Users keep these files. Change the format only by adding to it, or with a new version that this reader also takes. */
#pragma once

#include "store/profile.h"

enum { SAVED_VERSION = 1 };
#define SAVED_VERSION_KEY "proftop.format"
#define SAVED_HEADER_KEY "proftop.profile"

/* Each cell of a row: its name, its Arrow column, and that column's width in bytes. Any but the start may be ABSENT. */
#define SAVED_FIELDS(X)                                                   \
    X(START, "start_ns", 8)                                               \
    X(DUR, "dur_ns", 8)                                                   \
    X(LANE, "lane_id", 4)                                                 \
    X(POSITION, "position", 4) /* on its lane; ABSENT for the next one */ \
    X(LABEL, "label_id", 4)                                               \
    X(SELF, "self_ns", 8)                                                 \
    X(STEP, "step_id", 4)                                                 \
    X(PARENT, "parent_position", 4)                                       \
    X(SHAPE, "shape_id", 4)                                               \
    X(FLAGS, "flags", 1)                                                  \
    X(DEVICE, "device_ns", 8)                                             \
    X(LAUNCH_LANE, "launch_lane_id", 4)                                   \
    X(LAUNCH_POSITION, "launch_position", 4)                              \
    X(CALL, "call_id", 4)                                                 \
    X(VALUE, "value", 8)      /* of a sample: as its series stores it */  \
    X(SERIES, "series_id", 4) /* only a sample has one */                 \
    X(CHANGE, "change", 8)

enum saved_field {
#define X(name, column, width) SAVED_##name,
    SAVED_FIELDS(X)
#undef X
        SAVED_FIELD_COUNT
};

struct restorer;

/* Fills PROFILE, which must be new. Everything that the file says is checked. */
struct restorer *restorer_new(struct profile *profile, struct slice header, struct error *err);
bool restorer_add(struct restorer *restorer, const int64_t cells[SAVED_FIELD_COUNT], uint64_t args, struct error *err);
bool restorer_finish(struct restorer *restorer, struct error *err);
void restorer_free(struct restorer *restorer);
/* Fails, saying what to do, for a version from the future. */
bool saved_check_version(int64_t version, struct error *err);
