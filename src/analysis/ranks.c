#include "analysis/ranks.h"

#include "base/minmax.h"
#include "base/sort.h"

#include <inttypes.h>

static struct value get_bar(const struct table *table, size_t index)
{
    const struct rank_row *row = TABLE_ROW(table, struct rank_row, index);
    return value_real(row->caused_ns == ABSENT ? NAN : percent(row->caused_ns, *(const int64_t *)table->context) / 100,
                      UNIT_BAR);
}

#define RANK(member) FIELD(struct rank_row, member)
static const struct column columns[] = {
    { "rank", "Rank", UNIT_ID, COLUMN_MAIN | COLUMN_ASCENDING, "Its number", RANK(rank) },
    { "steps", "Steps", UNIT_COUNT, COLUMN_WIDE, "Steps in scope", RANK(steps) },
    { "step_ns", "Step", UNIT_NS, COLUMN_MAIN, "Its median step", RANK(step_ns) },
    { "compute_ns", "Compute", UNIT_NS, COLUMN_MAIN, "Time under a kernel, summed over its devices", RANK(compute_ns) },
    { "comm_ns", "Comm", UNIT_NS, COLUMN_MAIN, "Time under a collective, on its devices or else on the host",
      RANK(comm_ns) },
    { "idle_ns", "Idle", UNIT_NS, COLUMN_WIDE, "Time that its devices did nothing", RANK(idle_ns) },
    { "waited_ns", "Waited", UNIT_NS, COLUMN_MAIN, "Time in matched collectives, beyond the shortest on any rank",
      RANK(waited_ns) },
    { "caused_ns", "Caused", UNIT_NS, COLUMN_MAIN | COLUMN_DEFAULT_SORT,
      "What the others waited in collectives where it arrived last", RANK(caused_ns) },
    { "bar", "", UNIT_BAR, COLUMN_MAIN, "Caused, against the most that any rank caused", .get = get_bar },
    { "peak_bytes", "Peak", UNIT_BYTES, COLUMN_WIDE, "The most memory allocated", RANK(peak_bytes) },
};
const struct columns rank_columns = COLUMNS(columns);

/* The k-th collective of one key, across the ranks. */
struct meeting {
    int64_t last_start_ns, first_end_ns, shortest_ns;
    uint32_t ranks, last_row;
    bool in_scope;
};

struct matching {
    const struct job *job;
    const struct profile *profile;
    struct table *table;
    uint32_t *rows; /* by recording */
    struct strings keys;
    struct idmap meeting_index;
    VEC(struct meeting) meetings;
};

static void add_figure(int64_t *sum, int64_t more)
{
    if (more != ABSENT)
        *sum = saturating_sum(*sum == ABSENT ? 0 : *sum, more);
}

static void add_recording(struct rank_row *row, const struct recording_summary *summary)
{
    int64_t comm_ns = ABSENT;
    VEC_EACH(device, summary->devices) {
        add_figure(&row->compute_ns, device->activity.compute_ns);
        add_figure(&row->idle_ns, device->activity.idle_ns);
        add_figure(&comm_ns, device->activity.comm_ns);
    }
    add_figure(&row->comm_ns, comm_ns > 0 || summary->host_comm_ns == ABSENT ? comm_ns : summary->host_comm_ns);
    row->steps += (int64_t)summary->steps.count;
    row->peak_bytes = MAX(row->peak_bytes, summary->peak_bytes);
}

/* Returns the recordings by rank, and within a rank in time order. Free with mem_free. */
static uint32_t *make_rows(struct matching *m)
{
    size_t count = m->profile->recordings.count;
    int64_t *ranks = NEW_UNCLEARED(int64_t, count);
    uint32_t *order = order_new(count);
    VEC(int64_t) walls = { 0 };
    for (size_t i = 0; i < count; i++)
        ranks[i] = m->profile->recordings.items[i].rank;
    sort_by_keys(ranks, order, count);
    m->table->row_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!i || ranks[i] != ranks[i - 1]) {
            *TABLE_ROW(m->table, struct rank_row, m->table->row_count++) =
                (struct rank_row){ ranks[i], 0, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT };
            walls.count = 0;
        }
        m->rows[order[i]] = (uint32_t)m->table->row_count - 1;
        struct rank_row *row = TABLE_ROW(m->table, struct rank_row, m->table->row_count - 1);
        const struct recording_summary *summary = job_summary(m->job, m->profile, order[i]);
        add_recording(row, summary);
        VEC_EACH(step, summary->steps)
            VEC_PUSH(walls, step->activity.wall_ns);
        if (walls.count && (i + 1 == count || ranks[i + 1] != ranks[i]))
            row->step_ns = select_per_mille(walls.items, walls.count, 500);
    }
    VEC_FREE(walls);
    mem_free(ranks);
    return order;
}

static bool is_matched(const struct matching *m, const struct meeting *meeting)
{
    return meeting->ranks == m->table->row_count && meeting->last_start_ns < meeting->first_end_ns;
}

static void join_meeting(struct meeting *meeting, const struct collective *collective, int64_t start_ns, uint32_t row)
{
    meeting->ranks++;
    meeting->last_start_ns = MAX(meeting->last_start_ns, start_ns);
    meeting->first_end_ns = MIN(meeting->first_end_ns, start_ns + collective->dur_ns);
    if (collective->dur_ns < meeting->shortest_ns) { /* rows come by rank, so a tie goes to the lowest */
        meeting->shortest_ns = collective->dur_ns;
        meeting->last_row = row;
        meeting->in_scope = collective->in_scope;
    }
}

/* The first visit finds who arrived last at each meeting, and the second adds up the waits. */
static void visit_collectives(struct matching *m, const uint32_t *order, bool second)
{
    struct idmap seen = { 0 }; /* how many of each key this rank has had, less one */
    for (size_t i = 0; i < m->profile->recordings.count; i++) {
        const struct recording_summary *summary = job_summary(m->job, m->profile, order[i]);
        uint32_t row = m->rows[order[i]], *keys = strings_absorb(&m->keys, &summary->strings);
        if (i && row != m->rows[order[i - 1]])
            idmap_free(&seen);
        VEC_EACH(collective, summary->collectives) {
            uint32_t key = keys[collective->key],
                     *index = idmap_at(&m->meeting_index, id_pair(key, ++*idmap_at(&seen, key)));
            if (*index == NO_ID)
                *index =
                    (uint32_t)VEC_PUSH(m->meetings, (struct meeting){ INT64_MIN, INT64_MAX, INT64_MAX, 0, 0, false });
            struct meeting *meeting = &m->meetings.items[*index];
            if (!second) {
                join_meeting(meeting, collective,
                             m->profile->recordings.items[order[i]].start_ns + collective->start_ns, row);
            } else if (is_matched(m, meeting) && meeting->in_scope) {
                int64_t wait_ns = collective->dur_ns - meeting->shortest_ns;
                add_figure(&TABLE_ROW(m->table, struct rank_row, row)->waited_ns, wait_ns);
                add_figure(&TABLE_ROW(m->table, struct rank_row, row)->caused_ns, 0);
                add_figure(&TABLE_ROW(m->table, struct rank_row, meeting->last_row)->caused_ns, wait_ns);
            }
        }
        mem_free(keys);
    }
    idmap_free(&seen);
}

static void describe_waiting(struct table *table, int64_t matched, int64_t unmatched, struct page *page)
{
    const struct rank_row *worst = table->rows;
    struct chart *heat = chart_new(&page->arena, CHART_HEAT, table->row_count);
    int64_t all_ns = 0;
    for (size_t i = 0; matched && i < table->row_count; i++) {
        const struct rank_row *row = TABLE_ROW(table, struct rank_row, i);
        worst = row->caused_ns > worst->caused_ns ? row : worst;
        add_figure(&all_ns, row->caused_ns);
        heat->values[i] = (double)row->caused_ns;
        heat->labels[i] = row->rank == ABSENT ? "-" : arena_printf(&page->arena, "%" PRId64, row->rank);
    }
    table->context = memcpy(ARENA_NEW(&table->arena, int64_t, 1), &worst->caused_ns, sizeof(int64_t));
    table->caption = table->row_count < 2 ? "Waiting is measured between ranks; name a directory with several"
                     : !(matched + unmatched)
                         ? "No collectives in scope"
                         : arena_printf(&table->arena, "%s of %s matched on all ranks", format_count(matched).text,
                                        format_plural(matched + unmatched, "collective").text);
    if (!all_ns)
        return;
    page_line(page, TONE_STRONG, "Rank %" PRId64 " caused the most waiting: %s, %.0f%% of %s", worst->rank,
              format_ns((double)worst->caused_ns).text, percent(worst->caused_ns, all_ns),
              format_ns((double)all_ns).text);
    heat->title = "Waiting caused, by rank";
    heat->x_title = "rank";
    heat->y_unit = UNIT_NS;
    chart_fit(heat);
    page_chart(page, heat);
}

/* Each device may be idle for the whole of a profile, so these are not bounded by the limit on durations. */
static bool check_sums(const struct table *table, struct error *err)
{
    int64_t all_waiting_ns = 0;
    for (size_t i = 0; i < table->row_count; i++) {
        const struct rank_row *row = TABLE_ROW(table, struct rank_row, i);
        add_figure(&all_waiting_ns, row->caused_ns);
        if (MAX(MAX(row->compute_ns, row->comm_ns), MAX(row->idle_ns, all_waiting_ns)) == INT64_MAX)
            return error_set(err, ERROR_FORMAT,
                             "times over devices or ranks add up to more than the limit of 292 years");
    }
    return true;
}

bool ranks_describe(const struct job *job, const struct profile *profile, const struct scope *scope, struct page *page,
                    int64_t *unmatched, struct error *err)
{
    struct table *table = table_new(&rank_columns, profile->recordings.count, sizeof(struct rank_row));
    struct matching m = { .job = job, .profile = profile, .table = table, .rows = ids_new(profile->recordings.count) };
    uint32_t *order = make_rows(&m);
    if (table->row_count > 1) {
        visit_collectives(&m, order, false);
        visit_collectives(&m, order, true);
    }
    int64_t matched = 0;
    *unmatched = 0;
    VEC_EACH(meeting, m.meetings)
        *(is_matched(&m, meeting) ? &matched : unmatched) += meeting->in_scope;
    bool ok = check_sums(table, err);
    describe_waiting(table, matched, *unmatched, page);
    size_t kept = 0;
    for (size_t i = 0; i < table->row_count; i++)
        if (number_list_has(&scope->ranks, TABLE_ROW(table, struct rank_row, i)->rank))
            *TABLE_ROW(table, struct rank_row, kept++) = *TABLE_ROW(table, struct rank_row, i);
    table->row_count = kept;
    table_dull_empty_columns(table);
    page_main_table(page, table);
    mem_free(order);
    mem_free(m.rows);
    strings_free(&m.keys);
    idmap_free(&m.meeting_index);
    VEC_FREE(m.meetings);
    return ok;
}
