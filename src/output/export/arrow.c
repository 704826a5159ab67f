/* A saved profile in Arrow. Its first columns are for other tools, with names after rules; proftop reads the rest. */
#include "output/export/profile.h"

#include "arrow/writer.h"
#include "base/minmax.h"
#include "base/progress.h"
#include "base/text.h"
#include "output/export/plan.h"

enum { BATCH_ROWS = 16384 };
enum readable {
    NAME,
    OP,
    KIND,
    LANE,
    SHAPE,
    DICTIONARY_COUNT,
    STEP = DICTIONARY_COUNT,
    RANK,
    IS_CALL,
    LEVEL,
    READABLE_COUNT
};

struct exporter {
    const struct export_plan *plan;
    struct arrow_schema schema;
    struct arrow_writer *writer;
    struct strings dictionaries[DICTIONARY_COUNT];
    int64_t *indexes[DICTIONARY_COUNT]; /* by new label id, then series id; for a lane or shape, by its new id */
    struct buffer text;
    int64_t saved[SAVED_FIELD_COUNT][BATCH_ROWS], cells[BATCH_ROWS];
    size_t row_count;
};

static struct slice dictionary_text(void *context, int64_t id)
{
    return strings_slice(context, (uint32_t)id + 1);
}

static int64_t intern(struct exporter *exporter, enum readable column, const char *text)
{
    exporter->text.length = 0;
    text_add_clean(&exporter->text, text, KEEP_ESCAPABLE_CONTROLS);
    return *text ? (int64_t)strings_intern(&exporter->dictionaries[column], buffer_slice(&exporter->text)) - 1 : ABSENT;
}

static void make_dictionaries(struct exporter *exporter)
{
    const struct export_plan *plan = exporter->plan;
    const struct naming *naming = plan->selection->naming;
    size_t label_count = plan->labels.old_ids.count, name_count = label_count + plan->series.old_ids.count;
    for (enum readable column = NAME; column < DICTIONARY_COUNT; column++)
        exporter->indexes[column] = NEW_ARRAY(int64_t, column == LANE    ? plan->lanes.old_ids.count
                                                       : column == SHAPE ? plan->shapes.old_ids.count
                                                                         : name_count);
    for (size_t i = 0; i < name_count; i++) {
        struct named_label label = { 0 };
        if (i < label_count)
            label = naming_label(naming, plan->labels.old_ids.items[i]);
        else
            label.name = plan->profile->series.list.items[plan->series.old_ids.items[i - label_count]].name;
        exporter->indexes[NAME][i] = intern(exporter, NAME, naming_text(naming, label.name));
        exporter->indexes[OP][i] = intern(exporter, OP, naming_text(naming, label.op));
        exporter->indexes[KIND][i] = intern(exporter, KIND, i < label_count ? kind_names[label.kind] : "sample");
    }
    const struct tracks *tracks = &plan->selection->naming->tracks;
    for (size_t i = 0; i < plan->lanes.old_ids.count; i++)
        exporter->indexes[LANE][i] =
            intern(exporter, LANE, tracks->list[tracks->of_lane[plan->lanes.old_ids.items[i]]].name);
    for (size_t i = 0; i < plan->shapes.old_ids.count; i++)
        exporter->indexes[SHAPE][i] =
            intern(exporter, SHAPE, profile_text(plan->profile, plan->shapes.old_ids.items[i]));
}

static void make_schema(struct exporter *exporter, struct buffer *header)
{
    static const char *const readable_names[READABLE_COUNT] = { "name", "op",   "kind",    "lane", "shape",
                                                                "step", "rank", "is_call", "level" };
#define X(id, column, width) { .name = (column), .type = ARROW_INTEGER, .width_bytes = (width) },
    static const struct arrow_field saved_fields[] = { SAVED_FIELDS(X) };
#undef X
    for (enum readable column = NAME; column < READABLE_COUNT; column++) {
        struct arrow_field field = { .name = readable_names[column], .type = ARROW_INTEGER, .width_bytes = 8 };
        if (column < DICTIONARY_COUNT)
            field = (struct arrow_field){ field.name, ARROW_TEXT, 4, .index_bytes = column == KIND ? 1 : 4,
                                          .dictionary_id = column };
        field.type = column == IS_CALL ? ARROW_BOOLEAN : column == LEVEL ? ARROW_REAL : field.type;
        if (column != LEVEL || exporter->plan->uses[SAVED_SERIES])
            VEC_PUSH(exporter->schema.fields, field);
    }
    for (size_t field = 0; field < SAVED_FIELD_COUNT; field++)
        if (exporter->plan->uses[field])
            VEC_PUSH(exporter->schema.fields, saved_fields[field]);
    export_write_header(exporter->plan, header);
    VEC_PUSH(
        exporter->schema.notes,
        (struct arrow_note){ SAVED_VERSION_KEY, slice_of(arena_printf(&exporter->schema.arena, "%d", SAVED_VERSION)) });
    VEC_PUSH(exporter->schema.notes, (struct arrow_note){ SAVED_HEADER_KEY, buffer_slice(header) });
}

static const struct series *series_of(const struct exporter *exporter, size_t row)
{
    return &exporter->plan->profile->series.list
                .items[exporter->plan->series.old_ids.items[exporter->saved[SAVED_SERIES][row]]];
}

static inline int64_t readable_cell(const struct exporter *exporter, enum readable column, size_t row)
{
    const struct export_plan *plan = exporter->plan;
    int64_t label = exporter->saved[SAVED_LABEL][row];
    if (column <= KIND)
        return exporter->indexes[column][label != ABSENT ? label
                                                         : (int64_t)plan->labels.old_ids.count +
                                                               exporter->saved[SAVED_SERIES][row]];
    int64_t id = exporter->saved[column == SHAPE ? SAVED_SHAPE : column == STEP ? SAVED_STEP : SAVED_LANE][row];
    if (column == LANE || column == SHAPE)
        return id == ABSENT ? ABSENT : exporter->indexes[column][id];
    if (column == STEP)
        return id == ABSENT ? ABSENT : plan->profile->steps.items[plan->steps.old_ids.items[id]].number;
    if (column == RANK)
        return plan->profile->recordings
            .items[label == ABSENT ? series_of(exporter, row)->recording
                                   : plan->profile->lanes.items[plan->lanes.old_ids.items[id]].recording]
            .rank;
    if (column == IS_CALL)
        return label != ABSENT && !(exporter->saved[SAVED_FLAGS][row] & SPAN_FOLDED);
    int64_t bits = ABSENT;
    if (label == ABSENT)
        memcpy(&bits, &(double){ series_real(series_of(exporter, row), exporter->saved[SAVED_VALUE][row]) },
               sizeof bits);
    return bits;
}

static void flush_batch(struct exporter *exporter)
{
#pragma GCC unroll 16
    for (enum readable column = NAME; column < READABLE_COUNT; column++) {
        if (column == LEVEL && !exporter->plan->uses[SAVED_SERIES])
            break;
        for (size_t row = 0; row < exporter->row_count; row++)
            exporter->cells[row] = readable_cell(exporter, column, row);
        arrow_write_column(exporter->writer, exporter->cells, exporter->row_count, NULL, NULL);
    }
    for (size_t field = 0; field < SAVED_FIELD_COUNT; field++)
        if (exporter->plan->uses[field])
            arrow_write_column(exporter->writer, exporter->saved[field], exporter->row_count, NULL, NULL);
    arrow_end_batch(exporter->writer, exporter->row_count);
    exporter->row_count = 0;
}

static void add_lane(struct exporter *exporter, uint32_t l)
{
    enum { AT_ONCE = 2048 };
    uint32_t spans[AT_ONCE];
    for (uint32_t i = 0, end = exporter->plan->profile->lanes.items[l].count; i < end && !cancel_requested();) {
        size_t count = 0;
        for (size_t room = MIN(AT_ONCE, BATCH_ROWS - exporter->row_count); i < end && count < room; i++) {
            spans[count] = i;
            count += export_keeps(exporter->plan, l, i);
        }
        for (enum saved_field field = 0; field < SAVED_FIELD_COUNT; field++)
            if (exporter->plan->uses[field] || field == SAVED_SHAPE || field == SAVED_STEP || field == SAVED_FLAGS)
                export_span_field(exporter->plan, l, spans, count, field, exporter->saved[field] + exporter->row_count);
        exporter->row_count += count;
        if (exporter->row_count == BATCH_ROWS)
            flush_batch(exporter);
    }
}

static void add_samples(struct exporter *exporter, const struct sample_run *run)
{
    for (size_t i = run->first; i < run->end; i++) {
        int64_t cells[SAVED_FIELD_COUNT];
        export_sample_row(exporter->plan, run->series, i, cells);
        for (size_t field = 0; field < SAVED_FIELD_COUNT; field++)
            exporter->saved[field][exporter->row_count] = cells[field];
        exporter->row_count += cells[SAVED_VALUE] != ABSENT;
        if (exporter->row_count == BATCH_ROWS)
            flush_batch(exporter);
    }
}

bool export_arrow(FILE *file, const struct query *query, struct error *err)
{
    struct export_plan *plan = export_plan_new(query, err);
    if (!plan)
        return false;
    struct exporter *exporter = NEW(struct exporter);
    struct buffer header = { 0 };
    exporter->plan = plan;
    make_schema(exporter, &header);
    make_dictionaries(exporter);
    exporter->writer = arrow_writer_new(file, &exporter->schema);
    for (enum readable column = NAME; column < DICTIONARY_COUNT; column++)
        arrow_write_dictionary(exporter->writer, column, exporter->dictionaries[column].texts.count, dictionary_text,
                               &exporter->dictionaries[column]);
    VEC_EACH(lane, plan->lanes.old_ids)
        if (!ferror(file))
            add_lane(exporter, *lane);
    VEC_EACH(run, plan->samples)
        add_samples(exporter, run);
    flush_batch(exporter);
    bool ok = arrow_writer_finish(exporter->writer, err) && cancel_check(err);
    for (enum readable column = NAME; column < DICTIONARY_COUNT; column++) {
        strings_free(&exporter->dictionaries[column]);
        mem_free(exporter->indexes[column]);
    }
    arrow_schema_free(&exporter->schema);
    buffer_free(&exporter->text);
    buffer_free(&header);
    mem_free(exporter);
    export_plan_free(plan);
    return ok;
}
