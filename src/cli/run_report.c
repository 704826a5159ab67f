#include "cli/commands.h"

#include "analysis/hist.h"
#include "analysis/timeline/describe.h"
#include "output/web/html.h"

static const int64_t USUAL_PAGE_NS = INT64_C(1000000000) * 60 * 20;

bool run_report(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    if (session->to_terminal)
        return error_set(err, ERROR_USAGE, "name the page to write, as in -o report.html");
    if (!session_load(session, err))
        return false;
    struct report_request request = {
        .baseline = session->baseline.profile ? &session->baseline : NULL,
        .names = { options->names[0], options->names[1] },
        .keeps_key = options->by != NULL,
        .row_limit = options->limit == ABSENT ? 0 : (size_t)options->limit,
        .bins = options->bins == ABSENT ? USUAL_BINS : (size_t)options->bins,
        .page_ns = options->page_ns == ABSENT ? USUAL_PAGE_NS : options->page_ns,
        .depth = options->depth == ABSENT ? USUAL_LANE_DEPTH : (uint32_t)options->depth,
    };
    struct report report = { 0 };
    struct output output;
    bool ok = report_build(&report, &session->query, &request, err) && session_open_output(session, &output, err);
    if (ok) {
        write_html(output.file, &report);
        ok = output_close(&output, true, err);
    }
    report_free(&report);
    return ok;
}
