#include "input/trace/lane_names.h"

#include "base/minmax.h"
#include "base/sort.h"

struct lane_list {
    const struct trace *trace;
    struct described_lane *lanes;
    size_t count;
};

/* A pid or tid that is text is its own name. */
static const char *name_or_id(struct arena *arena, const char *name, const char *noun, const char *id)
{
    if (*name || (*id && !is_digit(*id) && *id != '-'))
        return *name ? name : id;
    return *id ? arena_join(arena, noun, id) : "";
}

static struct lane_description describe(const struct trace *trace, const struct dialect *dialect,
                                        const struct trace_lane *lane, struct arena *arena)
{
    const struct trace_process *process = &trace->processes.items[lane->process];
    uint32_t named =
        lane->holds == HOLDS_INSTANTS ? idmap_get(&trace->lane_index, id_pair(process->pid, lane->tid)) : NO_ID;
    struct written_lane written = {
        .trace = trace,
        .pid = trace_text(trace, process->pid),
        .tid = trace_text(trace, lane->tid),
        .process_name = trace_text(trace, process->name),
        .process_labels = trace_text(trace, process->labels),
        .thread_name = trace_text(trace, named == NO_ID ? lane->name : trace->lanes.items[named].name),
        .first_category = trace_text(trace, signatures_get(&trace->signatures, lane->spans.label[0]).text[FIELD_CAT]),
        .arena = arena,
    };
    struct lane_description about = {
        .process = name_or_id(arena, written.process_name, "pid", written.pid),
        .thread = name_or_id(arena, written.thread_name, "thread", written.tid),
    };
    if (dialect->describe_lane)
        dialect->describe_lane(&written, &about);
    if (lane->holds == HOLDS_ASYNC)
        about.thread = "async";
    else if (lane->holds == HOLDS_INSTANTS)
        about.thread = *about.thread ? arena_printf(arena, "%s (instants)", about.thread) : "instants";
    return about;
}

/* A name that two processes share gets the pid; one that two threads of a process share gets the tid. */
static void make_names_unique(const struct lane_list *list, bool threads, struct arena *arena)
{
    const struct trace *trace = list->trace;
    struct strings names = { 0 };
    struct idmap first_owner = { 0 }, shared = { 0 };
    for (int pass = 0; pass < (shared.count ? 2 : 1); pass++) {
        for (size_t i = 0; i < list->count; i++) {
            const struct trace_lane *lane = &trace->lanes.items[list->lanes[i].index];
            const char **name = threads ? &list->lanes[i].about.thread : &list->lanes[i].about.process;
            uint32_t owner = threads ? lane->tid : trace->processes.items[lane->process].pid;
            uint64_t key = id_pair(threads ? lane->process : 0, strings_add(&names, *name));
            uint32_t *first = idmap_at(&first_owner, key);
            *first = *first == NO_ID ? owner : *first;
            if (*first != owner)
                *idmap_at(&shared, key) = 0;
            if (pass && idmap_get(&shared, key) != NO_ID)
                *name = arena_join(arena, *name, trace_text(trace, owner));
        }
    }
    strings_free(&names);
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
    struct lane_list list = { trace, ARENA_NEW(arena, struct described_lane, trace->lanes.count), 0 };
    for (uint32_t i = 0; i < trace->lanes.count; i++)
        if (trace->lanes.items[i].spans.count)
            list.lanes[list.count++] =
                (struct described_lane){ i, describe(trace, dialect, &trace->lanes.items[i], arena) };
    make_names_unique(&list, false, arena);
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
