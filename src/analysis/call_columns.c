#include "analysis/call_columns.h"

#include "store/depths.h"

struct call {
    const struct calls *calls;
    const struct naming *naming;
    const struct lane *lane;
    uint32_t lane_index;
    size_t i, row;
};

/* The naming's strings come first, then the kinds, then the tracks. */
static inline int64_t kind_text(const struct naming *naming, enum kind kind)
{
    return naming_string_count(naming) + kind;
}

static inline int64_t track_text(const struct naming *naming, uint32_t track)
{
    return kind_text(naming, KIND_COUNT) + track;
}

size_t call_text_count(const struct naming *naming)
{
    return (size_t)track_text(naming, naming->tracks.count);
}

const char *call_text(const struct naming *naming, size_t id)
{
    size_t kinds = (size_t)kind_text(naming, 0), tracks = (size_t)track_text(naming, 0);
    return id < kinds    ? naming_text(naming, (uint32_t)id)
           : id < tracks ? kind_names[id - kinds]
                         : naming->tracks.list[id - tracks].name;
}

static inline int64_t label_text(struct call call, size_t column)
{
    return call_label_text(call.naming, column, call.lane->label[call.i]);
}

static inline int64_t unless_unfinished(struct call call, const int64_t *column)
{
    return lane_has_flag(call.lane, call.i, SPAN_UNFINISHED) ? ABSENT : column[call.i];
}

static inline int64_t step_number(struct call call)
{
    uint32_t step = lane_step(call.lane, call.i);
    return step == NO_ID ? ABSENT : call.naming->profile->steps.items[step].number;
}

static inline int64_t depth_of(struct call call)
{
    return call.calls->depths ? depths_get(call.calls->depths, (struct span_ref){ call.lane_index, (uint32_t)call.i })
                              : ABSENT;
}

static inline int64_t length_of(struct call call)
{
    return call.calls->lengths ? call.calls->lengths[call.row] : unless_unfinished(call, call.lane->dur);
}

static inline int64_t shape_of(struct call call)
{
    return call.lane->shape && call.lane->shape[call.i] ? call.lane->shape[call.i] : ABSENT;
}

#define CALL_COLUMNS(X)                                                                                               \
    X(start_ns, "Start", UNIT_TIME, COLUMN_MAIN | COLUMN_ASCENDING | COLUMN_DEFAULT_SORT,                             \
      "From the start of the profile", call.lane->start[call.i])                                                      \
    X(dur_ns, "Duration", UNIT_NS, COLUMN_MAIN, "Absent for a span that never ended", length_of(call))                \
    X(self_ns, "Self", UNIT_NS, COLUMN_WIDE, "Time outside its children",                                             \
      unless_unfinished(call, lane_self_column(call.lane)))                                                           \
    X(name, "Name", UNIT_TEXT, COLUMN_MAIN, "After rules", label_text(call, CALL_name))                               \
    X(op, "Op", UNIT_TEXT, COLUMN_WIDE, "Its type; for a kernel, the op that launched it", label_text(call, CALL_op)) \
    X(kind, "Kind", UNIT_TEXT, 0, "What sort of time it is", label_text(call, CALL_kind))                             \
    X(lane, "Lane", UNIT_TEXT, COLUMN_WIDE, "Its thread or stream",                                                   \
      track_text(call.naming, call.naming->tracks.of_lane[call.lane_index]))                                          \
    X(step, "Step", UNIT_ID, COLUMN_MAIN | COLUMN_ASCENDING, "The step that it started in, or that launched it",      \
      step_number(call))                                                                                              \
    X(rank, "Rank", UNIT_ID, COLUMN_ASCENDING, "The rank of its file",                                                \
      lane_recording(call.naming->profile, call.lane)->rank)                                                          \
    X(depth, "Depth", UNIT_COUNT, 0, "How many spans hold it", depth_of(call))                                        \
    X(shape, "Shape", UNIT_TEXT, COLUMN_WIDE, "Input shapes, where recorded", shape_of(call))                         \
    X(value, "Value", UNIT_COUNT, COLUMN_MAIN, "Spark's example or partition count",                                  \
      call.lane->value ? call.lane->value[call.i] : ABSENT)

#define X(key, title, unit, flags, help, cell) CALL_##key,
enum { CALL_COLUMNS(X) };
#undef X

int64_t call_label_text(const struct naming *naming, size_t column, size_t label)
{
    struct named_label named = naming_label(naming, label);
    return column == CALL_name   ? named.name
           : column == CALL_op   ? named.op
           : column == CALL_kind ? kind_text(naming, named.kind)
                                 : ABSENT;
}

static inline struct call call_of(const struct calls *calls, struct span_ref span, size_t row)
{
    const struct lane *lane = profile_lane(calls->naming->profile, span);
    return (struct call){ calls, calls->naming, lane, span.lane, span.index, row };
}

static inline struct value value_of(struct call call, int64_t cell, enum unit unit)
{
    if (unit != UNIT_TEXT)
        return value_integer(cell, unit);
    return value_text(cell == ABSENT ? NULL : call_text(call.naming, (size_t)cell));
}

#define X(key, title, unit, flags, help, cell)                                   \
    static struct value get_##key(const struct table *table, size_t row)         \
    {                                                                            \
        struct call call = call_of(table->context, calls_span(table, row), row); \
        return value_of(call, cell, unit);                                       \
    }
CALL_COLUMNS(X)
#undef X

#define X(key, title, unit, flags, help, cell) { #key, title, unit, flags, help, .get = get_##key },
static const struct column columns[] = { CALL_COLUMNS(X) };
#undef X
const struct columns call_columns = COLUMNS(columns);

static inline int64_t ranked(int64_t cell, enum unit unit, const uint32_t *text_ranks)
{
    return unit != UNIT_TEXT || cell == ABSENT ? cell : text_ranks[cell] ? text_ranks[cell] : ABSENT;
}

#define X(key, title, unit, flags, help, cell)                                                                  \
    static void fill_##key(struct call call, const uint32_t *text_ranks, size_t count, int64_t *restrict cells) \
    {                                                                                                           \
        for (size_t k = 0; k < count; k++, call.i++)                                                            \
            cells[k] = ranked(cell, unit, text_ranks);                                                          \
    }
CALL_COLUMNS(X)
#undef X

static bool has_unfinished(struct call first, size_t count)
{
    /* Such a span is never folded, so it has no other flag. */
    return first.lane->flags && memchr(first.lane->flags + first.i, SPAN_UNFINISHED, count);
}

bool call_cells_are_alike(const struct lane *lane, size_t column)
{
    return column == CALL_lane || column == CALL_rank || (column == CALL_step && !lane->step) ||
           (column == CALL_depth && !lane->parent) || (column == CALL_shape && !lane->shape) ||
           (column == CALL_value && !lane->value);
}

const int64_t *call_cells(const struct calls *calls, size_t column, const uint32_t *text_ranks, struct span_ref first,
                          uint32_t count, int64_t *room)
{
#define X(key, title, unit, flags, help, cell) fill_##key,
    static void (*const fills[])(struct call, const uint32_t *, size_t, int64_t *restrict) = { CALL_COLUMNS(X) };
#undef X
    struct call call = call_of(calls, first, 0);
    if (column == CALL_start_ns)
        return call.lane->start + first.index;
    if ((column == CALL_dur_ns || column == CALL_self_ns) && !has_unfinished(call, count))
        return (column == CALL_dur_ns ? call.lane->dur : lane_self_column(call.lane)) + first.index;
    if (column == CALL_depth) /* neighbours need not each climb */
        depths_read(calls->depths, first, count, room);
    else
        fills[column](call, text_ranks, count, room);
    return room;
}
