#include "input/saved.h"

#include "base/minmax.h"
#include "input/saved_header.h"
#include "store/combine.h"

#include <math.h>

struct restorer {
    struct profile *profile;
    struct saved_tables tables;
    int64_t row_count;
};

struct restorer *restorer_new(struct profile *profile, struct slice header, struct error *err)
{
    struct restorer *restorer = NEW(struct restorer);
    restorer->profile = profile;
    if (saved_header_read(profile, header, &restorer->tables, err))
        return restorer;
    restorer_free(restorer);
    return NULL;
}

void restorer_free(struct restorer *restorer)
{
    if (restorer)
        VEC_FREE(restorer->tables.shapes);
    mem_free(restorer);
}

static inline bool is_below(int64_t cell, uint64_t count)
{
    return (uint64_t)cell < count;
}

static inline bool is_absent_or_below(int64_t cell, uint64_t count)
{
    return cell == ABSENT || is_below(cell, count);
}

static bool is_inside(const struct recording *recording, int64_t start, int64_t dur)
{
    return start >= recording->start_ns && start <= recording->end_ns && dur <= recording->end_ns - start;
}

static bool add_sample(struct profile *profile, const int64_t *cells)
{
    if (!is_below(cells[SAVED_SERIES], profile->series.list.count))
        return false;
    struct series *series = &profile->series.list.items[cells[SAVED_SERIES]];
    struct packed *ticks = &profile->series.clocks.items[series->clock].ticks;
    bool has_change = cells[SAVED_CHANGE] != ABSENT;
    if (!is_inside(&profile->recordings.items[series->recording], cells[SAVED_START], 0) ||
        !is_absent_or_below(cells[SAVED_LANE], profile->lanes.count) || cells[SAVED_VALUE] == ABSENT ||
        (series->is_real && !isfinite(packed_to_real(cells[SAVED_VALUE]))) ||
        (ticks->count &&
         (packed_get(ticks, ticks->count - 1) > cells[SAVED_START] || has_change != (series->changes.count > 0))))
        return false;
    packed_add(ticks, cells[SAVED_START]);
    packed_add(&series->values, cells[SAVED_VALUE]);
    if (has_change) {
        packed_add(&series->changes, cells[SAVED_CHANGE]);
        packed_add(&series->lanes, cells[SAVED_LANE] == ABSENT ? NO_ID : cells[SAVED_LANE]);
    }
    return true;
}

static inline bool span_is_valid(const struct restorer *restorer, const int64_t *cells)
{
    const struct profile *profile = restorer->profile;
    if (!is_below(cells[SAVED_LANE], profile->lanes.count) || !is_below(cells[SAVED_LABEL], profile->labels.count))
        return false;
    const struct lane *lane = &profile->lanes.items[cells[SAVED_LANE]];
    int64_t start = cells[SAVED_START], dur = cells[SAVED_DUR];
    return kind_side(profile->labels.items[cells[SAVED_LABEL]].kind) == lane->side &&
           is_below(dur, TIME_LIMIT_NS + 1) &&
           (lane->side == SIDE_NEITHER ? start >= -TIME_LIMIT_NS && start <= TIME_LIMIT_NS
                                       : is_inside(lane_recording(profile, lane), start, dur)) &&
           is_below(cells[SAVED_SELF], (uint64_t)dur + 1) && is_absent_or_below(cells[SAVED_DEVICE], TIME_LIMIT_NS) &&
           is_absent_or_below(cells[SAVED_SHAPE], restorer->tables.shapes.count) &&
           is_absent_or_below(cells[SAVED_CALL], MIN((uint64_t)restorer->tables.row_count, NO_ID - 1)) &&
           (cells[SAVED_STEP] == ABSENT || (is_below(cells[SAVED_STEP], profile->steps.count) &&
                                            profile->steps.items[cells[SAVED_STEP]].recording == lane->recording));
}

static inline void add_span(struct restorer *restorer, const int64_t *cells, uint64_t args)
{
    struct profile *profile = restorer->profile;
    struct lane *lane = &profile->lanes.items[cells[SAVED_LANE]];
    uint32_t i = lane_append(lane, cells[SAVED_START], cells[SAVED_DUR], (uint32_t)cells[SAVED_LABEL]);
    if (cells[SAVED_POSITION] != ABSENT)
        LANE_SET(lane, correlation, i, cells[SAVED_POSITION]);
    if (args != NO_ARGS)
        LANE_SET(lane, args, i, args);
    if (lane->nests) {
        LANE_SET(lane, self, i, cells[SAVED_SELF]);
        LANE_SET(lane, parent, i, cells[SAVED_PARENT] == ABSENT ? NO_ID : (uint32_t)cells[SAVED_PARENT]);
    }
    if (cells[SAVED_STEP] != ABSENT)
        LANE_SET(lane, step, i, (uint32_t)cells[SAVED_STEP]);
    if (cells[SAVED_SHAPE] != ABSENT)
        LANE_SET(lane, shape, i, restorer->tables.shapes.items[cells[SAVED_SHAPE]]);
    if (cells[SAVED_FLAGS] > 0)
        LANE_SET(lane, flags, i, (uint8_t)cells[SAVED_FLAGS]);
    if (cells[SAVED_DEVICE] != ABSENT)
        LANE_SET(lane, device_ns, i, cells[SAVED_DEVICE]);
    if (cells[SAVED_VALUE] != ABSENT)
        LANE_SET(lane, value, i, cells[SAVED_VALUE]);
    if (cells[SAVED_LAUNCH_LANE] != ABSENT)
        LANE_SET(lane, launch, i,
                 ((struct span_ref){ (uint32_t)cells[SAVED_LAUNCH_LANE], (uint32_t)cells[SAVED_LAUNCH_POSITION] }));
    if (cells[SAVED_CALL] != ABSENT) {
        LANE_SET(lane, call, i, (uint32_t)cells[SAVED_CALL]);
        profile->call_count = MAX(profile->call_count, lane->call[i] + 1);
    }
}

bool restorer_add(struct restorer *restorer, const int64_t cells[SAVED_FIELD_COUNT], uint64_t args, struct error *err)
{
    restorer->row_count++;
    if (cells[SAVED_SERIES] != ABSENT)
        return add_sample(restorer->profile, cells) || saved_is_inconsistent(err);
    if (!span_is_valid(restorer, cells))
        return saved_is_inconsistent(err);
    add_span(restorer, cells, args);
    return true;
}

/* JSON has its spans in the order of the original file, each with its position. */
static bool put_in_position(struct lane *lane)
{
    if (!lane->correlation)
        return true;
    uint32_t *order = ids_new(lane->count), placed = 0;
    for (; placed < lane->count && is_below(lane->correlation[placed], lane->count) &&
           order[lane->correlation[placed]] == NO_ID;
         placed++)
        order[lane->correlation[placed]] = placed;
    lane_drop_column(lane, LANE_correlation);
    if (placed == lane->count)
        lane_reorder(lane, order, lane->count);
    mem_free(order);
    return placed == lane->count;
}

static bool lane_is_consistent(const struct profile *profile, const struct lane *lane, unsigned __int128 *device_ns)
{
    bool ok = lane->count > 0;
    for (uint32_t i = 0; ok && i < lane->count; i++) {
        struct span_ref launch = lane_launch(lane, i);
        uint32_t parent = lane_parent(lane, i);
        ok = (!i || lane->start[i - 1] <= lane->start[i]) && (parent == NO_ID || parent < i) &&
             (!lane_has_flag(lane, i, SPAN_FOLDED) || (i && parent == i - 1)) &&
             (launch.lane == NO_ID ||
              (launch.lane < profile->lanes.count && launch.index < profile_lane(profile, launch)->count));
        *device_ns += lane->device_ns ? (uint64_t)lane->device_ns[i] : 0;
    }
    return ok;
}

bool restorer_finish(struct restorer *restorer, struct error *err)
{
    struct profile *profile = restorer->profile;
    unsigned __int128 device_ns = 0;
    bool ok = restorer->row_count == restorer->tables.row_count;
    VEC_EACH(lane, profile->lanes)
        ok = ok && put_in_position(lane) && lane_is_consistent(profile, lane, &device_ns);
    VEC_EACH(series, profile->series.list)
        ok = ok && series->values.count;
    return ok && device_ns <= TIME_LIMIT_NS ? profile_check_sums(profile, err) : saved_is_inconsistent(err);
}
