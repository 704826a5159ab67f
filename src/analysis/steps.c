#include "analysis/steps.h"

#include "analysis/step_walls.h"
#include "base/minmax.h"

#define STEP(member) FIELD(struct step_row, member)
static const struct column columns[] = {
    { "step", "Step", UNIT_ID, COLUMN_MAIN | COLUMN_ASCENDING | COLUMN_DEFAULT_SORT, "Its number", STEP(step.number) },
    { "rank", "Rank", UNIT_ID, COLUMN_MAIN | COLUMN_ASCENDING, "The rank that ran it", STEP(rank) },
    { "start_ns", "Start", UNIT_TIME, COLUMN_ASCENDING, "From the start of the profile", STEP(step.start_ns) },
    { "wall_ns", "Wall", UNIT_NS, COLUMN_MAIN, "Its window, to the end of the device work that it launched",
      STEP(step.activity.wall_ns) },
    { "bar", "", UNIT_CHART, COLUMN_MAIN, "The wall as compute, comm, copy and idle", STEP(bar) },
    { "note", "", UNIT_TEXT, COLUMN_MAIN | COLUMN_PEOPLE_ONLY, "Marks a step of over twice the median", STEP(note) },
    { "compute_ns", "Compute", UNIT_NS, COLUMN_MAIN, "Time under a kernel on any of the rank's devices",
      STEP(step.activity.compute_ns) },
    { "exposed_comm_ns", "Exp. comm", UNIT_NS, COLUMN_WIDE, "Time under a collective and no kernel",
      STEP(step.activity.exposed_comm_ns) },
    { "exposed_copy_ns", "Exp. copy", UNIT_NS, COLUMN_WIDE, "Time under a copy and neither of those",
      STEP(step.activity.exposed_copy_ns) },
    { "idle_ns", "Idle", UNIT_NS, COLUMN_MAIN, "The rest of the wall", STEP(step.activity.idle_ns) },
    { "input_ns", "Input", UNIT_NS, COLUMN_MAIN, "Host time in the framework's data loader", STEP(step.input_ns) },
    { "peak_bytes", "Peak", UNIT_BYTES, COLUMN_WIDE,
      "The most memory allocated: on the fullest device, else on the host", STEP(step.peak_bytes) },
};
const struct columns step_columns = COLUMNS(columns);

static enum tone row_tone(const struct table *table, size_t row)
{
    return TABLE_ROW(table, struct step_row, row)->note ? TONE_WARNING : TONE_NORMAL;
}

static struct table *make_table(const struct job *job, const struct profile *profile, const struct scope *scope,
                                int64_t median_ns)
{
    struct table *table = table_new(&step_columns, profile->steps.count, sizeof(struct step_row));
    int64_t longest_ns = 0;
    table->row_count = 0;
    table->tone = row_tone;
    for (size_t i = 0; i < profile->recordings.count; i++) {
        const struct recording *recording = &profile->recordings.items[i];
        if (!number_list_has(&scope->ranks, recording->rank))
            continue;
        VEC_EACH(step, job_summary(job, profile, i)->steps) {
            struct step_row *row = TABLE_ROW(table, struct step_row, table->row_count++);
            *row = (struct step_row){ .rank = recording->rank, .step = *step };
            row->step.start_ns += recording->start_ns;
            longest_ns = MAX(longest_ns, step->activity.wall_ns);
        }
    }
    for (size_t i = 0; i < table->row_count; i++) {
        struct step_row *row = TABLE_ROW(table, struct step_row, i);
        row->bar = activity_chart(&table->arena, &row->step.activity, longest_ns);
        if (is_outlier(row->step.activity.wall_ns, median_ns))
            row->note =
                arena_printf(&table->arena, "! %.1fx median", (double)row->step.activity.wall_ns / (double)median_ns);
    }
    table_dull_empty_columns(table);
    return table;
}

void steps_describe(const struct job *job, const struct profile *profile, const struct scope *scope, size_t resolution,
                    struct page *page)
{
    struct step_walls walls;
    step_walls_init(&walls, profile, scope);
    struct table *table = make_table(job, profile, scope, walls.median_ns);
    if (walls.walls.count) {
        struct chart *chart = sequence_chart(&page->arena, walls.walls.items, walls.walls.count, resolution, UNIT_NS);
        chart->title = "Step time";
        chart->x_title = "step";
        chart->y_title = "wall";
        chart->x_min = (double)walls.numbers.items[0];
        chart->x_max = (double)VEC_LAST(walls.numbers);
        struct part *line = page_line(page, TONE_NORMAL, "median %s · max %s", format_ns((double)walls.median_ns).text,
                                      format_ns(chart->y_max).text);
        line->label = "Step time";
        line->chart = chart;
        table->caption = arena_printf(&table->arena, "%s%s", format_plural((int64_t)walls.walls.count, "step").text,
                                      profile->steps_inferred ? ", inferred from how names repeat" : "");
    } else {
        table->caption =
            profile->steps.count ? "No steps in scope" : "No steps; name the span that marks them with --step-marker";
    }
    page_main_table(page, table);
    step_walls_free(&walls);
}
