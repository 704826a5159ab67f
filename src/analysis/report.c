#include "analysis/report.h"

#include "analysis/allocations.h"
#include "analysis/columns.h"
#include "analysis/compare_story.h"
#include "analysis/devices.h"
#include "analysis/heading.h"
#include "analysis/hist.h"
#include "analysis/info.h"
#include "analysis/memory.h"
#include "analysis/ranks.h"
#include "analysis/steps.h"
#include "analysis/timeline/describe.h"
#include "base/minmax.h"
#include "base/sort.h"

enum {
    USUAL_ROWS = 100,
    CHARTED_ROWS = 16,
    MOST_CHARTS = 40,
    MOST_TIMELINE_LINES = 120,
    MOST_LINES = 60,
    RESOLUTION = 880
};

struct builder {
    struct report *report;
    const struct query *query;
    const struct report_request *request;
};

static struct page *add_section(const struct builder *builder, const char *title)
{
    struct section *section = &builder->report->sections[builder->report->section_count++];
    section->title = title;
    return &section->page;
}

static void note_left_out(struct page *page, size_t count, size_t shown, const char *noun)
{
    if (count > shown)
        page_line(page, TONE_DIM, "%s left out.", format_plural((int64_t)(count - shown), noun).text);
}

static bool add_comparison(const struct builder *builder, struct error *err)
{
    struct table *table = compare_table((struct query[]){ *builder->request->baseline, *builder->query },
                                        builder->request->keeps_key, err);
    if (!table)
        return false;
    struct page *page = add_section(builder, "Comparison");
    compare_describe(table, builder->request->names, page);
    page_main_table(page, table);
    return true;
}

static void add_distributions(const struct builder *builder, const struct table *ops)
{
    size_t count = MIN(ops->row_count, CHARTED_ROWS);
    uint32_t *order = table_top_rows(ops, columns_default_sort(ops->columns), false, count);
    struct hist_request request = {
        .bins = builder->request->bins, .with_sequence = true, .with_charts = true, .resolution = RESOLUTION / 2
    };
    struct page *page = add_section(builder, "Durations");
    hist_describe(ops, order, count, &request, page);
    note_left_out(page, ops->row_count, count, "smaller row");
    request.of_value = true;
    if (builder->query->profile->lanes.items[0].value)
        hist_describe(ops, order, count, &request, add_section(builder, "Example and partition counts"));
    mem_free(order);
}

static bool add_ops(const struct builder *builder, struct error *err)
{
    const struct profile *profile = builder->query->profile;
    unsigned sides = scope_sides(builder->query->scope, COUNTED_SIDES);
    const struct table *first = NULL;
    for (int side = SIDE_NEITHER; side >= SIDE_HOST; side--) {
        struct scope scope = *builder->query->scope;
        if (!(sides >> side & 1) || !profile_span_count(profile, (enum side)side))
            continue;
        scope.sides = 1U << side;
        struct query query = { profile, builder->query->naming, &scope };
        if (!builder->request->keeps_key)
            scope.by = ops_first_key(&query);
        struct table *ops = ops_table(&query, err);
        if (!ops)
            return false;
        ops_add_percentiles(ops);
        page_main_table(add_section(builder, side == SIDE_DEVICE ? "Device ops" : first ? "Host ops" : "Ops"), ops);
        first = first ? first : ops;
    }
    struct timeline_request timeline = { builder->request->depth, builder->request->page_ns, MOST_TIMELINE_LINES,
                                         true };
    if (profile->lanes.count && !timeline_describe(builder->query, &timeline, add_section(builder, "Timeline"), err))
        return false;
    if (first && first->row_count)
        add_distributions(builder, first);
    return true;
}

static bool add_job(const struct builder *builder, struct error *err)
{
    const struct profile *profile = builder->query->profile;
    const struct scope *scope = builder->query->scope;
    bool has_ranks = profile_rank_count(profile) > 1;
    struct job job;
    job_init(&job, has_ranks ? JOB_COLLECTIVES : JOB_STEPS);
    bool ok = job_add(&job, builder->query, err);
    int64_t unmatched;
    if (ok && profile->steps.count)
        steps_describe(&job, profile, scope, RESOLUTION, add_section(builder, "Steps"));
    if (ok && profile_span_count(profile, SIDE_DEVICE))
        page_main_table(add_section(builder, "Devices"), devices_table(&job, profile, scope));
    if (ok && has_ranks)
        ok = ranks_describe(&job, profile, scope, add_section(builder, "Ranks"), &unmatched, err);
    job_free(&job);
    return ok;
}

static bool add_memory(const struct builder *builder, struct error *err)
{
    struct table *memory = memory_table(builder->query, RESOLUTION / 6, err);
    if (!memory)
        return false;
    struct page *page = add_section(builder, "Memory");
    memory_describe_growth(memory, page);
    page->parts.count = MIN(page->parts.count, MOST_LINES);
    page_main_table(page, memory);
    memory_add_charts(builder->query, memory, NULL, MIN(memory->row_count, MOST_CHARTS), RESOLUTION, page);
    note_left_out(page, memory->row_count, MOST_CHARTS, "more chart");
    const char *keys = allocations_usual_keys(builder->query->profile);
    struct table *allocations = keys ? allocations_table(builder->query, keys, err) : NULL;
    if (allocations)
        page_main_table(add_section(builder, "Allocations"), allocations);
    return allocations || !keys;
}

static bool add_columns(const struct builder *builder, struct error *err)
{
    struct table *columns = columns_table(builder->query, err);
    if (!columns)
        return false;
    struct page *page = add_section(builder, "Columns");
    page_main_table(page, columns);
    for (size_t row = 0; row < MIN(columns->row_count, MOST_CHARTS); row++)
        column_describe(columns, row, page);
    note_left_out(page, columns->row_count, MOST_CHARTS, "more chart");
    return true;
}

bool report_build(struct report *report, const struct query *query, const struct report_request *request,
                  struct error *err)
{
    const struct profile *profile = query->profile;
    struct builder builder = { report, query, request };
    report->title = profile_title(profile, &report->heading.arena);
    if (profile->notices.list.count) {
        struct page *page = add_section(&builder, "Notices");
        notices_describe(profile, page);
        page->parts.count = MIN(page->parts.count, MOST_LINES);
        note_left_out(page, profile->notices.list.count, MOST_LINES, "more notice");
    }
    bool ok = heading_of_query(query, false, &report->heading, err) &&
              (!request->baseline || add_comparison(&builder, err)) && add_ops(&builder, err) &&
              add_job(&builder, err) && (!profile->series.list.count || add_memory(&builder, err)) &&
              (!profile->log || add_columns(&builder, err));
    for (size_t i = 0; i < report->section_count; i++)
        VEC_EACH(part, report->sections[i].page.parts)
            part->row_limit = request->row_limit ? request->row_limit : USUAL_ROWS;
    return ok;
}

void report_free(struct report *report)
{
    page_free(&report->heading);
    for (size_t i = 0; i < report->section_count; i++)
        page_free(&report->sections[i].page);
}
