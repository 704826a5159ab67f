#include "analysis/call_index.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "store/depths.h"

enum { LOWEST, HIGHEST, WITHOUT, STRETCHES_PER_TASK = 256 };

static struct value get_text(const struct table *table, size_t id)
{
    return value_text(call_text(table->context, id));
}

uint32_t *call_text_ranks(const struct naming *naming)
{
    static const struct column only[] = { { "text", "", UNIT_TEXT, .get = get_text } };
    static const struct columns columns = COLUMNS(only);
    struct table texts = { &columns, call_text_count(naming), .context = (void *)naming };
    uint32_t *order = table_top_rows(&texts, 0, false, texts.row_count), *ranks = NEW_ARRAY(uint32_t, texts.row_count);
    const char *previous = "";
    for (uint32_t i = 0, rank = 0; i < texts.row_count && *call_text(naming, order[i]); i++) {
        ranks[order[i]] = rank += !same_text(previous, call_text(naming, order[i]));
        previous = call_text(naming, order[i]);
    }
    mem_free(order);
    return ranks;
}

static struct extremes find_extremes(const int64_t *cells, uint32_t count)
{
    /* One less makes an absent cell the highest. */
    int64_t below_lowest = INT64_MAX, highest = ABSENT, any = INT64_MAX;
    for (uint32_t k = 0; k < count; k++) {
        int64_t below = (int64_t)((uint64_t)cells[k] - 1);
        below_lowest = MIN(below_lowest, below);
        highest = MAX(highest, cells[k]);
        any = MIN(any, cells[k]);
    }
    struct extremes found = {
        .cells = { [LOWEST] = (int64_t)((uint64_t)below_lowest + 1), [HIGHEST] = highest, [WITHOUT] = any }
    };
    for (size_t i = 0; i < EXTREME_COUNT; i++) {
        size_t place = i == WITHOUT && any != ABSENT ? found.places[LOWEST] : 0;
        while (cells[place] != found.cells[i])
            place++;
        found.places[i] = (uint8_t)place;
    }
    return found;
}

struct indexer {
    struct call_index *index;
    const uint32_t *text_ranks;
    struct calls calls;
};

static void index_stretches(void *context, size_t task, size_t worker)
{
    const struct indexer *indexer = context;
    const struct call_index *index = indexer->index;
    const struct profile *profile = indexer->calls.naming->profile;
    const size_t *firsts = index->first_stretches;
    size_t stretch = task * STRETCHES_PER_TASK, end = MIN(stretch + STRETCHES_PER_TASK, firsts[profile->lanes.count]);
    int64_t room[STRETCH_SPANS];
    (void)worker;
    for (uint32_t l = 0; stretch < end && !cancel_requested(); stretch++) {
        while (firsts[l + 1] <= stretch)
            l++;
        const struct lane *lane = &profile->lanes.items[l];
        struct span_ref first = { l, (uint32_t)(stretch - firsts[l]) * STRETCH_SPANS };
        for (size_t column = 0; column < call_columns.count; column++) {
            uint32_t count = call_cells_are_alike(lane, column) ? 1 : MIN(lane->count - first.index, STRETCH_SPANS);
            if (index->extremes[column])
                index->extremes[column][stretch] =
                    find_extremes(call_cells(&indexer->calls, column, indexer->text_ranks, first, count, room), count);
        }
    }
}

static bool varies_by_span(const struct naming *naming, size_t column)
{
    VEC_EACH(lane, naming->profile->lanes)
        if (lane->count && !call_cells_are_alike(lane, column))
            return call_label_text(naming, column, 0) == ABSENT;
    return false;
}

struct call_index *call_index_new(const struct naming *naming, const uint32_t *text_ranks, struct error *err)
{
    const struct profile *profile = naming->profile;
    struct call_index *index = NEW(struct call_index);
    *index = (struct call_index){ depths_new(profile), NEW_ARRAY(size_t, profile->lanes.count + 1),
                                  NEW_ARRAY(struct extremes *, call_columns.count) };
    size_t count = 0;
    for (size_t l = 0; l < profile->lanes.count; l++)
        index->first_stretches[l + 1] = count += (profile->lanes.items[l].count + STRETCH_SPANS - 1U) / STRETCH_SPANS;
    for (size_t column = 0; column < call_columns.count; column++)
        index->extremes[column] = varies_by_span(naming, column) ? NEW_UNCLEARED(struct extremes, count) : NULL;
    parallel_for((count + STRETCHES_PER_TASK - 1) / STRETCHES_PER_TASK, index_stretches,
                 &(struct indexer){ index, text_ranks, { .naming = naming, .depths = index->depths } });
    if (cancel_check(err))
        return index;
    call_index_free(index);
    return NULL;
}

void call_index_free(struct call_index *index)
{
    if (!index)
        return;
    for (size_t column = 0; column < call_columns.count; column++)
        mem_free(index->extremes[column]);
    mem_free(index->extremes);
    mem_free(index->first_stretches);
    depths_free(index->depths);
    mem_free(index);
}
