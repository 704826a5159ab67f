#include "input/trace/labelling.h"

#include "input/trace/lane_names.h"
#include "input/trace/samples.h"

static const int64_t DAY_NS = 86400LL * 1000000000;

enum { ROLE_ASYNC = LANE_ROLE_COUNT, ROLE_INSTANTS, ALL_ROLES };

struct labeller {
    struct trace *trace;
    const struct dialect *dialect;
    struct label_marks *marks;
    uint32_t *labels[ALL_ROLES]; /* by signature */
    bool zero_is_lost;           /* a profiler writes time 0 when it has no time */
};

int64_t label_marks_step(const struct label_marks *marks, uint32_t label)
{
    uint32_t place = idmap_get(&marks->step_places, label);
    return place == NO_ID ? STEP_IN_TURN : marks->steps.items[place];
}

void label_marks_free(struct label_marks *marks)
{
    VEC_FREE(marks->by_label);
    idmap_free(&marks->step_places);
    VEC_FREE(marks->steps);
}

static uint32_t add_label(struct labeller *labeller, struct label label, const struct meaning *meaning)
{
    struct label_marks *marks = labeller->marks;
    uint32_t index = profile_add_label(labeller->trace->profile, label);
    if (index < marks->by_label.count)
        return index;
    VEC_PUSH(marks->by_label, meaning->launches_kernel ? LAUNCHES_KERNEL : 0);
    if (meaning->step != NOT_A_STEP) {
        VEC_LAST(marks->by_label) |= MARKS_STEP;
        *idmap_at(&marks->step_places, index) = (uint32_t)VEC_PUSH(marks->steps, meaning->step);
    }
    return index;
}

/* Most names are a whole field, whose id is known without hashing a million strings again. */
static uint32_t string_id(struct trace *trace, const struct signature *signature, struct slice text)
{
    for (size_t field = 0; field < FIELD_SIGNATURE_COUNT && text.length; field++) {
        struct slice whole = strings_slice(&trace->profile->strings, signature->text[field]);
        if (whole.bytes == text.bytes && whole.length == text.length)
            return signature->text[field];
    }
    return strings_intern(&trace->profile->strings, text);
}

static uint32_t interpret(struct labeller *labeller, uint32_t signature_id, int role)
{
    struct trace *trace = labeller->trace;
    struct signature signature = signatures_get(&trace->signatures, signature_id);
    struct written event = { .role = role, .has_step_num = signature.has_step_num, .scratch = &trace->scratch };
    for (size_t field = 0; field < FIELD_SIGNATURE_COUNT; field++)
        event.text[field] = trace_text(trace, signature.text[field]);
    if (!*event.text[FIELD_NAME])
        event.text[FIELD_NAME] = "(unnamed)";
    struct slice name = slice_of(event.text[FIELD_NAME]);
    struct meaning meaning = { .name = name, .op = name, .kind = KIND_OP, .step = NOT_A_STEP };
    trace->scratch.length = 0;
    if (role >= LANE_ROLE_COUNT)
        meaning.kind = role == ROLE_ASYNC ? KIND_ASIDE : KIND_INSTANT;
    else if (labeller->dialect->interpret)
        labeller->dialect->interpret(&event, &meaning);
    struct label label = { .category = signature.text[FIELD_CAT], .kind = meaning.kind };
    label.name = string_id(trace, &signature, meaning.name);
    label.op = string_id(trace, &signature, meaning.op);
    label.detail = string_id(trace, &signature, meaning.detail);
    return add_label(labeller, label, &meaning);
}

static void set_aside(struct labeller *labeller, struct lane *lane, uint32_t index)
{
    struct label label = *profile_label(labeller->trace->profile, lane, index);
    if (lane->dur[index] < 0) {
        lane_add_column(lane, LANE_flags);
        lane->flags[index] = SPAN_UNFINISHED;
        lane->dur[index] = 0;
    } else if (kind_side(label.kind) == SIDE_NEITHER) {
        return;
    } else {
        troubles_note(&labeller->trace->troubles, TROUBLE_ZERO_TIME, UNKNOWN_BYTE);
    }
    label.kind = KIND_ASIDE;
    lane->label[index] = add_label(labeller, label, &(struct meaning){ .step = NOT_A_STEP });
}

/* Returns the sides that the lane's spans are on, as bits. */
static unsigned relabel(struct labeller *labeller, struct trace_lane *source, const struct lane_description *about)
{
    int role = source->holds == HOLDS_SPANS ? about->role : source->holds == HOLDS_ASYNC ? ROLE_ASYNC : ROLE_INSTANTS;
    struct lane *lane = &source->spans;
    lane_trim(lane);
    const struct profile *profile = labeller->trace->profile;
    if (!labeller->labels[role])
        labeller->labels[role] = ids_new(signatures_count(&labeller->trace->signatures));
    uint32_t *labels = labeller->labels[role];
    unsigned kinds = 0, sides = 0;
    for (uint32_t i = 0; i < lane->count; i++) {
        uint32_t signature = lane->label[i];
        if (labels[signature] == NO_ID)
            labels[signature] = interpret(labeller, signature, role);
        lane->label[i] = labels[signature];
        if (source->may_lack_times && (lane->dur[i] < 0 || (labeller->zero_is_lost && lane->start[i] == 0)))
            set_aside(labeller, lane, i);
        kinds |= 1U << profile_label(profile, lane, i)->kind;
    }
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        sides |= (kinds >> kind & 1) << kind_side(kind);
    return sides;
}

/* Moves the spans of one side to a lane of their own. */
static struct lane split_off(const struct profile *profile, struct lane *lane, enum side side)
{
    struct lane split = { 0 };
    uint32_t *kept = NEW_UNCLEARED(uint32_t, lane->count), kept_count = 0;
    for (uint32_t i = 0; i < lane->count; i++) {
        if (kind_side(profile_label(profile, lane, i)->kind) == side)
            lane_append_copy(&split, lane, i);
        else
            kept[kept_count++] = i;
    }
    lane_reorder(lane, kept, kept_count);
    mem_free(kept);
    return split;
}

/* Thousands of lanes in a row may share one. */
static uint32_t process_id(struct profile *profile, const char *name)
{
    uint32_t last = profile->lanes.count ? VEC_LAST(profile->lanes).process : 0;
    return same_text(profile_text(profile, last), name) ? last : strings_add(&profile->strings, name);
}

/* Returns the index of its host lane, or NO_ID. */
static uint32_t move_lane(struct labeller *labeller, struct trace_lane *source, const struct lane_description *about,
                          unsigned sides)
{
    struct profile *profile = labeller->trace->profile;
    enum side first = (enum side)__builtin_ctz(sides);
    struct lane lanes[SIDE_COUNT];
    for (enum side side = first + 1; side < SIDE_COUNT; side++)
        if (sides >> side & 1)
            lanes[side] = split_off(profile, &source->spans, side);
    lanes[first] = source->spans;
    source->spans = (struct lane){ 0 };

    uint32_t host_lane = first == SIDE_HOST ? (uint32_t)profile->lanes.count : NO_ID;
    for (enum side side = first; side < SIDE_COUNT; side++) {
        if (!(sides >> side & 1))
            continue;
        struct buffer *thread = &labeller->trace->scratch;
        thread->length = 0;
        buffer_add_text(thread, about->thread);
        if (side != first)
            buffer_printf(thread, " (%s)", side_names[side]);
        struct lane *lane = &lanes[side];
        lane->side = side;
        lane->nests = side == SIDE_HOST && !labeller->dialect->never_nests;
        lane->process = process_id(profile, about->process);
        lane->thread = strings_intern(&profile->strings, buffer_slice(thread));
        if (side == SIDE_DEVICE)
            lane->device = strings_add(&profile->strings, about->device ? about->device : about->process);
        VEC_PUSH(profile->lanes, *lane);
    }
    return host_lane;
}

void label_lanes(struct trace *trace, const struct dialect *dialect, struct label_marks *marks)
{
    struct labeller labeller = { .trace = trace, .dialect = dialect, .marks = marks };
    labeller.zero_is_lost = trace->earliest_ns != INT64_MAX && trace->earliest_ns > DAY_NS &&
                            trace->earliest_ns / 10 > trace->latest_ns - trace->earliest_ns;
    struct arena arena = { 0 };
    size_t count;
    const struct described_lane *lanes = describe_lanes(trace, dialect, &arena, &count);
    /* With a million names, memory peaks here, and most dialects make no new text. */
    if (signatures_count(&trace->signatures) > MOST_SPELLINGS)
        strings_drop_index(&trace->profile->strings);
    unsigned *sides = ARENA_NEW(&arena, unsigned, count);
    for (size_t i = 0; i < count; i++)
        sides[i] = relabel(&labeller, &trace->lanes.items[lanes[i].index], &lanes[i].about);
    signatures_free(&trace->signatures);
    for (size_t role = 0; role < ALL_ROLES; role++)
        mem_free(labeller.labels[role]);

    VEC_RESERVE(trace->profile->lanes, count);
    uint32_t *host_lanes = ids_new(trace->lanes.count);
    for (size_t i = 0; i < count; i++)
        host_lanes[lanes[i].index] =
            move_lane(&labeller, &trace->lanes.items[lanes[i].index], &lanes[i].about, sides[i]);
    samples_finish(trace, host_lanes);
    mem_free(host_lanes);
    arena_free(&arena);
}
