#include "analysis/slow_worker.h"

#include "base/sort.h"

enum { SLOWER_PCT = 120 };

struct worker_time {
    uint32_t process;
    int64_t sum_ns, count;
};

void describe_slow_worker(const struct profile *profile, const struct scope *scope, struct page *page)
{
    if (!profile->lanes.count || !profile->lanes.items[0].own_ids)
        return;
    struct window range = scope_range(scope);
    uint32_t fit = strings_find(&profile->strings, slice_of("WorkerFit"));
    VEC(struct worker_time) workers = { 0 };
    VEC_EACH(lane, profile->lanes) {
        for (uint32_t i = 0; lane->own_ids && i < lane->count; i++) {
            if (profile_label(profile, lane, i)->op != fit || lane->start[i] < range.from_ns ||
                lane->start[i] >= range.to_ns)
                continue;
            if (!workers.count || VEC_LAST(workers).process != lane->process)
                VEC_PUSH(workers, (struct worker_time){ .process = lane->process });
            VEC_LAST(workers).sum_ns += lane->dur[i];
            VEC_LAST(workers).count++;
        }
    }
    int64_t *means = NEW_UNCLEARED(int64_t, workers.count);
    size_t slowest = 0;
    for (size_t i = 0; i < workers.count; i++) {
        means[i] = workers.items[i].sum_ns / workers.items[i].count;
        slowest = means[i] > means[slowest] ? i : slowest;
    }
    int64_t slowest_ns = workers.count ? means[slowest] : 0,
            usual_ns = workers.count ? select_per_mille(means, workers.count, 500) : 0;
    if (workers.count && percent(slowest_ns, usual_ns) > SLOWER_PCT)
        page_line(page, TONE_WARNING, "! %s is slow: its WorkerFit takes %s, %.1fx the median JVM's",
                  profile_text(profile, workers.items[slowest].process), format_ns((double)slowest_ns).text,
                  percent(slowest_ns, usual_ns) / 100);
    mem_free(means);
    VEC_FREE(workers);
}
