#include "input/trace/lane_names.h"

#include "base/minmax.h"
#include "base/sort.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct lane_list {
    const struct trace *trace;
    struct described_lane *lanes;
    size_t count;
    bool names_a_thread; /* by more than its tid */
};

/* A pid or tid that is text is its own name. */
static const char *name_or_id(struct arena *arena, const char *name, const char *noun, const char *id)
{
    if (*name || (*id && !is_digit(*id) && *id != '-'))
        return *name ? name : id;
    return *id ? arena_join(arena, noun, id) : "";
}

static struct lane_description describe(struct lane_list *list, const struct dialect *dialect,
                                        const struct trace_lane *lane, const char *process_name, struct arena *arena)
{
    const struct trace *trace = list->trace;
    const struct trace_process *process = &trace->processes.items[lane->process];
    const struct trace_lane *named = lane->holds == HOLDS_INSTANTS ? &trace->lanes.items[lane->twin] : lane;
    struct written_lane written = {
        .trace = trace,
        .pid = trace_text(trace, process->pid),
        .tid = trace_text(trace, lane->tid),
        .process_name = trace_text(trace, process->name),
        .process_labels = trace_text(trace, process->labels),
        .thread_name = trace_text(trace, named->name),
        .first_category = trace_text(trace, signatures_get(&trace->signatures, lane->spans.label[0]).text[FIELD_CAT]),
        .arena = arena,
    };
    const char *given = name_or_id(arena, written.thread_name, "thread", written.tid);
    struct lane_description about = { .process = process_name, .thread = given };
    if (dialect->describe_lane)
        dialect->describe_lane(&written, &about);
    if (lane->holds == HOLDS_ASYNC)
        about.thread = "async";
    else if (lane->holds == HOLDS_INSTANTS)
        about.thread = *about.thread ? arena_printf(arena, "%s (instants)", about.thread) : "instants";
    list->names_a_thread |= *written.thread_name || !is_digit(*written.tid) || about.thread != given;
    return about;
}

/* A name that two processes share gets the pid; one that two threads of a process share gets the tid. */
static void make_names_unique(const struct lane_list *list, bool threads, struct arena *arena)
{
    const struct trace *trace = list->trace;
    struct idmap first_owner = { 0 }, shared = { 0 };
    for (int pass = 0; pass < (shared.count ? 2 : 1); pass++) {
        for (size_t i = 0; i < list->count; i++) {
            const struct trace_lane *lane = &trace->lanes.items[list->lanes[i].index];
            const char **name = threads ? &list->lanes[i].about.thread : &list->lanes[i].about.process;
            uint32_t owner = threads ? lane->tid : trace->processes.items[lane->process].pid;
            uint64_t key = XXH3_64bits_withSeed(*name, strlen(*name), threads ? lane->process : 0);
            uint32_t *first = idmap_at(&first_owner, key);
            *first = *first == NO_ID ? owner : *first;
            if (*first != owner)
                *idmap_at(&shared, key) = 0;
            if (pass && idmap_get(&shared, key) != NO_ID)
                *name = arena_join(arena, *name, trace_text(trace, owner));
        }
    }
    idmap_free(&first_owner);
    idmap_free(&shared);
}

static int compare_ids(const struct trace *trace, int64_t index_a, int64_t index_b, uint32_t id_a, uint32_t id_b)
{
    /* As unsigned, ABSENT comes after every index that is not negative. */
    int order = COMPARE((uint64_t)index_a + (1ULL << 40), (uint64_t)index_b + (1ULL << 40));
    return order ? order : strverscmp(trace_text(trace, id_a), trace_text(trace, id_b));
}

static bool lane_before(const void *context, uint32_t first, uint32_t second)
{
    const struct lane_list *list = context;
    const struct trace *trace = list->trace;
    const struct trace_lane *a = &trace->lanes.items[list->lanes[first].index];
    const struct trace_lane *b = &trace->lanes.items[list->lanes[second].index];
    const struct trace_process *in_a = &trace->processes.items[a->process], *in_b = &trace->processes.items[b->process];
    int order = COMPARE(list->lanes[first].about.place, list->lanes[second].about.place);
    if (!order && in_a != in_b)
        order = compare_ids(trace, in_a->sort_index, in_b->sort_index, in_a->pid, in_b->pid);
    order = order ? order : COMPARE(a->holds, b->holds);
    return (order ? order : compare_ids(trace, a->sort_index, b->sort_index, a->tid, b->tid)) < 0;
}

static void report_clashing_names(struct trace *trace, const struct lane_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        struct trace_process *process = &trace->processes.items[trace->lanes.items[list->lanes[i].index].process];
        if (!process->other_name)
            continue;
        trace->scratch.length = 0;
        buffer_printf(&trace->scratch, "pid %s is '%s' and '%s'", trace_text(trace, process->pid),
                      trace_text(trace, process->name), trace_text(trace, process->other_name));
        profile_add_doubt(trace->profile, "a pid has two names, so its lanes may mix two processes",
                          buffer_text(&trace->scratch), 1);
        process->other_name = 0;
    }
}

const struct described_lane *describe_lanes(struct trace *trace, const struct dialect *dialect, struct arena *arena,
                                            size_t *count)
{
    struct lane_list list = { trace, ARENA_NEW(arena, struct described_lane, trace->lanes.count), 0, false };
    const char **process_names = ARENA_NEW(arena, const char *, trace->processes.count);
    VEC_EACH(process, trace->processes)
        process_names[process - trace->processes.items] =
            name_or_id(arena, trace_text(trace, process->name), "pid", trace_text(trace, process->pid));
    for (uint32_t i = 0; i < trace->lanes.count; i++) {
        const struct trace_lane *lane = &trace->lanes.items[i];
        if (lane->spans.count)
            list.lanes[list.count++] =
                (struct described_lane){ i, describe(&list, dialect, lane, process_names[lane->process], arena) };
    }
    make_names_unique(&list, false, arena);
    if (list.names_a_thread)
        make_names_unique(&list, true, arena);
    report_clashing_names(trace, &list);

    uint32_t *order = order_new(list.count);
    sort_order(order, list.count, lane_before, &list);
    struct described_lane *sorted = ARENA_NEW(arena, struct described_lane, list.count);
    for (size_t i = 0; i < list.count; i++)
        sorted[i] = list.lanes[order[i]];
    mem_free(order);
    *count = list.count;
    return sorted;
}
