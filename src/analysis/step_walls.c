#include "analysis/step_walls.h"

#include "base/minmax.h"
#include "base/sort.h"

bool step_is_in_scope(const struct profile *profile, const struct scope *scope, const struct step *step)
{
    struct window range = scope_range(scope);
    return number_list_has(&scope->steps, step->number) && step->start_ns >= range.from_ns &&
           step->start_ns < range.to_ns &&
           number_list_has(&scope->ranks, profile->recordings.items[step->recording].rank);
}

void step_walls_init(struct step_walls *walls, const struct profile *profile, const struct scope *scope)
{
    int64_t *keys = NEW_UNCLEARED(int64_t, profile->steps.count);
    uint32_t *order = NEW_UNCLEARED(uint32_t, profile->steps.count);
    size_t count = 0;
    *walls = (struct step_walls){ 0 };
    for (uint32_t i = 0; i < profile->steps.count; i++) {
        keys[count] = profile->steps.items[i].number;
        order[count] = i;
        count += step_is_in_scope(profile, scope, &profile->steps.items[i]);
    }
    sort_by_keys(keys, order, count);
    for (size_t i = 0; i < count; i++) {
        const struct step *step = &profile->steps.items[order[i]];
        if (!i || step->number != VEC_LAST(walls->numbers)) {
            VEC_PUSH(walls->numbers, step->number);
            VEC_PUSH(walls->walls, 0);
        }
        keys[i] = step->end_ns - step->start_ns;
        VEC_LAST(walls->walls) = MAX(VEC_LAST(walls->walls), keys[i]);
    }
    walls->median_ns = count ? select_per_mille(keys, count, 500) : ABSENT;
    mem_free(order);
    mem_free(keys);
}

void step_walls_free(struct step_walls *walls)
{
    VEC_FREE(walls->numbers);
    VEC_FREE(walls->walls);
}
