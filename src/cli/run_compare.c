#include "cli/commands.h"

#include "analysis/compare_story.h"
#include "cli/messages.h"
#include "output/dl4j.h"

static bool read_dl4j_order(const char *sort, enum dl4j_order *order, struct error *err)
{
    static const char *const names[] = { "a_pct", "b_pct", "ratio" };
    for (*order = BY_FIRST_PCT; sort && *order <= BY_RATIO; ++*order)
        if (same_text(sort, names[*order]))
            return true;
    return !sort || error_set(err, ERROR_USAGE, "--sort: with --layout dl4j, the orders are a_pct, b_pct and ratio");
}

static bool show_as_dl4j(const struct session *session, const struct table *table, struct error *err)
{
    const struct options *options = session->options;
    struct dl4j_layout layout = { session->format == FORMAT_CSV,
                                  session_csv_style(session),
                                  BY_FIRST_PCT,
                                  options->reverse,
                                  session_limit(session, table->row_count),
                                  { options->names[0], options->names[1] } };
    struct output output;
    if (!read_dl4j_order(options->sort, &layout.order, err) || !session_open_output(session, &output, err))
        return false;
    write_dl4j_comparison(output.file, table, &layout);
    return output_close(&output, true, err);
}

bool show_comparison(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    for (int side = INPUT; side <= BASELINE; side++) {
        const struct profile *profile = session->profiles[side];
        if (!profile->lanes.count)
            return error_set(err, ERROR_FORMAT, "%s: has no spans to compare",
                             profile_text(profile, profile->recordings.items[0].path));
    }
    struct table *table =
        compare_table((struct query[]){ session->baseline, session->query }, options->by || options->dl4j_layout, err);
    if (!table)
        return false;
    compare_describe(table, options->names, &session->page);
    page_main_table(&session->page, table);
    if (!(options->dl4j_layout ? show_as_dl4j(session, table, err) : session_show(session, NULL, err)))
        return false;
    struct buffer why = { 0 };
    session->tripped = !isnan(options->fail_over_pct) && compare_exceeds(table, options->fail_over_pct, &why);
    if (session->tripped)
        tell_user(buffer_text(&why));
    buffer_free(&why);
    return true;
}

bool run_compare(struct session *session, struct error *err)
{
    return session_load(session, err) && show_comparison(session, err);
}
