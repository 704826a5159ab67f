#include "analysis/step_samples.h"

#include "analysis/step_walls.h"
#include "base/sort.h"

/* Only the steps in which a row has time are listed: rows times steps could be billions. */
struct cells {
    VEC(int64_t) keys; /* the row, then the step's place among those in scope */
    VEC(int64_t) times;
};

/* ZEROES more samples of 0 come before VALUES, which are reordered. */
static struct quartiles quartiles_of(int64_t *values, size_t count, size_t zeroes)
{
    int64_t found[3];
    for (unsigned i = 0; i < 3; i++) {
        size_t rank = nearest_rank(count + zeroes, 250 * (i + 1));
        found[i] = rank < zeroes ? 0 : select_rank(values, count, rank - zeroes);
    }
    return (struct quartiles){ found[0], found[1], found[2] };
}

size_t count_steps_in_scope(const struct query *query)
{
    size_t count = 0;
    VEC_EACH(step, query->profile->steps)
        count += step_is_in_scope(query->profile, query->scope, step);
    return count;
}

static void gather_cells(struct cells *cells, const struct table *table, const uint32_t *places, size_t step_count)
{
    const struct ops *ops = table->context;
    uint32_t *latest = ids_new(table->row_count);
    struct span_batch batch;
    for (uint32_t l = 0; l < ops->selection->profile->lanes.count; l++) {
        const struct lane *lane = &ops->selection->profile->lanes.items[l];
        const int64_t *self = lane_self_column(lane);
        EACH_BATCH(batch, ops->selection, l) {
            for (uint32_t k = 0, i = batch.first; lane->step && k < batch.count; k++, i++) {
                if (batch.rows[k] == NO_ID || lane->step[i] == NO_ID || places[lane->step[i]] == NO_ID)
                    continue;
                uint32_t row = totals_row_of(&ops->totals, &batch, k);
                int64_t key = (int64_t)(row * step_count + places[lane->step[i]]);
                if (latest[row] == NO_ID || cells->keys.items[latest[row]] != key) {
                    latest[row] = (uint32_t)VEC_PUSH(cells->keys, key);
                    VEC_PUSH(cells->times, 0);
                }
                cells->times.items[latest[row]] += self[i];
            }
        }
    }
    mem_free(latest);
}

static void sample_by_step(struct step_samples *samples, const struct query *query, const struct table *ops)
{
    const struct profile *profile = query->profile;
    uint32_t *places = ids_new(profile->steps.count);
    int64_t *values = NEW_ARRAY(int64_t, profile->steps.count), *totals = NEW_ARRAY(int64_t, profile->steps.count);
    size_t steps = 0;
    for (size_t i = 0; i < profile->steps.count; i++) {
        if (!step_is_in_scope(profile, query->scope, &profile->steps.items[i]))
            continue;
        values[steps] = profile->steps.items[i].end_ns - profile->steps.items[i].start_ns;
        places[i] = (uint32_t)steps++;
    }
    samples->step_count = steps;
    samples->walls = quartiles_of(values, steps, 0);

    struct cells cells = { 0 };
    gather_cells(&cells, ops, places, steps);
    uint32_t *order = order_new(cells.keys.count);
    const int64_t *keys = cells.keys.items;
    sort_by_keys(cells.keys.items, order, cells.keys.count);
    for (size_t i = 0; steps && i < cells.keys.count;) {
        size_t row = (size_t)keys[i] / steps, count = 0;
        for (; i < cells.keys.count && (size_t)keys[i] < (row + 1) * steps; i++) {
            if (!count || keys[i] != keys[i - 1])
                values[count++] = 0;
            values[count - 1] += cells.times.items[order[i]];
            totals[(size_t)keys[i] - row * steps] += cells.times.items[order[i]];
        }
        samples->rows[row] = quartiles_of(values, count, steps - count);
    }
    samples->totals = quartiles_of(totals, steps, 0);
    VEC_FREE(cells.keys);
    VEC_FREE(cells.times);
    mem_free(order);
    mem_free(totals);
    mem_free(values);
    mem_free(places);
}

void step_samples_init(struct step_samples *samples, const struct query *query, const struct table *ops, bool by_step)
{
    *samples = (struct step_samples){ .rows = NEW_ARRAY(struct quartiles, ops->row_count) };
    if (by_step) {
        sample_by_step(samples, query, ops);
        return;
    }
    int64_t sum = 0;
    for (size_t row = 0; row < ops->row_count; row++) {
        int64_t self_ns = ops_row(ops, row).self_ns;
        samples->rows[row] = (struct quartiles){ self_ns, self_ns, self_ns };
        sum += self_ns;
    }
    samples->totals = (struct quartiles){ sum, sum, sum };
}

void step_samples_free(struct step_samples *samples)
{
    mem_free(samples->rows);
    samples->rows = NULL;
}
