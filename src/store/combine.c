#include "store/combine.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/sort.h"

static bool too_long(struct error *err)
{
    return error_set(err, ERROR_FORMAT, "its times add up to more than the limit of 146 years");
}

/* What some spans add up to. */
struct lane_figures {
    int64_t first_ns[2], last_ns[2]; /* of the lanes that count, and of those that are aside */
    int64_t sum_ns;                  /* only said to be past the limit, if it is */
};

static void widen_figures(struct lane_figures *figures, bool aside, int64_t first_ns, int64_t last_ns)
{
    figures->first_ns[aside] = MIN(figures->first_ns[aside], first_ns);
    figures->last_ns[aside] = MAX(figures->last_ns[aside], last_ns);
}

static void measure_stretch(void *context, const struct lane *lane, size_t first, size_t end, size_t worker)
{
    struct lane_figures *figures = (struct lane_figures *)context + worker;
    int64_t last_ns = INT64_MIN, sum_ns = 0;
    for (size_t i = first; i < end && sum_ns <= TIME_LIMIT_NS; i++) {
        last_ns = MAX(last_ns, lane_end(lane, i));
        sum_ns += lane->dur[i];
    }
    widen_figures(figures, lane->side == SIDE_NEITHER, lane->start[first], last_ns);
    figures->sum_ns = saturating_sum(figures->sum_ns, sum_ns);
}

static struct lane_figures measure_lanes(const struct profile *profile)
{
    struct lane_figures all = { { INT64_MAX, INT64_MAX }, { INT64_MIN, INT64_MIN }, 0 }, by_worker[MAX_WORKERS];
    for (size_t i = 0; i < MAX_WORKERS; i++)
        by_worker[i] = all;
    profile_each_stretch(profile, measure_stretch, by_worker);
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        for (int aside = 0; aside < 2; aside++)
            widen_figures(&all, aside, by_worker[i].first_ns[aside], by_worker[i].last_ns[aside]);
        all.sum_ns = saturating_sum(all.sum_ns, by_worker[i].sum_ns);
    }
    return all;
}

bool profile_measure(struct profile *profile, struct error *err)
{
    struct lane_figures lanes = measure_lanes(profile);
    int64_t first_ns = lanes.first_ns[false], last_ns = lanes.last_ns[false];
    series_set_extent(&profile->series, &first_ns, &last_ns);
    if (first_ns > last_ns) {
        first_ns = lanes.first_ns[true];
        last_ns = lanes.last_ns[true];
    }
    if (first_ns > last_ns)
        first_ns = last_ns = 0;
    profile->recordings.items[0].start_ns = first_ns;
    profile->recordings.items[0].end_ns = last_ns;
    return (lanes.sum_ns <= TIME_LIMIT_NS && (__int128)last_ns - first_ns <= TIME_LIMIT_NS) || too_long(err);
}

static void shift_stretch(void *context, const struct lane *lane, size_t first, size_t end, size_t worker)
{
    int64_t *start = lane->start, by_ns = *(const int64_t *)context;
    (void)worker;
    if (lane->side == SIDE_NEITHER) /* such a span may lie anywhere, so keep it where arithmetic on it is safe */
        for (size_t i = first; i < end; i++)
            start[i] = (int64_t)CLAMP((__int128)start[i] + by_ns, -TIME_LIMIT_NS, TIME_LIMIT_NS);
    else if (by_ns)
        for (size_t i = first; i < end; i++)
            start[i] += by_ns;
}

static void shift(struct profile *part, int64_t by_ns)
{
    profile_each_stretch(part, shift_stretch, &by_ns);
    VEC_EACH(step, part->steps) {
        step->start_ns += by_ns;
        step->end_ns += by_ns;
    }
    VEC_EACH(recording, part->recordings) {
        recording->start_ns += by_ns;
        recording->end_ns += by_ns;
        recording->clock_ns -= by_ns;
    }
    series_set_shift(&part->series, by_ns);
}

struct placement {
    size_t turn;                /* parts with the same turn ran together */
    __int128 first_ns, last_ns; /* on the profiler's clock */
};

/* The k-th file of every rank belongs to the k-th turn. A part with no single rank has a turn of its own. */
static struct placement *take_turns(struct profile **parts, size_t count, size_t *turn_count)
{
    struct placement *places = NEW_ARRAY(struct placement, count);
    struct idmap files_of_rank = { 0 };
    VEC(size_t) ranked_turns = { 0 };
    for (size_t i = 0; i < count; i++) {
        const struct recording *first = &parts[i]->recordings.items[0];
        places[i].first_ns = places[i].last_ns = (__int128)first->start_ns + first->clock_ns;
        VEC_EACH(recording, parts[i]->recordings) {
            places[i].first_ns = MIN(places[i].first_ns, (__int128)recording->start_ns + first->clock_ns);
            places[i].last_ns = MAX(places[i].last_ns, (__int128)recording->end_ns + first->clock_ns);
        }
        if (first->rank == ABSENT || parts[i]->recordings.count > 1) {
            places[i].turn = (*turn_count)++;
            continue;
        }
        uint32_t *earlier = idmap_at(&files_of_rank, (uint64_t)first->rank);
        *earlier = *earlier == NO_ID ? 0 : *earlier + 1;
        if (*earlier >= ranked_turns.count)
            VEC_PUSH(ranked_turns, (*turn_count)++);
        places[i].turn = ranked_turns.items[*earlier];
    }
    VEC_FREE(ranked_turns);
    idmap_free(&files_of_rank);
    return places;
}

static bool lay_out(struct profile **parts, size_t count, struct error *err)
{
    size_t turn_count = 0;
    struct placement *places = take_turns(parts, count, &turn_count);
    struct placement *turns = NEW_ARRAY(struct placement, turn_count);
    for (size_t i = 0; i < count; i++) {
        struct placement *turn = &turns[places[i].turn];
        turn->first_ns = turn->turn ? MIN(turn->first_ns, places[i].first_ns) : places[i].first_ns;
        turn->last_ns = turn->turn ? MAX(turn->last_ns, places[i].last_ns) : places[i].last_ns;
        turn->turn = 1;
    }
    __int128 end_ns = 0;
    for (size_t t = 0; t < turn_count; t++) { /* from here on, first_ns is the clock at the profile's time 0 */
        turns[t].first_ns -= end_ns;
        end_ns = turns[t].last_ns - turns[t].first_ns;
    }
    bool fits = end_ns <= TIME_LIMIT_NS;
    for (size_t i = 0; i < count && fits; i++)
        shift(parts[i], (int64_t)(parts[i]->recordings.items[0].clock_ns - turns[places[i].turn].first_ns));
    parts[0]->end_ns = fits ? (int64_t)end_ns : 0;
    mem_free(places);
    mem_free(turns);
    return fits || too_long(err);
}

static void add_to_ids(uint32_t *ids, size_t count, size_t first)
{
    for (size_t i = 0; ids && i < count; i++)
        ids[i] += ids[i] == NO_ID ? 0 : (uint32_t)first;
}

static void map_ids(uint32_t *ids, size_t count, const uint32_t *new_ids)
{
    for (size_t i = 0; ids && i < count; i++)
        ids[i] = new_ids[ids[i]];
}

static void absorb_lanes(struct profile *profile, struct profile *part, const uint32_t *string_ids)
{
    uint32_t *label_ids = NEW_UNCLEARED(uint32_t, part->labels.count);
    for (size_t i = 0; i < part->labels.count; i++) {
        struct label label = part->labels.items[i];
        label_ids[i] = profile_add_label(profile, (struct label){ string_ids[label.name], string_ids[label.op],
                                                                  string_ids[label.category], string_ids[label.detail],
                                                                  label.kind });
    }
    size_t first_lane = profile->lanes.count;
    VEC_EACH(lane, part->lanes) {
        lane->recording += (uint32_t)profile->recordings.count;
        lane->process = string_ids[lane->process];
        lane->thread = string_ids[lane->thread];
        lane->device = string_ids[lane->device];
        lane->own_ids = string_ids[lane->own_ids];
        map_ids(lane->label, lane->count, label_ids);
        map_ids(lane->shape, lane->count, string_ids);
        add_to_ids(lane->step, lane->count, profile->steps.count);
        add_to_ids(lane->call, lane->count, profile->call_count);
        for (size_t i = 0; lane->launch && i < lane->count; i++)
            add_to_ids(&lane->launch[i].lane, 1, first_lane);
        VEC_PUSH(profile->lanes, *lane);
    }
    part->lanes.count = 0;
    profile->call_count += part->call_count;
    mem_free(label_ids);
}

static void absorb(struct profile *profile, struct profile *part)
{
    uint32_t *string_ids = strings_absorb(&profile->strings, &part->strings);
    uint32_t first_recording = (uint32_t)profile->recordings.count;
    series_set_absorb(&profile->series, &part->series, string_ids, first_recording, (uint32_t)profile->lanes.count);
    absorb_lanes(profile, part, string_ids);

    int64_t first_number = part->files_are_steps && profile->steps.count ? VEC_LAST(profile->steps).number + 1 : 0;
    VEC_EACH(step, part->steps) {
        step->recording += first_recording;
        step->number += first_number;
        VEC_PUSH(profile->steps, *step);
    }
    VEC_EACH(recording, part->recordings) {
        recording->path = string_ids[recording->path];
        recording->name = string_ids[recording->name];
        VEC_EACH(fact, recording->facts)
            *fact = (struct fact){ string_ids[fact->title], string_ids[fact->text] };
        VEC_PUSH(profile->recordings, *recording);
    }
    part->recordings.count = 0;
    VEC_EACH(notice, part->notices.list)
        notices_add(&profile->notices, *notice);
    profile->steps_inferred |= part->steps_inferred;
    profile->folds_by_name |= part->folds_by_name;
    mem_free(string_ids);
}

bool profile_check_sums(const struct profile *profile, struct error *err)
{
    return measure_lanes(profile).sum_ns <= TIME_LIMIT_NS || too_long(err);
}

/* By turn, then by rank, whatever the files are called. */
static void order_by_rank(struct profile **parts, size_t count)
{
    size_t turn_count = 0;
    struct placement *places = take_turns(parts, count, &turn_count);
    int64_t *keys = NEW_UNCLEARED(int64_t, count);
    uint32_t *order = order_new(count);
    struct profile **unordered = NEW_UNCLEARED(struct profile *, count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = (int64_t)id_pair((uint32_t)places[i].turn, (uint32_t)parts[i]->recordings.items[0].rank);
        unordered[i] = parts[i];
    }
    sort_by_keys(keys, order, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = unordered[order[i]];
    mem_free(unordered);
    mem_free(order);
    mem_free(keys);
    mem_free(places);
}

struct profile *profile_combine(struct profile **parts, size_t count, struct error *err)
{
    order_by_rank(parts, count);
    struct profile *profile = parts[0];
    const char *path = profile_text(profile, profile->recordings.items[0].path);
    bool ok = lay_out(parts, count, err) || error_prefix(err, path);
    for (size_t i = 1; i < count; i++) {
        if (ok)
            absorb(profile, parts[i]);
        profile_free(parts[i]);
    }
    tuple_index_free(&profile->label_index);
    strings_drop_index(&profile->strings);
    VEC_TRIM(profile->labels);
    VEC_TRIM(profile->strings.texts);
    if (ok && (count == 1 || profile_check_sums(profile, err) || error_prefix(err, path)))
        return profile;
    profile_free(profile);
    return NULL;
}
