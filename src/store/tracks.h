/* Lanes as users know them. A track is one lane, or the lanes of one name across files that are steps of one run. */
#pragma once

#include "store/profile.h"

struct track {
    const char *name;  /* "rank 0, GPU 0, stream 7" */
    const char *group; /* all but the thread */
    const char *thread;
    enum side side;
    const uint32_t *lanes; /* in time order */
    uint32_t lane_count;
};

struct tracks {
    struct track *list; /* in the order shown */
    uint32_t count;
    uint32_t *of_lane;
    struct arena arena;
};

void tracks_init(struct tracks *tracks, const struct profile *profile);
void tracks_free(struct tracks *tracks);
