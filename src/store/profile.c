#include "store/profile.h"

#include "base/sort.h"
#include "store/log.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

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
    profile_drop_label_index(profile);
    strings_free(&profile->strings);
    mem_free(profile);
}

void profile_set_producer(struct profile *profile, const char *producer)
{
    profile->producer = profile_text(profile, strings_add(&profile->strings, producer));
}

uint32_t profile_add_label(struct profile *profile, struct label label)
{
    while (profile->first_label_of_name.count <= label.name)
        VEC_PUSH(profile->first_label_of_name, NO_ID);
    uint32_t *index = &profile->first_label_of_name.items[label.name];
    for (uint64_t attempt = 0;; attempt++) {
        if (*index == NO_ID)
            return *index = (uint32_t)VEC_PUSH(profile->labels, label);
        if (memcmp(&profile->labels.items[*index], &label, sizeof label) == 0)
            return *index;
        index = idmap_at(&profile->later_labels, XXH3_64bits(&label, sizeof label) + attempt);
    }
}

void profile_drop_label_index(struct profile *profile)
{
    VEC_FREE(profile->first_label_of_name);
    idmap_free(&profile->later_labels);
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
