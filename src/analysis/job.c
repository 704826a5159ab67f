#include "analysis/job.h"

#include "analysis/lane_merge.h"
#include "analysis/levels.h"
#include "analysis/step_walls.h"
#include "base/minmax.h"

struct summariser {
    const struct query *query;
    struct selection *selection;
    uint8_t *loads_input, *communicates; /* by label; NULL if none does */
    uint32_t recording;
    struct lane_set host, device;
    window_list windows;
    struct recording_summary summary;
};

void job_init(struct job *job, enum job_detail detail)
{
    *job = (struct job){ .detail = detail, .lock = PTHREAD_MUTEX_INITIALIZER };
}

void job_free(struct job *job)
{
    VEC_EACH(summary, job->summaries) {
        VEC_FREE(summary->steps);
        VEC_FREE(summary->devices);
        VEC_FREE(summary->collectives);
        strings_free(&summary->strings);
    }
    VEC_FREE(job->summaries);
    idmap_free(&job->first_of_input);
}

const struct recording_summary *job_summary(const struct job *job, const struct profile *profile, size_t recording)
{
    size_t first = recording; /* an export holds several recordings */
    while (profile->recordings.items[first].shares_text)
        first--;
    return &job->summaries
                .items[idmap_get(&job->first_of_input, profile->recordings.items[first].input) + recording - first];
}

static bool is_data_loader(const struct query *query, size_t label)
{
    const char *op = profile_text(query->profile, query->profile->labels.items[label].op);
    return kind_side(query->naming->kinds[label]) == SIDE_HOST &&
           (starts_with(op, "enumerate(DataLoader)") || starts_with(op, "IteratorGetNext") ||
            starts_with(op, "QueueDequeue"));
}

static bool is_collective(const struct query *query, size_t label)
{
    enum kind kind = query->naming->kinds[label];
    return kind == KIND_COMM ||
           (kind_side(kind) == SIDE_HOST &&
            starts_with(profile_text(query->profile, query->profile->labels.items[label].name), "gloo:"));
}

static uint8_t *mark_labels(const struct query *query, bool (*test)(const struct query *, size_t))
{
    uint8_t *marks = NULL;
    for (size_t i = 0; i < query->profile->labels.count; i++) {
        if (!test(query, i))
            continue;
        marks = marks ? marks : NEW_ARRAY(uint8_t, query->profile->labels.count);
        marks[i] = true;
    }
    return marks;
}

static struct window work_extent(const struct lane_set *set)
{
    struct window extent = { INT64_MAX, INT64_MIN };
    VEC_EACH(lane, set->lanes) {
        extent.from_ns = MIN(extent.from_ns, (*lane)->start[0]);
        for (uint32_t i = 0; i < (*lane)->count; i++)
            extent.to_ns = MAX(extent.to_ns, lane_end(*lane, i));
    }
    return extent;
}

static void add_device(struct summariser *s, uint32_t name)
{
    struct lane_set lanes = { 0 };
    VEC_EACH(lane, s->device.lanes)
        if ((*lane)->device == name)
            VEC_PUSH(lanes.lanes, *lane);
    bool whole = !scope_limits_time(s->query->scope);
    struct window extent = whole ? work_extent(&lanes) : (struct window){ 0 };
    size_t count = whole ? 1 : s->windows.count;
    struct activity *parts = NEW_ARRAY(struct activity, count);
    measure_activity(s->selection, &lanes, whole ? &extent : s->windows.items, count, parts);
    struct device_summary device = { .name = arena_text(&s->summary.strings.arena,
                                                        strings_slice(&s->query->profile->strings, name)) };
    for (size_t i = 0; i < count; i++)
        activity_add(&device.activity, &parts[i], 1);
    VEC_PUSH(s->summary.devices, device);
    mem_free(parts);
    VEC_FREE(lanes.lanes);
}

static void add_devices(struct summariser *s)
{
    struct idmap seen = { 0 };
    VEC_EACH(lane, s->device.lanes)
        if (s->windows.count && ++*idmap_at(&seen, (*lane)->device) == 0) /* from NO_ID */
            add_device(s, (*lane)->device);
    idmap_free(&seen);
}

static void add_steps(struct summariser *s)
{
    const struct profile *profile = s->query->profile;
    const struct series *memory = main_memory_series(profile, s->recording);
    window_list windows = { 0 };
    size_t first, end = recording_steps(profile, s->recording, &first);
    for (size_t i = first; i < end; i++) {
        const struct step *step = &profile->steps.items[i];
        if (!step_is_in_scope(profile, s->query->scope, step))
            continue;
        struct window window = { step->start_ns, step->end_ns };
        VEC_PUSH(windows, window);
        VEC_PUSH(s->summary.steps,
                 (struct step_summary){ step->number,
                                        step->start_ns - profile->recordings.items[s->recording].start_ns,
                                        { window.to_ns - window.from_ns, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT },
                                        ABSENT,
                                        series_peak_bytes(profile, memory, &window, 1) });
    }
    struct activity *activities = NEW_ARRAY(struct activity, windows.count);
    measure_activity(s->selection, &s->device, windows.items, windows.count, activities);
    int64_t *input_ns = s->loads_input ? measure_labels(&s->host, s->loads_input, windows.items, windows.count) : NULL;
    for (size_t i = 0; i < windows.count; i++) {
        if (s->device.lanes.count)
            s->summary.steps.items[i].activity = activities[i];
        if (input_ns)
            s->summary.steps.items[i].input_ns = input_ns[i];
    }
    s->summary.peak_bytes = series_peak_bytes(profile, memory, s->windows.items, s->windows.count);
    mem_free(input_ns);
    mem_free(activities);
    VEC_FREE(windows);
}

static void add_collective(struct summariser *s, const struct lane *lane, uint32_t i, struct buffer *key)
{
    const struct profile *profile = s->query->profile;
    const struct label *label = profile_label(profile, lane, i);
    struct window range = scope_range(s->query->scope);
    uint32_t step = lane_step(lane, i);
    key->length = 0;
    buffer_printf(key, "%s\n%s", profile_text(profile, label->name), profile_text(profile, label->detail));
    bool in_scope =
        lane->start[i] >= range.from_ns && lane->start[i] < range.to_ns &&
        number_list_has(&s->query->scope->steps, step == NO_ID ? ABSENT : profile->steps.items[step].number);
    VEC_PUSH(s->summary.collectives,
             (struct collective){ strings_intern(&s->summary.strings, buffer_slice(key)), in_scope,
                                  lane->start[i] - profile->recordings.items[s->recording].start_ns, lane->dur[i] });
}

static void add_collectives(struct summariser *s)
{
    struct lane_merge merge = { 0 };
    struct buffer key = { 0 };
    VEC_EACH(lane, s->host.lanes)
        lane_merge_add(&merge, *lane);
    VEC_EACH(lane, s->device.lanes)
        lane_merge_add(&merge, *lane);
    bool on_host = false;
    uint32_t first, end;
    for (const struct lane *lane; (lane = lane_merge_next(&merge, &first, &end));) {
        for (uint32_t i = first; i < end; i++) {
            if (!s->communicates[lane->label[i]])
                continue;
            on_host |= lane->side == SIDE_HOST;
            add_collective(s, lane, i, &key);
        }
    }
    buffer_free(&key);
    int64_t *host_ns = on_host ? measure_labels(&s->host, s->communicates, s->windows.items, s->windows.count) : NULL;
    s->summary.host_comm_ns = on_host ? 0 : ABSENT;
    for (size_t i = 0; host_ns && i < s->windows.count; i++)
        s->summary.host_comm_ns += host_ns[i];
    mem_free(host_ns);
}

static struct recording_summary summarise(struct summariser *s, enum job_detail detail, size_t *next_lane)
{
    const struct profile *profile = s->query->profile;
    s->summary = (struct recording_summary){ .host_comm_ns = ABSENT, .peak_bytes = ABSENT };
    s->host.lanes.count = s->device.lanes.count = 0;
    for (; *next_lane < profile->lanes.count && profile->lanes.items[*next_lane].recording == s->recording;
         ++*next_lane) {
        const struct lane *lane = &profile->lanes.items[*next_lane];
        struct lane_set *set = lane->side == SIDE_HOST ? &s->host : &s->device;
        if (s->selection->lanes[*next_lane].kept && lane->side != SIDE_NEITHER)
            VEC_PUSH(set->lanes, lane);
    }
    s->windows = scope_windows(s->query, s->recording);
    if (s->windows.count) /* that list reaches one past the end, for the sake of samples */
        VEC_LAST(s->windows).to_ns = MIN(VEC_LAST(s->windows).to_ns, profile->recordings.items[s->recording].end_ns);
    add_devices(s);
    if (detail >= JOB_STEPS)
        add_steps(s);
    if (detail >= JOB_COLLECTIVES && s->communicates)
        add_collectives(s);
    VEC_FREE(s->windows);
    return s->summary;
}

bool job_add(struct job *job, const struct query *query, struct error *err)
{
    const struct profile *profile = query->profile;
    /* Every rank is summed up, since waiting is measured between all of them; the tables leave ranks out. */
    struct scope scope = *query->scope;
    scope.filter = NULL;
    scope.by = BY_CATEGORY;
    scope.sides = COUNTED_SIDES;
    scope.ranks.count = 0;
    struct query unfiltered = { profile, query->naming, &scope };
    struct summariser s = { .query = &unfiltered, .selection = selection_new(&unfiltered, COUNTED_SIDES, err) };
    if (!s.selection)
        return false;
    s.loads_input = job->detail >= JOB_STEPS ? mark_labels(query, is_data_loader) : NULL;
    s.communicates = job->detail >= JOB_COLLECTIVES ? mark_labels(query, is_collective) : NULL;
    struct recording_summary *summaries = NEW_ARRAY(struct recording_summary, profile->recordings.count);
    for (size_t next_lane = 0; s.recording < profile->recordings.count; s.recording++)
        summaries[s.recording] = summarise(&s, job->detail, &next_lane);

    pthread_mutex_lock(&job->lock);
    for (size_t i = 0; i < profile->recordings.count; i++) {
        size_t index = VEC_PUSH(job->summaries, summaries[i]);
        if (!profile->recordings.items[i].shares_text)
            *idmap_at(&job->first_of_input, profile->recordings.items[i].input) = (uint32_t)index;
    }
    pthread_mutex_unlock(&job->lock);
    mem_free(summaries);
    mem_free(s.loads_input);
    mem_free(s.communicates);
    VEC_FREE(s.host.lanes);
    VEC_FREE(s.device.lanes);
    selection_free(s.selection);
    return true;
}
