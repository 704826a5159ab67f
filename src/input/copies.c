#include "input/copies.h"

#include "store/log.h"

/* A slice keeps the name and the event count of its recording, and a part of its time. */
static bool was_saved_from(const struct profile *part, const struct recording *saved, const struct profile *other)
{
    const struct recording *own = &other->recordings.items[0];
    if (other->is_restored || saved->event_count != own->event_count || saved->rank != own->rank)
        return false;
    if (part->log || other->log)
        return part->log && other->log && !other->log->was_arrow && part->log->first_time != 0 &&
               part->log->first_time == other->log->first_time;
    __int128 clocks_apart = (__int128)saved->clock_ns - own->clock_ns;
    return same_text(profile_text(part, saved->name), profile_text(other, own->name)) &&
           saved->start_ns + clocks_apart <= own->end_ns && saved->end_ns + clocks_apart >= own->start_ns;
}

enum likeness likeness_of(const struct profile *part, struct profile *const *parts, size_t count,
                          const struct profile **original)
{
    if (part->log ? !part->log->was_arrow : !part->is_restored)
        return NOT_A_COPY;
    size_t copied = 0;
    VEC_EACH(recording, part->recordings) {
        size_t i = 0;
        while (i < count && !(parts[i] && was_saved_from(part, recording, parts[i])))
            i++;
        if (i < count) {
            *original = parts[i];
            copied++;
        }
    }
    return !copied ? NOT_A_COPY : copied < part->recordings.count ? PARTLY_A_COPY : A_COPY;
}
