#include "analysis/row_details.h"

#include "analysis/calls.h"
#include "analysis/hist.h"
#include "base/minmax.h"

enum { ROWS_SHOWN = 6, RAW_NAMES_SHOWN = 4 };

struct part_row {
    const char *name;
    int64_t count, total_ns;
    double pct;
};

#define PART(member) FIELD(struct part_row, member)
static const struct column columns[] = {
    { "name", "Name", UNIT_TEXT, COLUMN_MAIN, "", PART(name) },
    { "count", "Count", UNIT_COUNT, COLUMN_MAIN, "", PART(count) },
    { "total_ns", "Total", UNIT_NS, COLUMN_MAIN | COLUMN_DEFAULT_SORT, "", PART(total_ns) },
    { "pct", "%", UNIT_PCT, COLUMN_MAIN, "", PART(pct) },
};
static const struct columns part_columns = COLUMNS(columns);

/* Time split by some string of the naming's. */
struct breakdown {
    uint32_t *rows; /* by string */
    VEC(struct part_row) parts;
};

enum { CALLERS, SHAPES, KERNELS, BREAKDOWNS };

struct detailer {
    const struct selection *selection;
    uint32_t group;
    struct breakdown breakdowns[BREAKDOWNS];
    uint8_t **inside; /* by host lane and span: is one of the row's spans, or lies under one */
};

static void add_part(struct detailer *d, int which, uint32_t string, int64_t dur_ns)
{
    struct breakdown *breakdown = &d->breakdowns[which];
    if (!string)
        return;
    if (!breakdown->rows)
        breakdown->rows = ids_new(naming_string_count(d->selection->naming));
    if (breakdown->rows[string] == NO_ID)
        breakdown->rows[string] = (uint32_t)VEC_PUSH(
            breakdown->parts, (struct part_row){ .name = naming_text(d->selection->naming, string) });
    breakdown->parts.items[breakdown->rows[string]].count++;
    breakdown->parts.items[breakdown->rows[string]].total_ns += dur_ns;
}

static uint32_t name_of(const struct detailer *d, const struct lane *lane, uint32_t i)
{
    return i == NO_ID ? 0 : naming_label(d->selection->naming, lane->label[i]).name;
}

/* For device work: what called the op that launched it. */
static uint32_t caller_of(const struct detailer *d, const struct lane *lane, uint32_t i)
{
    struct span_ref launch = lane_launch(lane, i);
    if (launch.lane == NO_ID)
        return name_of(d, lane, lane_parent(lane, i));
    const struct lane *host = profile_lane(d->selection->profile, launch);
    uint32_t caller = lane_parent(host, launch.index);
    if (d->selection->by == BY_OP && caller != NO_ID &&
        profile_label(d->selection->profile, host, caller)->op == profile_label(d->selection->profile, lane, i)->op)
        caller = lane_parent(host, lane_call_head(host, caller));
    return name_of(d, host, caller);
}

static void add_lane(struct detailer *d, uint32_t l)
{
    const struct lane *lane = &d->selection->profile->lanes.items[l];
    struct span_batch batch;
    int64_t room[SELECTION_BATCH];
    EACH_BATCH(batch, d->selection, l) {
        const int64_t *call_ns = selection_call_lengths(d->selection, &batch, room);
        for (uint32_t k = 0, i = batch.first; k < batch.count; k++, i++) {
            if (batch.rows[k] != d->group)
                continue;
            const struct label *label = profile_label(d->selection->profile, lane, i);
            if (lane->side == SIDE_DEVICE && label->kind == KIND_KERNEL)
                add_part(d, KERNELS,
                         d->selection->profile->folds_by_name ? label->detail
                         : d->selection->by == BY_NAME        ? 0
                                                              : name_of(d, lane, i),
                         lane->dur[i]);
            if (lane->device_ns && !d->inside[l])
                d->inside[l] = NEW_ARRAY(uint8_t, lane->count);
            if (lane->device_ns)
                d->inside[l][i] = true;
            if (call_ns[k] == NOT_A_CALL)
                continue;
            add_part(d, CALLERS, caller_of(d, lane, i), call_ns[k]);
            add_part(d, SHAPES, lane->shape ? lane->shape[i] : 0, call_ns[k]);
        }
    }
    for (uint32_t i = 0; d->inside[l] && lane->parent && i < lane->count; i++)
        d->inside[l][i] |= lane->parent[i] != NO_ID && d->inside[l][lane->parent[i]];
}

static void add_launched_kernels(struct detailer *d)
{
    VEC_EACH(lane, d->selection->profile->lanes) {
        for (uint32_t i = 0; lane->launch && i < lane->count; i++) {
            struct span_ref launch = lane->launch[i];
            if (launch.lane != NO_ID && d->inside[launch.lane] && d->inside[launch.lane][launch.index])
                add_part(d, KERNELS, name_of(d, lane, i), lane->dur[i]);
        }
    }
}

static void show_breakdown(struct breakdown *breakdown, const char *title, struct page *page)
{
    if (breakdown->parts.count) {
        struct table *table = page_own(page, table_new(&part_columns, breakdown->parts.count, sizeof(struct part_row)));
        int64_t all_ns = 0;
        VEC_EACH(part, breakdown->parts)
            all_ns += part->total_ns;
        VEC_EACH(part, breakdown->parts)
            part->pct = percent(part->total_ns, all_ns);
        memcpy(table->rows, breakdown->parts.items, table->row_count * table->row_size);
        table->tie_name = table_first_text;
        page_title(page, "%s", title);
        page_table(page, table, ROWS_SHOWN);
    }
    mem_free(breakdown->rows);
    VEC_FREE(breakdown->parts);
}

static void show_slowest(const struct selection *selection, struct call_list calls, struct page *page)
{
    size_t best[ROWS_SHOWN + 1], count = 0;
    for (size_t i = 0; i < calls.count; i++) {
        size_t at = count;
        for (; at && calls.values[best[at - 1]] < calls.values[i]; at--)
            best[at] = best[at - 1];
        best[at] = i;
        count = MIN(count + 1, ROWS_SHOWN);
    }
    struct span_ref spans[ROWS_SHOWN];
    int64_t *lengths = ARENA_NEW(&page->arena, int64_t, count);
    for (size_t i = 0; i < count; i++) {
        spans[i] = calls.spans[best[i]];
        lengths[i] = calls.values[best[i]];
    }
    page_title(page, "Slowest calls");
    page_table(page, page_own(page, whole_calls_table(selection, spans, lengths, count)), ROWS_SHOWN);
}

static void show_raw_names(const struct ops *ops, uint32_t row, const char *name, struct page *page)
{
    const struct profile *profile = ops->selection->profile;
    struct idmap seen = { 0 };
    for (size_t i = 0; i < totals_share_count(&ops->totals); i++) {
        struct share share = totals_share(&ops->totals, i);
        const struct label *label = &profile->labels.items[share.label];
        uint32_t raw = ops->selection->by == BY_OP ? label->op : label->name;
        if (share.row != row || ops->selection->by > BY_OP || same_text(profile_text(profile, raw), name))
            continue;
        if (++*idmap_at(&seen, raw) == 0 && seen.count <= RAW_NAMES_SHOWN) /* from NO_ID */
            page_line(page, TONE_DIM, "Raw name: %s", profile_text(profile, raw));
    }
    if (seen.count > RAW_NAMES_SHOWN)
        page_line(page, TONE_DIM, "and %s", format_plural((int64_t)seen.count - RAW_NAMES_SHOWN, "more raw name").text);
    idmap_free(&seen);
}

static void show_calls(const struct table *table, uint32_t row, bool of_value, size_t resolution, struct page *page)
{
    struct call_lists lists;
    call_lists_gather(&lists, table, &row, 1, of_value ? VALUES_BY_START : CALLS_BY_START);
    struct call_list calls = call_list_of(&lists, 0);
    if (calls.count && !of_value)
        show_slowest(((const struct ops *)table->context)->selection, calls, page);
    if (calls.count > 1)
        hist_add_charts(calls,
                        &(struct hist_request){
                            .bins = USUAL_BINS, .of_value = of_value, .with_sequence = true, .resolution = resolution },
                        page);
    call_lists_free(&lists);
}

void row_details(const struct table *table, uint32_t index, size_t resolution, struct page *page)
{
    static const char *const titles[BREAKDOWNS] = { "Callers", "Shapes", "Kernels" };
    const struct ops *ops = table->context;
    struct op_row row = ops_row(table, index);
    const struct profile *profile = ops->selection->profile;
    page_title(page, "%s", row.name);
    show_raw_names(ops, index, row.name, page);
    const char *const totals[] = { "op", "kind", "count", "total_ns", "self_ns", "pct", "device_ns", NULL };
    page_figures(page, table, index, totals + (row.op == row.name));
    page_figures(page, table, index,
                 (const char *const[]){ "mean_ns", "min_ns", "p50_ns", "p95_ns", "p99_ns", "max_ns", "std_ns", NULL });
    show_calls(table, index, false, resolution, page);
    if (profile_lane(profile, row.slowest)->value)
        show_calls(table, index, true, resolution, page);

    struct detailer d = { .selection = ops->selection,
                          .group = row.group,
                          .inside = NEW_ARRAY(uint8_t *, profile->lanes.count) };
    for (uint32_t l = 0; l < profile->lanes.count; l++)
        add_lane(&d, l);
    if (row.device_ns > 0)
        add_launched_kernels(&d);
    for (int which = 0; which < BREAKDOWNS; which++)
        show_breakdown(&d.breakdowns[which], titles[which], page);
    for (size_t l = 0; l < profile->lanes.count; l++)
        mem_free(d.inside[l]);
    mem_free(d.inside);
}
