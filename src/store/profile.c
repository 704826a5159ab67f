#include "store/profile.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "store/log.h"

struct profile *profile_new(const char *path)
{
    struct profile *profile = NEW(struct profile);
    const char *end = path + strlen(path);
    while (end > path + 1 && end[-1] == '/')
        end--;
    const char *slash = memrchr(path, '/', (size_t)(end - path));
    struct recording recording = {
        .path = strings_add(&profile->strings, path),
        .name = strings_intern(&profile->strings, slice_between(slash ? slash + 1 : path, end)),
        .rank = ABSENT,
        .world_size = ABSENT,
    };
    VEC_PUSH(profile->recordings, recording);
    profile->producer = "";
    return profile;
}

void profile_free(struct profile *profile)
{
    if (!profile)
        return;
    VEC_EACH(lane, profile->lanes)
        lane_free(lane);
    VEC_EACH(recording, profile->recordings) {
        VEC_FREE(recording->facts);
        if (recording->text)
            recording->free_text(recording->text);
    }
    VEC_FREE(profile->lanes);
    VEC_FREE(profile->recordings);
    VEC_FREE(profile->labels);
    VEC_FREE(profile->steps);
    series_set_free(&profile->series);
    log_free(profile->log);
    notices_free(&profile->notices);
    tuple_index_free(&profile->label_index);
    strings_free(&profile->strings);
    mem_free(profile);
}

void profile_set_producer(struct profile *profile, const char *producer)
{
    profile->producer = profile_text(profile, strings_add(&profile->strings, producer));
}

uint32_t profile_add_label(struct profile *profile, struct label label)
{
    for (uint32_t attempt = 0;; attempt++) {
        uint32_t *index = tuple_index_at(&profile->label_index, label.name, &label, sizeof label, attempt);
        if (*index == NO_ID)
            return *index = (uint32_t)VEC_PUSH(profile->labels, label);
        if (memcmp(&profile->labels.items[*index], &label, sizeof label) == 0)
            return *index;
    }
}

void profile_keep_steps_apart(struct profile *profile)
{
    for (size_t i = 1; i < profile->steps.count; i++) {
        struct step *step = &profile->steps.items[i];
        if (step->recording == step[-1].recording)
            step->start_ns = MAX(step->start_ns, step[-1].end_ns);
        step->end_ns = MAX(step->end_ns, step->start_ns);
    }
}

void profile_add_fact(struct profile *profile, const char *title, const char *format, ...)
{
    struct arena scratch = { 0 };
    va_list args;
    va_start(args, format);
    uint32_t text = strings_add(&profile->strings, arena_vprintf(&scratch, format, args));
    va_end(args);
    VEC_PUSH(VEC_LAST(profile->recordings).facts, (struct fact){ strings_add(&profile->strings, title), text });
    arena_free(&scratch);
}

static void add_notice(struct profile *profile, struct notice notice)
{
    notice.file = profile_text(profile, VEC_LAST(profile->recordings).path);
    if (notice.count)
        notices_add(&profile->notices, notice);
}

void profile_add_damage(struct profile *profile, const char *what, int64_t count, int64_t first_byte)
{
    add_notice(profile, (struct notice){ NULL, what, NULL, NOTICE_DAMAGE, count, first_byte });
}

void profile_add_doubt(struct profile *profile, const char *what, const char *example, int64_t count)
{
    add_notice(profile, (struct notice){ NULL, what, example, NOTICE_DOUBT, count, ABSENT });
}

size_t profile_span_total(const struct profile *profile)
{
    size_t count = 0;
    VEC_EACH(lane, profile->lanes)
        count += lane->count;
    return count;
}

size_t profile_workers(const struct profile *profile)
{
    return 1 + profile_span_total(profile) / SPANS_WORTH_A_THREAD;
}

struct stretches {
    const struct profile *profile;
    size_t share_count;
    stretch_body *body;
    void *context;
};

/* A share has a slice of every long lane, and some short lanes whole. */
static void visit_share(void *context, size_t share, size_t worker)
{
    enum { LONG_LANE = 1 << 16 };
    const struct stretches *all = context;
    for (size_t l = 0; l < all->profile->lanes.count; l++) {
        const struct lane *lane = &all->profile->lanes.items[l];
        if (lane->count >= LONG_LANE)
            all->body(all->context, lane, lane->count * share / all->share_count,
                      lane->count * (share + 1) / all->share_count, worker);
        else if (lane->count && l % all->share_count == share)
            all->body(all->context, lane, 0, lane->count, worker);
    }
}

void profile_each_stretch(const struct profile *profile, stretch_body *body, void *context)
{
    struct stretches all = { profile, parallel_workers(profile_workers(profile)), body, context };
    parallel_for(all.share_count, visit_share, &all);
}

size_t profile_span_count(const struct profile *profile, enum side side)
{
    size_t count = 0;
    VEC_EACH(lane, profile->lanes)
        count += lane->side == side ? lane->count : 0;
    return count;
}

size_t profile_rank_count(const struct profile *profile)
{
    struct idmap seen = { 0 };
    VEC_EACH(recording, profile->recordings)
        if (recording->rank != ABSENT)
            *idmap_at(&seen, (uint64_t)recording->rank) = 0;
    size_t count = seen.count;
    idmap_free(&seen);
    return count;
}
