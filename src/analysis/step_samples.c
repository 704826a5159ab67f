#include "analysis/step_samples.h"

#include "analysis/step_walls.h"
#include "base/minmax.h"
#include "base/sort.h"

/* As they are met, so one cell may come more than once. */
struct cells {
    VEC(int64_t) keys;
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

static void add_cell(struct cells *cells, uint32_t row, uint32_t step, const uint32_t *places, int64_t self_ns)
{
    if (step == NO_ID || places[step] == NO_ID)
        return;
    VEC_PUSH(cells->keys, (int64_t)id_pair(row, places[step]));
    VEC_PUSH(cells->times, self_ns);
}

static void gather_cells(struct cells *cells, const struct table *table, const uint32_t *places)
{
    const struct ops *ops = table->context;
    struct open_cell {
        uint32_t step; /* plus 1 */
        int64_t self_ns;
    } *open = mem_zeroed_now(table->row_count, sizeof *open);
    struct span_batch batch;
    for (uint32_t l = 0; l < ops->selection->profile->lanes.count; l++) {
        const struct lane *lane = &ops->selection->profile->lanes.items[l];
        const int64_t *self = lane_self_column(lane);
        const uint32_t *steps = lane->step, *row_of_group = ops->totals.row_of_group;
        for (batch.count = 0; steps && selection_next(ops->selection, l, &batch);) {
            for (uint32_t k = 0, i = batch.first, count = batch.count; k < count; k++, i++) {
                if (batch.rows[k] == NO_ID)
                    continue;
                uint32_t row = row_of_group[batch.rows[k]];
                if (open[row].step != steps[i] + 1) {
                    add_cell(cells, row, open[row].step - 1, places, open[row].self_ns);
                    open[row] = (struct open_cell){ .step = steps[i] + 1 };
                }
                open[row].self_ns += self[i];
            }
        }
    }
    for (uint32_t row = 0; row < table->row_count; row++)
        add_cell(cells, row, open[row].step - 1, places, open[row].self_ns);
    mem_free(open);
}

/* Takes over CELLS. */
static void merge_cells(struct step_samples *samples, struct cells cells)
{
    uint32_t *order = order_new(cells.keys.count);
    int64_t *keys = cells.keys.items, *times = NEW_ARRAY(int64_t, cells.keys.count);
    size_t count = 0;
    sort_by_keys(keys, order, cells.keys.count);
    for (size_t i = 0; i < cells.keys.count; i++) {
        if (!count || keys[i] != keys[count - 1])
            keys[count++] = keys[i];
        times[count - 1] += cells.times.items[order[i]];
    }
    samples->cell_keys = keys;
    samples->cell_times = times;
    samples->cell_count = count;
    VEC_FREE(cells.times);
    mem_free(order);
}

struct quartiles step_samples_totals(const struct step_samples *samples, const uint8_t *kept)
{
    size_t count = MAX(samples->step_count, 1);
    int64_t *totals = NEW_ARRAY(int64_t, count);
    for (size_t i = 0; i < samples->cell_count; i++)
        if (!kept || kept[samples->cell_keys[i] >> 32])
            totals[(uint32_t)samples->cell_keys[i]] += samples->cell_times[i];
    struct quartiles quartiles = quartiles_of(totals, count, 0);
    mem_free(totals);
    return quartiles;
}

/* Returns each step's place among those in scope, or NO_ID. */
static uint32_t *place_steps(struct step_samples *samples, const struct query *query)
{
    const struct profile *profile = query->profile;
    uint32_t *places = ids_new(profile->steps.count);
    int64_t *walls = NEW_ARRAY(int64_t, profile->steps.count);
    for (size_t i = 0; i < profile->steps.count; i++) {
        if (!step_is_in_scope(profile, query->scope, &profile->steps.items[i]))
            continue;
        walls[samples->step_count] = profile->steps.items[i].end_ns - profile->steps.items[i].start_ns;
        places[i] = (uint32_t)samples->step_count++;
    }
    samples->walls = quartiles_of(walls, samples->step_count, 0);
    mem_free(walls);
    return places;
}

void step_samples_init(struct step_samples *samples, const struct query *query, const struct table *ops, bool by_step)
{
    *samples = (struct step_samples){ .rows = NEW_ARRAY(struct quartiles, ops->row_count) };
    struct cells cells = { 0 };
    uint32_t *places = by_step ? place_steps(samples, query) : NULL;
    if (by_step)
        gather_cells(&cells, ops, places);
    for (uint32_t row = 0; !by_step && row < ops->row_count; row++)
        add_cell(&cells, row, 0, &(uint32_t){ 0 }, ops_row(ops, row).self_ns);
    mem_free(places);
    merge_cells(samples, cells);

    size_t most = MAX(samples->step_count, 1);
    int64_t *values = NEW_UNCLEARED(int64_t, most);
    for (size_t i = 0; i < samples->cell_count;) {
        size_t row = (size_t)samples->cell_keys[i] >> 32, count = 0;
        while (i < samples->cell_count && (size_t)samples->cell_keys[i] >> 32 == row)
            values[count++] = samples->cell_times[i++];
        samples->rows[row] = quartiles_of(values, count, most - count);
    }
    mem_free(values);
    samples->totals = step_samples_totals(samples, NULL);
}

void step_samples_free(struct step_samples *samples)
{
    mem_free(samples->rows);
    mem_free(samples->cell_keys);
    mem_free(samples->cell_times);
}
