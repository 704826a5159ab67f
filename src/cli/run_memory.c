/* The commands about series and logs. */
#include "cli/commands.h"

#include "analysis/allocations.h"
#include "analysis/columns.h"
#include "analysis/memory.h"

enum { SPARKLINE_POINTS = 960, SVG_POINTS = 880, MOST_TEXT_CHARTS = 2 };

static bool show_series(struct session *session, struct table *series, struct error *err)
{
    struct column_choice chosen;
    struct table_view view;
    memory_describe_growth(series, &session->page);
    page_main_table(&session->page, series);
    bool ok = session_view(session, series, &chosen, &view, err);
    if (ok && (session->format == FORMAT_SVG || (session->format == FORMAT_TEXT && view.count <= MOST_TEXT_CHARTS)))
        memory_add_charts(&session->query, series, view.order, view.count, SVG_POINTS, &session->page);
    ok = ok && session_show(session, &view, err);
    mem_free((void *)view.order);
    return ok;
}

bool show_memory(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    bool groups = options->by && options->command;
    if (!session_add_heading(session, err))
        return false;
    struct table *table =
        groups ? allocations_table(&session->query, options->by, err)
               : memory_table(&session->query,
                              session->format == FORMAT_TEXT && !options->samples ? SPARKLINE_POINTS : 0, err);
    if (!table)
        return false;
    if (!groups && !options->samples)
        return show_series(session, table, err);
    page_main_table(&session->page, groups ? table : samples_table(&session->query, page_own(&session->page, table)));
    return session_show(session, NULL, err);
}

bool run_memory(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    if (options->by && options->samples)
        return error_set(err, ERROR_USAGE, "--by and --samples make different tables; give one of them");
    if ((options->by || options->samples) && session->format == FORMAT_SVG)
        return error_set(err, ERROR_USAGE, "--by and --samples make tables, which have no SVG");
    return session_load(session, err) && show_memory(session, err);
}

bool show_columns(struct session *session, struct error *err)
{
    struct table *table = session_add_heading(session, err) ? columns_table(&session->query, err) : NULL;
    struct column_choice chosen;
    struct table_view view;
    if (!table)
        return false;
    page_main_table(&session->page, table);
    bool ok = session_view(session, table, &chosen, &view, err);
    for (size_t place = 0; ok && session_is_for_people(session) && !chosen.count && place < view.count; place++)
        column_describe(table, view_row(&view, place), &session->page);
    ok = ok && session_show(session, &view, err);
    mem_free((void *)view.order);
    return ok;
}

bool run_columns(struct session *session, struct error *err)
{
    return session_load(session, err) && show_columns(session, err);
}
