/* The commands about the spans of one profile. */
#include "cli/commands.h"

#include "analysis/calls.h"
#include "analysis/hist.h"
#include "analysis/info.h"
#include "analysis/timeline/describe.h"
#include "analysis/tree.h"
#include "base/sort.h"
#include "output/dl4j.h"

static bool load_with_heading(struct session *session, struct error *err)
{
    return session_load(session, err) && session_add_heading(session, err);
}

static bool show_as_dl4j(struct session *session, const struct table *table, struct error *err)
{
    struct column_choice chosen;
    struct table_view view;
    struct output output;
    bool ok = session_view(session, table, &chosen, &view, err) && session_open_output(session, &output, err);
    if (ok) {
        write_dl4j_summary(
            output.file, &view,
            &(struct dl4j_layout){ .as_csv = session->format == FORMAT_CSV, .style = session_csv_style(session) });
        ok = output_close(&output, true, err);
    }
    mem_free((void *)view.order);
    return ok;
}

static bool show_ops(struct session *session, struct error *err)
{
    struct table *table = session_add_heading(session, err) ? ops_table(&session->query, err) : NULL;
    if (!table)
        return false;
    ops_add_percentiles(table);
    if (session->query.profile->log)
        page_line(&session->page, TONE_WARNING, "! A memory log has no ops; try proftop memory or proftop columns");
    page_main_table(&session->page, table);
    return session->options->dl4j_layout ? show_as_dl4j(session, table, err) : session_show(session, NULL, err);
}

bool run_ops(struct session *session, struct error *err)
{
    return session_load(session, err) && show_ops(session, err);
}

bool run_first_table(struct session *session, struct error *err)
{
    if (!session_load(session, err))
        return false;
    const struct profile *profile = session->query.profile;
    if (!profile_span_count(profile, SIDE_HOST) && !profile_span_count(profile, SIDE_DEVICE) && !session->scope.kinds &&
        (profile->series.list.count || profile->log))
        return profile->series.list.count ? show_memory(session, err) : show_columns(session, err);
    if (session->baseline.profile)
        return show_comparison(session, err);
    if (!session->options->by)
        session->scope.by = ops_first_key(&session->query);
    return show_ops(session, err);
}

bool run_calls(struct session *session, struct error *err)
{
    struct table *table = load_with_heading(session, err) ? calls_table(&session->query, err) : NULL;
    if (table)
        page_main_table(&session->page, table);
    return table && session_show(session, NULL, err);
}

/* The options that choose rows choose them from the op table, and each chosen row gets all its bins. */
bool run_hist(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    struct table *ops = load_with_heading(session, err) ? ops_table(&session->query, err) : NULL;
    if (!ops)
        return false;
    page_own(&session->page, ops);
    bool for_people = session_is_for_people(session);
    size_t ops_sort =
        options->sort ? columns_find(&op_columns, slice_of(options->sort)) : columns_default_sort(&op_columns);
    if (for_people || options->sort)
        ops_add_percentiles(ops);
    uint32_t *order = table_top_rows(ops, ops_sort, options->reverse, session_limit(session, ops->row_count));
    struct hist_request request = { options->bins == ABSENT ? USUAL_BINS : (size_t)options->bins,
                                    options->of_value,
                                    for_people,
                                    for_people,
                                    !for_people,
                                    400 };
    hist_describe(ops, order, session_limit(session, ops->row_count), &request, &session->page);
    mem_free(order);
    if (for_people)
        return session_show(session, NULL, err);
    struct column_choice chosen = { 0 };
    return (!options->columns || column_choice_parse(&chosen, &hist_columns, options->columns, err)) &&
           session_show(session,
                        &(struct table_view){ session->page.data, NULL, session->page.data->row_count, SIZE_MAX, false,
                                              &chosen },
                        err);
}

bool run_tree(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    struct table *table =
        load_with_heading(session, err) ? tree_table(&session->query, NULL, options->invert, err) : NULL;
    if (!table)
        return false;
    page_main_table(&session->page, table);
    struct column_choice chosen;
    struct table_view view = { .table = table, .reverse = options->reverse, .chosen = &chosen };
    if (!session_choose_columns(options, &tree_columns, &chosen, &view.sort, err))
        return false;
    size_t count;
    uint32_t *order = tree_first_rows(table, view.sort, view.reverse, session_limit(session, table->row_count), &count);
    for (size_t i = 0; i < count; i++) {
        order[view.count] = order[i];
        view.count +=
            options->depth == ABSENT || TABLE_ROW(table, struct tree_row, order[view.count])->depth < options->depth;
    }
    view.order = order;
    view.count = session_limit(session, view.count);
    bool ok = session_show(session, &view, err);
    mem_free(order);
    return ok;
}

bool run_timeline(struct session *session, struct error *err)
{
    enum { MOST_SVG_LINES = 2000 };
    const struct options *options = session->options;
    struct timeline_request request = {
        .depth = options->depth == ABSENT ? USUAL_LANE_DEPTH : (uint32_t)options->depth,
        .page_ns = options->page_ns == ABSENT ? 0 : options->page_ns,
        .most_lines = options->limit != ABSENT        ? (size_t)options->limit
                      : session->format == FORMAT_SVG ? MOST_SVG_LINES
                                                      : 0,
        .with_pictures = session_is_for_people(session),
    };
    return load_with_heading(session, err) && timeline_describe(&session->query, &request, &session->page, err) &&
           session_show(session, NULL, err);
}

bool run_info(struct session *session, struct error *err)
{
    if (!session_load(session, err))
        return false;
    info_describe(&session->query, &session->page);
    page_title(&session->page, "Notices");
    notices_describe(session->query.profile, &session->page);
    return session_show(session, NULL, err);
}
