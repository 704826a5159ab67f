/* Which part of a profile a question is about. The same for every command, and shared by the explorer's panes. */
#pragma once

#include "base/number_list.h"
#include "match/naming.h"

enum group_key { BY_NAME, BY_OP, BY_SHAPE, BY_CATEGORY, BY_LANE, BY_STEP, BY_RANK, BY_FILE, GROUP_KEY_COUNT };
extern const char *const group_key_names[GROUP_KEY_COUNT];

enum { ALL_SIDES = (1 << SIDE_COUNT) - 1, COUNTED_SIDES = 1 << SIDE_HOST | 1 << SIDE_DEVICE };

/* All zeroes is everything, by name, on the default side. */
struct scope {
    const struct pattern *filter, *lane; /* borrowed; or NULL */
    enum group_key by;
    unsigned sides, kinds; /* bits; 0 if the user chose none */
    bool hides_waits;
    bool omits_device_time; /* of host rows, for a question that has no use for it */
    bool has_from, has_to;
    int64_t from_ns, to_ns, min_dur_ns;
    struct number_list steps, ranks;
};

struct query {
    const struct profile *profile;
    const struct naming *naming;
    const struct scope *scope;
};

struct window {
    int64_t from_ns, to_ns; /* the end is outside */
};

typedef VEC(struct window) window_list;

struct window scope_range(const struct scope *scope);
/* The sides that the user chose, by --side or --kind; otherwise USUAL. */
unsigned scope_sides(const struct scope *scope, unsigned usual);
/* The device if it has any work, else the host. */
unsigned default_side(const struct profile *profile);
const char *sides_name(unsigned sides);
/* Whether anything but the range, the steps and the ranks leaves spans out. */
bool scope_has_filter(const struct scope *scope);
bool scope_limits_time(const struct scope *scope);
/* The times in scope in one recording, in order: the steps chosen, or else the whole of it, cut to the range. */
window_list scope_windows(const struct query *query, uint32_t recording);
/* From the first time in scope to the last. Never empty. */
struct window scope_extent(const struct query *query);
/* The recording's steps are those from *FIRST up to the result. */
size_t recording_steps(const struct profile *profile, uint32_t recording, size_t *first);
/* Fails, naming the steps that there are, if the scope asks for steps and none of them exists. */
bool scope_check_steps(const struct scope *scope, const struct profile *profile, struct error *err);
/* Appends what is left out, as in "steps 5-9 · from 1.5 s"; nothing if nothing is. */
void scope_describe(const struct scope *scope, struct buffer *out);
