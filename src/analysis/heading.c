#include "analysis/heading.h"

#include "analysis/devices.h"
#include "analysis/slow_worker.h"
#include "analysis/step_walls.h"
#include "base/minmax.h"
#include "store/log.h"

#include <inttypes.h>

enum { MOST_DEVICE_LINES = 2, MOST_OUTLIERS_NAMED = 3 };

const char *profile_title(const struct profile *profile, struct arena *arena)
{
    const struct recording *first = &profile->recordings.items[0];
    const char *path = profile_text(profile, first->path),
               *last = profile_text(profile, VEC_LAST(profile->recordings).path);
    const char *name = basename(path);
    if (path == last)
        return *name ? name : profile_text(profile, first->name);
    if (name == path || strncmp(path, last, (size_t)(name - path)) != 0)
        return arena_printf(arena, "%s and %zu more", name, profile->recordings.count - 1);
    const char *folder = memrchr(path, '/', (size_t)(name - 1 - path));
    return arena_text(arena, slice_between(folder ? folder + 1 : path, name));
}

const char *profile_summary(const struct profile *profile, struct arena *arena)
{
    int64_t spans = 0, world_size = 0, ranks = (int64_t)profile_rank_count(profile);
    VEC_EACH(recording, profile->recordings) {
        spans += recording->span_count;
        world_size = MAX(world_size, recording->world_size);
    }
    struct step_walls steps;
    step_walls_init(&steps, profile, &(struct scope){ 0 });
    struct buffer line = { 0 };
    buffer_printf(&line, "%s · %s", profile_title(profile, arena), profile->producer);
    if (ranks && ranks < world_size)
        buffer_printf(&line, " · %" PRId64 " of %" PRId64 " ranks", ranks, world_size);
    else if (ranks > 1)
        buffer_printf(&line, " · %" PRId64 " ranks", ranks);
    if (profile->recordings.count > (size_t)MAX(ranks, 1))
        buffer_printf(&line, " · %zu files", profile->recordings.count);
    buffer_printf(&line, " · %s",
                  profile->log ? format_plural((int64_t)profile->log->row_count, "row").text
                               : format_plural(spans, "span").text);
    if (steps.numbers.count)
        buffer_printf(&line, " · %s", format_plural((int64_t)steps.numbers.count, "step").text);
    if (profile->end_ns)
        buffer_printf(&line, " · %s", format_ns((double)profile->end_ns).text);
    const char *summary = arena_text(arena, buffer_slice(&line));
    buffer_free(&line);
    step_walls_free(&steps);
    return summary;
}

static void add_device_line(struct page *page, const char *label, const struct activity *a)
{
    if (!a->wall_ns)
        return;
    struct part *line = page_line(page, TONE_NORMAL, "compute %.0f%%  comm %.0f%%  copy %.0f%%  idle %.0f%%",
                                  percent(a->compute_ns, a->wall_ns), percent(a->exposed_comm_ns, a->wall_ns),
                                  percent(a->exposed_copy_ns, a->wall_ns), percent(a->idle_ns, a->wall_ns));
    line->label = label;
    line->chart = activity_chart(&page->arena, a, a->wall_ns);
}

static void describe_devices(const struct job *job, const struct profile *profile, const struct scope *scope,
                             bool interactive, struct page *page)
{
    struct table *devices = page_own(page, devices_table(job, profile, scope));
    struct activity all = { 0 };
    /* Only shares of the sum are shown, so it can be scaled down to fit. */
    int64_t scale = 1 + (int64_t)((double)profile->end_ns * (double)devices->row_count / (double)TIME_LIMIT_NS);
    for (size_t i = 0; i < devices->row_count; i++) {
        const struct device_row *row = TABLE_ROW(devices, struct device_row, i);
        activity_add(&all, &row->activity, scale);
        if (devices->row_count > MOST_DEVICE_LINES)
            continue;
        bool with_rank = row->rank != ABSENT && profile_rank_count(profile) > 1;
        add_device_line(
            page, with_rank ? arena_printf(&page->arena, "rank %" PRId64 ", %s", row->rank, row->name) : row->name,
            &row->activity);
    }
    if (devices->row_count > MOST_DEVICE_LINES)
        add_device_line(page, arena_printf(&page->arena, "%zu devices", devices->row_count), &all);
    if (percent(all.idle_ns, all.wall_ns) > 50 && !(scope->sides >> SIDE_HOST & 1))
        page_line(page, TONE_WARNING, "! The device is mostly idle, so look at the host: %s",
                  interactive ? "press v" : "--side host");
}

/* The steps in scope that are no outliers, as --step would take them. */
static void list_usual_steps(const struct step_walls *walls, struct number_list *list)
{
    for (size_t i = 0, count = walls->walls.count; i < count && list->count < NUMBER_LIST_CAPACITY; i++) {
        if (is_outlier(walls->walls.items[i], walls->median_ns))
            continue;
        if (!i || is_outlier(walls->walls.items[i - 1], walls->median_ns))
            list->ranges[list->count++].first = walls->numbers.items[i];
        list->ranges[list->count - 1].last = i + 1 == count ? INT64_MAX : walls->numbers.items[i];
    }
}

static void describe_outliers(const struct profile *profile, const struct scope *scope, bool interactive,
                              struct page *page)
{
    struct step_walls walls;
    step_walls_init(&walls, profile, scope);
    size_t count = 0, worst = 0;
    for (size_t i = 0; i < walls.walls.count; i++) {
        count += is_outlier(walls.walls.items[i], walls.median_ns);
        worst = walls.walls.items[i] > walls.walls.items[worst] ? i : worst;
    }
    if (count) {
        char list[200];
        struct number_list usual = { 0 };
        list_usual_steps(&walls, &usual);
        const char *advice = "see `proftop steps`";
        if (usual.count && count <= MOST_OUTLIERS_NAMED && !scope->steps.count)
            advice = arena_printf(&page->arena, "--step %s leaves %s out",
                                  number_list_format(&usual, list, sizeof list), count > 1 ? "them" : "it");
        else if (interactive)
            advice = "see the steps view";
        page_line(page, TONE_WARNING, "! Step %" PRId64 " takes %.1fx the median%s; %s", walls.numbers.items[worst],
                  (double)walls.walls.items[worst] / (double)walls.median_ns,
                  count > 1 ? arena_printf(&page->arena, ", and %zu more over 2x", count - 1) : "", advice);
    }
    step_walls_free(&walls);
}

void heading_describe(const struct job *job, const struct profile *profile, const struct scope *scope, bool interactive,
                      struct page *page)
{
    page_line(page, TONE_STRONG, "%s", profile_summary(profile, &page->arena));
    describe_devices(job, profile, scope, interactive, page);
    describe_outliers(profile, scope, interactive, page);
    describe_slow_worker(profile, scope, page);
    struct buffer limits = { 0 };
    scope_describe(scope, &limits);
    if (limits.length)
        page_line(page, TONE_GOOD, "Only %s%s", buffer_text(&limits), interactive ? " · Esc widens" : "");
    buffer_free(&limits);
}

bool heading_job(const struct query *query, struct job *job, struct error *err)
{
    /* The device line is about the device, whatever is filtered out of the table below it. */
    struct scope in_time = *query->scope;
    in_time.lane = NULL;
    in_time.kinds = 0;
    in_time.min_dur_ns = 0;
    job_init(job, JOB_DEVICES);
    return job_add(job, &(struct query){ query->profile, query->naming, &in_time }, err);
}

bool heading_of_query(const struct query *query, bool interactive, struct page *page, struct error *err)
{
    struct job job;
    bool ok = heading_job(query, &job, err);
    if (ok)
        heading_describe(&job, query->profile, query->scope, interactive, page);
    job_free(&job);
    return ok;
}
