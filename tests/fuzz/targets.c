#include "targets.h"

#include "../unit/support.h"

#include "analysis/report.h"
#include "analysis/span_details.h"
#include "analysis/tree.h"
#include "base/minmax.h"
#include "base/parallel.h"
#include "cli/options.h"
#include "output/export/profile.h"
#include "output/text.h"
#include "output/web/html.h"

#include <stdlib.h>

static void analyse(const struct profile *profile, FILE *sink)
{
    struct error err;
    struct naming *naming = plain_naming(profile);
    struct query query = { profile, naming, &(struct scope){ 0 } };
    struct report report = { 0 };
    if (report_build(&report, &query,
                     &(struct report_request){ .baseline = &query, .row_limit = 3, .bins = 4, .depth = 1 }, &err)) {
        write_html(sink, &report);
        for (size_t i = 0; i < report.section_count; i++)
            write_text(sink, &report.sections[i].page, NULL, 40, false);
    }
    if (profile->lanes.count)
        span_details(&query, "", (struct span_ref){ 0, 0 }, &report.heading);
    report_free(&report);
    table_free(tree_table(&query, NULL, true, &err));
    naming_free(naming);
}

/* Whatever proftop saves, it must be able to open. */
static void check_export(const struct profile *profile, bool as_arrow)
{
    struct error err;
    struct naming *naming = plain_naming(profile);
    char *bytes;
    size_t length;
    FILE *file = open_memstream(&bytes, &length);
    bool saved =
        (as_arrow ? export_arrow : export_trace)(file, &(struct query){ profile, naming, &(struct scope){ 0 } }, &err);
    fclose(file);
    struct profile *reopened =
        saved ? load_text((struct slice){ bytes, length }, &(struct load_options){ 0 }, &err) : NULL;
    if (saved && (!reopened || reopened->notices.list.count || reopened->lanes.count != profile->lanes.count)) {
        fprintf(stderr, "an export does not open as it was: %s\n", reopened ? "" : err.text);
        abort();
    }
    profile_free(reopened);
    naming_free(naming);
    free(bytes);
}

/* Most inputs only load, since the analyses cost a hundred times as much. */
static void fuzz_reader(struct slice input)
{
    struct error err;
    struct profile *profile =
        load_text(input, &(struct load_options){ .keep_text = true, .block_bytes = 64 + input.length % 512 }, &err);
    FILE *sink = profile && input.length % 4 == 0 ? fopen("/dev/null", "we") : NULL;
    if (sink) {
        analyse(profile, sink);
        fclose(sink);
    }
    if (profile && !profile->log && input.length % 4 == 1)
        check_export(profile, input.length % 8 == 1);
    profile_free(profile);
}

static void fuzz_rules(const char *text)
{
    struct rules rules = { 0 };
    struct error err;
    struct buffer scratch[2] = { { 0 }, { 0 } };
    if (rules_add_text(&rules, "fuzz", text, &err) || rules_add_typed(&rules, text, &err)) {
        struct matcher *matcher = matcher_new();
        rules_rewrite(&rules, RULE_NAME, matcher, slice_of("void layers.12::kernel<float>(\xFF größe)"), scratch);
        matcher_finish(matcher, NULL);
    }
    buffer_free(&scratch[0]);
    buffer_free(&scratch[1]);
    rules_free(&rules);
}

static void fuzz_options(char *text)
{
    char *argv[16] = { "proftop" };
    int argc = 1;
    while (text && argc + 1 < (int)COUNT_OF(argv))
        argv[argc++] = strsep(&text, "\n");
    struct options options;
    struct error err;
    struct buffer described = { 0 };
    if (options_parse(&options, argc, argv, &err))
        scope_describe(&options.scope, &described);
    buffer_free(&described);
    options_free(&options);
}

bool fuzz_one(const char *target, struct slice input)
{
    enum { MEMORY_LIMIT_BYTES = 1 << 30 };
    struct buffer text = { 0 };
    bool known = true;
    mem_set_limit(MEMORY_LIMIT_BYTES);
    parallel_set_workers(1);
    buffer_add(&text, input.bytes, input.length);
    buffer_text(&text);
    if (same_text(target, "rules"))
        fuzz_rules(text.bytes);
    else if (same_text(target, "options"))
        fuzz_options(text.bytes);
    else if ((known = strstr("trace log spark arrow", target) !=
                      NULL)) /* they differ in their seeds: a format is told by content */
        fuzz_reader(input);
    buffer_free(&text);
    return known;
}
