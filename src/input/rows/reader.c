#include "input/rows/reader.h"

#include "input/bytes/lines.h"
#include "input/rows/row.h"

#include <inttypes.h>

enum { ROWS_PER_HANDOVER = 64 << 10 };
enum skipped { SKIPPED_FOREIGN, SKIPPED_DAMAGED, SKIPPED_DIGITS, SKIPPED_KINDS };

struct tally {
    int64_t count;
    uint64_t first_byte;
};

/* One thread's rows since its last commit. Texts have ids of its own. */
struct sheet {
    struct cells cells;
    struct row row;
    size_t row_count;
    struct {
        VEC(int64_t) values;
        struct strings texts;
        VEC(int64_t) log_ids;
        uint32_t last_text;
    } columns[MOST_CELLS];
    struct tally skipped[SKIPPED_KINDS];
    struct error failure;
};

struct reader {
    const struct layout *layout;
    const struct load_options *options;
    struct profile *profile;
    struct sheet *sheets[LINE_WORKERS];
    struct tally skipped[SKIPPED_KINDS];
};

static void add_to_tally(struct tally *tally, struct tally more)
{
    tally->first_byte = tally->count ? tally->first_byte : more.first_byte;
    tally->count += more.count;
}

static void refuse_unclear(struct sheet *sheet, const struct layout *layout, uint64_t offset)
{
    const struct row *row = &sheet->row;
    struct slice cell = row->texts[row->unclear_column];
    const char *advice = row->unclear == READ_ROUNDED
                             ? "has lost digits in a spreadsheet; save the column as plain numbers"
                         : row->unclear == READ_AMBIGUOUS_ORDER
                             ? "could have the day or the month first; write dates as 2023-03-04"
                             : "could have a decimal point or a thousands mark; save numbers with neither";
    if (sheet->failure.kind == ERROR_NONE)
        error_set(&sheet->failure, ERROR_FORMAT, "byte %" PRIu64 ": %s '%.*s' %s", offset,
                  layout->columns[row->unclear_column]->name, (int)cell.length, cell.bytes, advice);
}

static void keep_row(struct sheet *sheet, const struct layout *layout)
{
    for (size_t i = 0; i < layout->count; i++) {
        if (!layout->columns[i])
            continue;
        int64_t value = sheet->row.values[i];
        if (layout->columns[i]->type == LOG_TEXT) {
            struct slice text = sheet->row.texts[i],
                         last = strings_slice(&sheet->columns[i].texts, sheet->columns[i].last_text);
            if (text.length != last.length || memcmp(text.bytes, last.bytes, text.length) != 0)
                sheet->columns[i].last_text = strings_intern(&sheet->columns[i].texts, text);
            value = sheet->columns[i].last_text;
        }
        VEC_PUSH(sheet->columns[i].values, value);
    }
    sheet->row_count++;
}

static void take_line(void *context, size_t worker, struct slice line, uint64_t offset)
{
    struct reader *reader = context;
    const struct layout *layout = reader->layout;
    if (offset < layout->header_end)
        return;
    if (!reader->sheets[worker])
        reader->sheets[worker] = NEW(struct sheet);
    struct sheet *sheet = reader->sheets[worker];
    cells_split(&sheet->cells, line, layout->delimiter);
    enum row_outcome outcome = row_read(&sheet->row, layout, &sheet->cells);
    if (outcome == ROW_READ)
        keep_row(sheet, layout);
    if (outcome == ROW_READ && sheet->row.rounded)
        add_to_tally(&sheet->skipped[SKIPPED_DIGITS], (struct tally){ 1, offset });
    else if (outcome == ROW_UNCLEAR)
        refuse_unclear(sheet, layout, offset);
    else if ((outcome == ROW_FOREIGN || outcome == ROW_DAMAGED) && !layout_is_header(layout, &sheet->cells))
        add_to_tally(&sheet->skipped[outcome == ROW_FOREIGN ? SKIPPED_FOREIGN : SKIPPED_DAMAGED],
                     (struct tally){ 1, offset });
}

static void give_log_ids(struct sheet *sheet, size_t i, enum log_role role, struct log *log)
{
    for (uint32_t id = (uint32_t)sheet->columns[i].log_ids.count; id < strings_count(&sheet->columns[i].texts); id++) {
        struct slice text = canonical_word(role, strings_slice(&sheet->columns[i].texts, id));
        VEC_PUSH(sheet->columns[i].log_ids, text.length ? strings_intern(&log->strings, text) : ABSENT);
    }
    VEC_EACH(value, sheet->columns[i].values)
        *value = sheet->columns[i].log_ids.items[*value];
}

bool rows_hand_over(struct profile *profile, const struct load_options *options, bool all, struct error *err)
{
    struct log *log = profile->log;
    const struct log_column *times = log->first_time ? NULL : log_column_with_role(log, ROLE_TIME);
    if (times && times->values.count)
        log->first_time = packed_get(&times->values, 0);
    if (!options->take_log_rows || same_text(profile->producer, SPARK_PRODUCER) ||
        (!all && log->row_count < ROWS_PER_HANDOVER))
        return true;
    bool ok = options->take_log_rows(options->context, log, err);
    log_clear_rows(log);
    return ok;
}

static bool commit_lines(void *context, size_t worker, struct error *err)
{
    struct reader *reader = context;
    struct sheet *sheet = reader->sheets[worker];
    struct log *log = reader->profile->log;
    if (!sheet)
        return true;
    if (sheet->failure.kind != ERROR_NONE) {
        *err = sheet->failure;
        return false;
    }
    struct log_column *column = log->columns.items;
    for (size_t i = 0; i < reader->layout->count; i++) {
        if (!reader->layout->columns[i])
            continue;
        if (column->type == LOG_TEXT)
            give_log_ids(sheet, i, column->role, log);
        packed_add_all(&column++->values, sheet->columns[i].values.items, sheet->row_count);
        sheet->columns[i].values.count = 0;
    }
    for (enum skipped kind = 0; kind < SKIPPED_KINDS; kind++) {
        add_to_tally(&reader->skipped[kind], sheet->skipped[kind]);
        sheet->skipped[kind].count = 0;
    }
    log->row_count += sheet->row_count;
    reader->profile->recordings.items[0].event_count += (int64_t)sheet->row_count;
    sheet->row_count = 0;
    return rows_hand_over(reader->profile, reader->options, false, err);
}

static void sheet_free(struct sheet *sheet)
{
    for (size_t i = 0; sheet && i < MOST_CELLS; i++) {
        VEC_FREE(sheet->columns[i].values);
        VEC_FREE(sheet->columns[i].log_ids);
        strings_free(&sheet->columns[i].texts);
    }
    if (sheet) {
        cells_free(&sheet->cells);
        row_free(&sheet->row);
    }
    mem_free(sheet);
}

static void report_skipped(const struct reader *reader)
{
    static const char *const wording[SKIPPED_KINDS] = {
        [SKIPPED_FOREIGN] = "a line that is not a row was skipped",
        [SKIPPED_DAMAGED] = "a row with missing, extra or unreadable cells was dropped",
        [SKIPPED_DIGITS] = "a number has lost digits in a spreadsheet",
    };
    const char *path = profile_text(reader->profile, reader->profile->recordings.items[0].path);
    for (enum skipped kind = 0; kind < SKIPPED_KINDS; kind++)
        if (reader->skipped[kind].count)
            notices_add(&reader->profile->notices,
                        (struct notice){ path, wording[kind], NULL,
                                         kind == SKIPPED_FOREIGN ? NOTICE_DOUBT : NOTICE_DAMAGE,
                                         reader->skipped[kind].count, (int64_t)reader->skipped[kind].first_byte });
}

bool rows_read(struct source *source, const struct layout *layout, const struct load_options *options,
               struct profile *profile, struct error *err)
{
    static const struct line_reader steps = { take_line, commit_lines };
    struct reader reader = { .layout = layout, .options = options, .profile = profile };
    profile_set_producer(profile, layout->producer);
    profile->log = NEW(struct log);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->columns[i])
            log_add_column(profile->log, layout->columns[i]->name, layout->columns[i]->type, layout->columns[i]->role);
    if (profile->log->columns.count < layout->count)
        profile_add_doubt(profile, "columns that DL4J does not write were left out", NULL, 1);
    bool ok =
        lines_read(source, options->block_bytes, &steps, &reader, err) && rows_hand_over(profile, options, true, err);
    report_skipped(&reader);
    for (size_t i = 0; i < LINE_WORKERS; i++)
        sheet_free(reader.sheets[i]);
    return ok;
}
