#include "cli/commands.h"

#include "analysis/calls.h"
#include "analysis/log_rows.h"
#include "cli/messages.h"
#include "output/export/log.h"
#include "output/export/profile.h"
#include "output/export/spark.h"

static bool take_log_rows(void *context, const struct log *rows, struct error *err)
{
    return log_export_add(context, rows, NULL, err);
}

static bool convert_to_csv(struct session *session, struct error *err)
{
    session->scope.sides = scope_sides(&session->scope, ALL_SIDES);
    struct table *table = calls_table(&session->query, err);
    if (table)
        page_main_table(&session->page, table);
    return table && session_show(session, NULL, err);
}

static bool convert_spans(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    enum format format = session->format;
    struct output output;
    if (options->split != ABSENT || options->dl4j_layout)
        return error_set(err, ERROR_USAGE, "--split and --layout dl4j are for memory logs, and this input is from %s",
                         session->query.profile->producer);
    if (format == FORMAT_CSV)
        return convert_to_csv(session, err);
    end_progress();
    if (!(format == FORMAT_SPARK ? output_open_folder : output_open)(&output, options->output, err))
        return false;
    bool written = format == FORMAT_SPARK
                       ? export_spark(&output, &session->query, session_csv_style(session).delimiter, err)
                   : format == FORMAT_DURATIONS ? export_durations(output.file, &session->query, err)
                   : format == FORMAT_JSON      ? export_trace(output.file, &session->query, err)
                                                : export_arrow(output.file, &session->query, err);
    return output_close(&output, written, err);
}

static bool check_request(const struct session *session, struct error *err)
{
    const struct options *options = session->options;
    bool has_path = options->output && !same_text(options->output, "-");
    if (session->format == FORMAT_ARROW && session->to_terminal)
        return error_set(err, ERROR_USAGE, "Arrow is not for a terminal; name a file with -o");
    if ((session->format == FORMAT_SPARK || options->split != ABSENT) && !has_path)
        return error_set(err, ERROR_USAGE, "this writes a directory; name it with -o");
    if (options->columns && session->format != FORMAT_CSV)
        return error_set(err, ERROR_USAGE, "--columns is for spans as CSV; a log's columns are chosen with -e");
    return options->split == ABSENT || session->format == FORMAT_ARROW ||
           error_set(err, ERROR_USAGE, "--split writes Arrow files");
}

/* A log streams through, unless a range needs its start to be known first. */
bool run_convert(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    if (!check_request(session, err))
        return false;
    bool suits_logs = session->format == FORMAT_ARROW || session->format == FORMAT_CSV;
    struct log_export_request request = { options->output,
                                          session->format == FORMAT_CSV,
                                          options->dl4j_layout,
                                          options->split == ABSENT ? 0 : (size_t)options->split,
                                          session_csv_style(session),
                                          options->scope.filter };
    struct log_export *export = log_export_new(&request);
    session->load.keep_text = session->format == FORMAT_JSON;
    session->load.context = export;
    if (suits_logs && !options->scope.has_from && !options->scope.has_to)
        session->load.take_log_rows = take_log_rows;
    bool ok = session_load(session, err);
    const struct log *log = ok ? session->query.profile->log : NULL;
    if (log && !suits_logs) {
        ok = error_set(err, ERROR_USAGE, "a log converts to Arrow or CSV");
    } else if (log && !session->load.take_log_rows) {
        uint8_t *kept = log_rows_in_scope(&session->query);
        ok = log_export_add(export, log, kept, err);
        mem_free(kept);
    }
    bool kept_log = log_export_finish(export, ok && log, err);
    return log ? kept_log : ok && convert_spans(session, err);
}
