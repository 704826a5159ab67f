#include "cli/session.h"

#include "analysis/compare.h"
#include "analysis/heading.h"
#include "base/minmax.h"
#include "base/sort.h"
#include "cli/messages.h"
#include "output/data.h"
#include "output/text.h"
#include "output/web/svg_page.h"

#include <unistd.h>

static bool list_files(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    size_t first = 0;
    const char *baseline = options->baseline;
    if (session->compares) {
        if (options->inputs.count != 2)
            return error_set(err, ERROR_USAGE, "compare takes two inputs, A and B; each may be a directory");
        baseline = options->inputs.items[first++];
    }
    if (!options->inputs.count && isatty(STDIN_FILENO))
        return error_set(err, ERROR_USAGE, "name a profile to read; see proftop --help");
    if (!options->inputs.count && !input_files_add(&session->files[INPUT], "-", err))
        return false;
    for (size_t i = first; i < options->inputs.count; i++)
        if (!input_files_add(&session->files[INPUT], options->inputs.items[i], err))
            return false;
    return !baseline || input_files_add(&session->files[BASELINE], baseline, err);
}

static bool check_output(const struct session *session, struct error *err)
{
    const char *output = session->options->output;
    struct input_files rule_files = { 0 };
    VEC_EACH(source, session->options->rules.list)
        if (!source->is_rename)
            VEC_PUSH(rule_files.list, (struct input_file){ .path = source->text });
    bool ok = !output || (input_files_exclude(&session->files[INPUT], output, err) &&
                          input_files_exclude(&session->files[BASELINE], output, err) &&
                          input_files_exclude(&rule_files, output, err));
    input_files_free(&rule_files);
    return ok;
}

bool session_start(struct session *session, struct error *err)
{
    const struct options *options = session->options;
    session->scope = options->scope;
    session->load = (struct load_options){ .step_marker = options->step_marker,
                                           .ranks = options->scope.ranks.count ? &options->scope.ranks : NULL };
    return rules_from_sources(&session->rules, &options->rules, err) && list_files(session, err) &&
           check_output(session, err);
}

bool session_check(struct session *session, const struct profile *profile, struct error *err)
{
    if (session->options->strict && !notices_refuse_damage(&profile->notices, err))
        return false;
    print_notices(&profile->notices);
    return scope_check_steps(&session->scope, profile, err);
}

static bool add_samediff_names(struct session *session, struct error *err)
{
    struct profile *const *profiles = session->profiles;
    bool for_layout = session->options->dl4j_layout && session->format != FORMAT_ARROW;
    if (!for_layout && !(profiles[BASELINE] && compare_needs_samediff_names(profiles[INPUT], profiles[BASELINE])))
        return true;
    return rules_add_source(&session->rules, "samediff", err);
}

bool session_load(struct session *session, struct error *err)
{
    for (int side = BASELINE; side >= INPUT; side--) {
        if (!session->files[side].list.count)
            continue;
        session->profiles[side] = load_profile(&session->files[side], &session->load, err);
        if (!session->profiles[side] || !session_check(session, session->profiles[side], err))
            return false;
    }
    if (!add_samediff_names(session, err))
        return false;
    for (int side = INPUT; side <= BASELINE && session->profiles[side]; side++)
        if (!(session->namings[side] = naming_new(session->profiles[side], &session->rules, err)))
            return false;
    session->query = (struct query){ session->profiles[INPUT], session->namings[INPUT], &session->scope };
    session->baseline = (struct query){ session->profiles[BASELINE], session->namings[BASELINE], &session->scope };
    return true;
}

bool session_is_for_people(const struct session *session)
{
    return session->format == FORMAT_TEXT || session->format == FORMAT_SVG;
}

bool session_add_heading(struct session *session, struct error *err)
{
    return !session_is_for_people(session) || heading_of_query(&session->query, false, &session->page, err);
}

void session_free(struct session *session)
{
    page_free(&session->page);
    for (int side = INPUT; side <= BASELINE; side++) {
        naming_free(session->namings[side]);
        profile_free(session->profiles[side]);
        input_files_free(&session->files[side]);
    }
    rules_free(&session->rules);
}

bool session_choose_columns(const struct options *options, const struct columns *columns, struct column_choice *chosen,
                            size_t *sort, struct error *err)
{
    struct column_choice sorting;
    chosen->count = 0;
    *sort = columns_default_sort(columns);
    if (options->sort && (!column_choice_parse(&sorting, columns, options->sort, err) ||
                          (sorting.count > 1 && !error_set(err, ERROR_USAGE, "name one column"))))
        return error_prefix(err, "--sort");
    *sort = options->sort ? sorting.list[0] : *sort;
    return !options->columns || column_choice_parse(chosen, columns, options->columns, err) ||
           error_prefix(err, "--columns");
}

size_t session_limit(const struct session *session, size_t count)
{
    return session->options->limit == ABSENT ? count : MIN(count, (size_t)session->options->limit);
}

bool session_view(const struct session *session, const struct table *table, struct column_choice *chosen,
                  struct table_view *view, struct error *err)
{
    *view = (struct table_view){ .table = table,
                                 .count = session_limit(session, table->row_count),
                                 .reverse = session->options->reverse,
                                 .chosen = chosen };
    if (!session_choose_columns(session->options, table->columns, chosen, &view->sort, err))
        return false;
    if (view->sort == SIZE_MAX && !view->reverse)
        return true;
    view->order = table_top_rows(table, view->sort, view->reverse, view->count);
    return true;
}

struct csv_style session_csv_style(const struct session *session)
{
    const struct options *options = session->options;
    char usual =
        options->output && (ends_with(options->output, ".tsv") || ends_with(options->output, ".tsv.gz")) ? '\t' : ',';
    return (struct csv_style){ .delimiter = options->delimiter ? options->delimiter : usual,
                               .for_terminal = session->to_terminal };
}

static bool write_page(const struct session *session, const struct table_view *view, struct error *err)
{
    struct output output;
    if (!session_open_output(session, &output, err))
        return false;
    if (session->format == FORMAT_CSV)
        write_csv(output.file, view, session_csv_style(session));
    else if (session->format == FORMAT_JSON)
        write_json(output.file, view);
    else if (session->format == FORMAT_SVG)
        write_svg(output.file, &session->page, view);
    else if (session->format == FORMAT_FOLDED)
        write_folded_stacks(output.file, view);
    else
        write_text(output.file, &session->page, view, session->width, draw_has_colour());
    return output_close(&output, true, err);
}

bool session_open_output(const struct session *session, struct output *output, struct error *err)
{
    end_progress();
    return output_open(output, session->options->output, err);
}

bool session_show(struct session *session, const struct table_view *view, struct error *err)
{
    if (view || !session->page.data)
        return write_page(session, view, err);
    struct column_choice chosen;
    struct table_view own;
    bool ok = session_view(session, session->page.data, &chosen, &own, err) && write_page(session, &own, err);
    mem_free((void *)own.order);
    return ok;
}
