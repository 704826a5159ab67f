#include "analysis/info.h"

#include "base/minmax.h"
#include "store/log.h"

#include <inttypes.h>
#include <time.h>

struct info_row {
    const char *file, *key;
    struct value value;
};

#define INFO(member) FIELD(struct info_row, member)
static const struct column columns[] = {
    { "file", "File", UNIT_TEXT, COLUMN_MAIN, "The input", INFO(file) },
    { "key", "Key", UNIT_TEXT, COLUMN_MAIN,
      "What is reported, such as producer, events, spans, steps, wall_ns or notice", INFO(key) },
    { "value", "Value", UNIT_NUMBER, COLUMN_MAIN, "A number or a text", INFO(value) },
};
const struct columns info_columns = COLUMNS(columns);

struct reporter {
    struct page *page;
    const char *file;
    VEC(struct info_row) rows;
};

static void report(struct reporter *reporter, const char *key, struct value value)
{
    struct short_text room;
    if (value.type == VALUE_ABSENT)
        return;
    VEC_PUSH(reporter->rows, (struct info_row){ reporter->file, key, value });
    page_line(reporter->page, TONE_NORMAL, "  %-14.*s %s", (int)strlen(key) - (ends_with(key, "_ns") ? 3 : 0), key,
              value_format(value, &room));
}

static void report_count(struct reporter *reporter, const char *key, size_t count)
{
    report(reporter, key, value_integer(count ? (int64_t)count : ABSENT, UNIT_COUNT));
}

static void report_start(struct reporter *reporter, const struct recording *recording)
{
    enum { YEAR_2000 = 946684800 };
    time_t seconds = (time_t)(((__int128)recording->clock_ns + recording->start_ns) / 1000000000);
    struct tm date;
    char text[40];
    if (seconds > YEAR_2000 && gmtime_r(&seconds, &date) && strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", &date))
        report(reporter, "started", value_text(arena_text(&reporter->page->arena, slice_of(text))));
}

static void report_spans(struct reporter *reporter, const struct query *query, uint32_t recording, size_t *next_lane)
{
    const struct profile *profile = query->profile;
    size_t kinds[KIND_COUNT] = { 0 }, lanes = 0;
    for (; *next_lane < profile->lanes.count && profile->lanes.items[*next_lane].recording == recording;
         ++*next_lane, lanes++) {
        const struct lane *lane = &profile->lanes.items[*next_lane];
        for (uint32_t i = 0; i < lane->count; i++)
            kinds[query->naming->kinds[lane->label[i]]]++;
    }
    report(reporter, "spans",
           value_integer(profile->log ? ABSENT : profile->recordings.items[recording].span_count, UNIT_COUNT));
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        report_count(reporter, arena_printf(&reporter->page->arena, "kind %s", kind_names[kind]), kinds[kind]);
    report_count(reporter, "lanes", lanes);
}

static void report_recording(struct reporter *reporter, const struct query *query, uint32_t index, size_t *next_lane)
{
    const struct profile *profile = query->profile;
    const struct recording *recording = &profile->recordings.items[index];
    struct arena *arena = &reporter->page->arena;
    reporter->file = profile_text(profile, recording->path);
    page_title(reporter->page, "%s", reporter->file);
    report(reporter, "saved from", value_text(profile->is_restored ? profile_text(profile, recording->name) : NULL));
    report(reporter, "producer", value_text(profile->producer));
    report(reporter, "rank", value_integer(recording->rank, UNIT_ID));
    report(reporter, "world size", value_integer(recording->world_size, UNIT_COUNT));
    report_start(reporter, recording);
    report(reporter, "wall_ns", value_integer(recording->end_ns - recording->start_ns, UNIT_NS));
    report(reporter, profile->log ? "rows" : "events", value_integer(recording->event_count, UNIT_COUNT));
    report_count(reporter, "columns", profile->log ? profile->log->columns.count : 0);
    report_spans(reporter, query, index, next_lane);

    size_t first, end = recording_steps(profile, index, &first), series_count = 0;
    report_count(reporter, "steps", end - first);
    if (end > first)
        report(reporter, "step numbers",
               value_text(arena_printf(arena, "%" PRId64 " to %" PRId64 ", %s", profile->steps.items[first].number,
                                       profile->steps.items[end - 1].number,
                                       profile->steps_inferred ? "inferred" : "marked")));
    VEC_EACH(series, profile->series.list)
        series_count += series->recording == index;
    report_count(reporter, "series", series_count);
    VEC_EACH(fact, recording->facts)
        report(reporter, profile_text(profile, fact->title), value_text(profile_text(profile, fact->text)));
}

static const char *notice_text(const struct notice *notice, struct arena *arena)
{
    struct buffer line = { 0 };
    notice_format(notice, &line);
    const char *text = arena_text(arena, buffer_slice(&line));
    buffer_free(&line);
    return text;
}

void info_describe(const struct query *query, struct page *page)
{
    const struct profile *profile = query->profile;
    struct reporter reporter = { .page = page };
    size_t next_lane = 0;
    for (uint32_t i = 0; i < profile->recordings.count; i++)
        report_recording(&reporter, query, i, &next_lane);
    VEC_EACH(notice, profile->notices.list)
        VEC_PUSH(reporter.rows,
                 (struct info_row){ notice->file, "notice",
                                    value_text(notice_text(notice, &page->arena) + strlen(notice->file) + 2) });
    page->data = page_own(page, table_new(&info_columns, reporter.rows.count, sizeof(struct info_row)));
    for (size_t i = 0; i < reporter.rows.count; i++)
        *TABLE_ROW(page->data, struct info_row, i) = reporter.rows.items[i];
    VEC_FREE(reporter.rows);
}

void notices_describe(const struct profile *profile, struct page *page)
{
    VEC_EACH(notice, profile->notices.list)
        page_line(page, TONE_WARNING, "  %s", notice_text(notice, &page->arena));
    if (!profile->notices.list.count)
        page_line(page, TONE_NORMAL, "  None: nothing was dropped or repaired.");
}
