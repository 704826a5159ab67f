#include "input/trace/samples.h"

#include "base/minmax.h"
#include "input/dialect/dialect.h"

#include <stdio.h>

static uint32_t add_series(struct trace *trace, struct series series, uint32_t process)
{
    series.name = strings_intern(&trace->profile->strings, buffer_slice(&trace->scratch));
    VEC_PUSH(trace->series_process, process);
    return series_add(&trace->profile->series, series);
}

static uint32_t add_counter_series(struct trace *trace, struct signature signature, uint32_t process)
{
    const char *name = trace_text(trace, signature.text[FIELD_NAME]);
    const char *id = trace_text(trace, signature.text[FIELD_CATEGORIES]);
    const char *key = trace_text(trace, signature.text[FIELD_ARG_NAME]);
    trace->scratch.length = 0;
    buffer_printf(&trace->scratch, "%s%s%s/%s", name, *id ? " " : "", id, key);
    bool is_bytes = is_category(trace_text(trace, signature.text[FIELD_CAT]), "Memory") ||
                    starts_with(name, "Memory: ") || strcasestr(key, "bytes");
    uint32_t clock = series_add_clock(&trace->profile->series, 1);
    return add_series(trace, (struct series){ .clock = clock, .is_bytes = is_bytes, .is_real = true }, process);
}

void samples_add_counter(struct trace *trace, const struct record *record)
{
    uint32_t process = trace->lanes.items[record->lane->id].process;
    uint32_t *index = idmap_at(&trace->series_index, id_pair(process, record->signature->id));
    if (*index == NO_ID)
        *index = add_counter_series(trace, signatures_get(&trace->signatures, record->signature->id), process);
    struct series *series = &trace->profile->series.list.items[*index];
    packed_add(&trace->profile->series.clocks.items[series->clock].ticks, record->ts);
    packed_add(&series->values, record->value);
}

/* Adds `allocated` and, straight after it, `reserved`. */
static uint32_t add_device_series(struct trace *trace, uint32_t device)
{
    static const char *const types[] = {
        [0] = "cpu", [1] = "cuda", [6] = "hip", [9] = "xla", [12] = "xpu", [13] = "mps", [15] = "hpu", [19] = "mtia"
    };
    uint32_t type = device >> 16, id = device & UINT16_MAX, first = 0;
    struct series series = { .clock = series_add_clock(&trace->profile->series, 1), .is_bytes = true };
    for (int reserved = 0; reserved <= 1; reserved++) {
        trace->scratch.length = 0;
        if (type < COUNT_OF(types) && types[type])
            buffer_add_text(&trace->scratch, types[type]);
        else
            buffer_printf(&trace->scratch, "device%u", type);
        if (id && type)
            buffer_printf(&trace->scratch, ":%u", id - 1);
        buffer_add_text(&trace->scratch, reserved ? "/reserved" : "/allocated");
        first = add_series(trace, series, NO_ID) - (uint32_t)reserved;
    }
    return first;
}

void samples_add_memory(struct trace *trace, const struct record *record)
{
    uint32_t device = record->device >> 16 ? record->device : 0;
    uint32_t *index = idmap_at(&trace->series_index, id_pair(NO_ID, device));
    if (*index == NO_ID)
        *index = add_device_series(trace, device);
    struct series *allocated = &trace->profile->series.list.items[*index], *reserved = allocated + 1;
    packed_add(&trace->profile->series.clocks.items[allocated->clock].ticks, record->ts);
    packed_add(&allocated->values, record->memory.allocated);
    packed_add(&allocated->changes, record->memory.bytes);
    packed_add(&allocated->lanes, record->lane->id);
    packed_add(&reserved->values, record->memory.reserved);
    allocated->is_relative |= record->memory.allocated == ABSENT;
}

/* Counters of one name in several processes are told apart by pid. */
static void make_names_unique(struct trace *trace)
{
    struct idmap uses = { 0 };
    struct series_set *set = &trace->profile->series;
    VEC_EACH(series, set->list)
        ++*idmap_at(&uses, series->name); /* from NO_ID, so the first use gives 0 */
    for (size_t i = 0; i < set->list.count; i++) {
        uint32_t *name = &set->list.items[i].name, process = trace->series_process.items[i];
        if (process == NO_ID || !idmap_get(&uses, *name))
            continue;
        trace->scratch.length = 0;
        buffer_printf(&trace->scratch, "%s (pid %s)", trace_text(trace, *name),
                      trace_text(trace, trace->processes.items[process].pid));
        *name = strings_intern(&trace->profile->strings, buffer_slice(&trace->scratch));
    }
    idmap_free(&uses);
}

void samples_finish(struct trace *trace, const uint32_t *host_lanes)
{
    make_names_unique(trace);
    VEC_EACH(series, trace->profile->series.list) {
        size_t count = series->lanes.count;
        int64_t *lanes = packed_read_all(&series->lanes);
        for (size_t i = 0; i < count; i++)
            lanes[i] = host_lanes[lanes[i]];
        packed_free(&series->lanes);
        packed_add_all(&series->lanes, lanes, count);
        mem_free(lanes);
    }
    series_set_finish(&trace->profile->series);
}
