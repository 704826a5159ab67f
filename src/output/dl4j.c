#include "output/dl4j.h"

#include "analysis/compare.h"
#include "base/minmax.h"
#include "base/sort.h"
#include "output/rows.h"

enum { NAME_WIDTH = 30, MOST_CELLS = 17 };

struct heading {
    const char *title;
    int width;
};

static const struct heading summary_headings[] = {
    { "Op Name", NAME_WIDTH },
    { "Op", NAME_WIDTH },
    { "Count", 10 },
    { "Total uS", 10 },
    { "%", 10 },
    { "Min", 10 },
    { "Max", 10 },
    { "Std", 10 },
};

static const struct heading comparison_headings[MOST_CELLS] = {
    { "Op Name", NAME_WIDTH }, { "Op", NAME_WIDTH }, { "Count (1)", 10 }, { "Count (2)", 10 },
    { "Mean Ratio 1/2", 16 },  { "Mean (1)", 13 },   { "Mean (2)", 13 },  { "Total uS (1)", 14 },
    { "Total uS (2)", 14 },    { "% (1)", 12 },      { "% (2)", 12 },     { "Min (1)", 14 },
    { "Min (2)", 14 },         { "Max (1)", 10 },    { "Max (2)", 10 },   { "Std (1)", 10 },
    { "Std (2)", 10 },
};

struct sheet {
    const struct heading *headings;
    size_t column_count;
    VEC(const char *) cells;
    struct arena arena;
};

static void add_text(struct sheet *sheet, const char *text)
{
    VEC_PUSH(sheet->cells, text);
}

static void add_whole(struct sheet *sheet, int64_t value)
{
    add_text(sheet, arena_printf(&sheet->arena, "%lld", (long long)value));
}

static void add_micros(struct sheet *sheet, int64_t ns)
{
    add_whole(sheet, (ns + 500) / 1000);
}

/* Java rounds a half up. The nudge lifts one that a double holds as just under. */
static void add_fraction(struct sheet *sheet, double value)
{
    add_text(sheet,
             arena_printf(&sheet->arena, "%.2f", isfinite(value) ? floor(value * 100 * (1 + 1e-14) + 0.5) / 100 : 0));
}

static struct sheet sheet_new(const struct heading *headings, size_t count)
{
    struct sheet sheet = { .headings = headings, .column_count = count };
    for (size_t i = 0; i < count; i++)
        add_text(&sheet, headings[i].title);
    return sheet;
}

static void write_sheet(FILE *file, struct sheet *sheet, const struct dl4j_layout *layout)
{
    int widths[MOST_CELLS] = { 0 };
    struct buffer line = { 0 };
    for (size_t i = 0; i < sheet->cells.count; i++) {
        size_t column = i % sheet->column_count;
        widths[column] = MAX(MAX(widths[column], sheet->headings[column].width), text_width(sheet->cells.items[i]) + 1);
    }
    for (size_t i = 0; i < sheet->cells.count; i++) {
        size_t column = i % sheet->column_count;
        const char *cell = sheet->cells.items[i];
        if (layout->as_csv) {
            buffer_add(&line, &layout->style.delimiter, column > 0);
            add_csv_text(&line, cell, layout->style);
        } else {
            text_add_visible(&line, cell);
            buffer_printf(&line, "%*s", widths[column] - text_width(cell), "");
        }
        buffer_add(&line, "\n", column + 1 == sheet->column_count);
        write_buffer(file, &line);
    }
    buffer_free(&line);
    VEC_FREE(sheet->cells);
    arena_free(&sheet->arena);
}

static void add_summary_row(struct sheet *sheet, const struct op_row *row)
{
    add_text(sheet, row->name);
    add_text(sheet, row->op);
    add_whole(sheet, row->count);
    add_micros(sheet, row->total_ns);
    add_fraction(sheet, row->pct);
    add_micros(sheet, row->min_ns);
    add_micros(sheet, row->max_ns);
    add_fraction(sheet, row->std_ns / 1000);
}

void write_dl4j_summary(FILE *file, const struct table_view *ops, const struct dl4j_layout *layout)
{
    struct sheet sheet = sheet_new(summary_headings, COUNT_OF(summary_headings));
    for (size_t place = 0; place < ops->count; place++) {
        struct op_row row = ops_row(ops->table, view_row(ops, place));
        add_summary_row(&sheet, &row);
    }
    write_sheet(file, &sheet, layout);
}

/* A's mean over B's; NaN if there is none. */
static double mean_ratio(const struct compare_row *row)
{
    return row->sides[0] && row->sides[1] && row->sides[1]->mean_ns > 0
               ? row->sides[0]->mean_ns / row->sides[1]->mean_ns
               : NAN;
}

static void add_comparison_row(struct sheet *sheet, const struct compare_row *row, bool as_csv)
{
    static const struct op_row zeroes;
    const struct op_row *a = row->sides[0] ? row->sides[0] : &zeroes, *b = row->sides[1] ? row->sides[1] : &zeroes;
    add_text(sheet, row->name);
    add_text(sheet, row->op);
    add_whole(sheet, a->count);
    add_whole(sheet, b->count);
    if (isnan(mean_ratio(row)))
        add_text(sheet, as_csv ? "" : "-");
    else
        add_fraction(sheet, mean_ratio(row));
    add_fraction(sheet, a->mean_ns / 1000);
    add_fraction(sheet, b->mean_ns / 1000);
    add_micros(sheet, a->total_ns);
    add_micros(sheet, b->total_ns);
    add_fraction(sheet, a->pct);
    add_fraction(sheet, b->pct);
    add_micros(sheet, a->min_ns);
    add_micros(sheet, b->min_ns);
    add_micros(sheet, a->max_ns);
    add_micros(sheet, b->max_ns);
    add_fraction(sheet, a->std_ns / 1000);
    add_fraction(sheet, b->std_ns / 1000);
}

struct ranking {
    const struct table *table;
    const struct dl4j_layout *layout;
    int main_side;
};

/* Rows that the main side lacks come last, by name. */
static double rank_of(const struct ranking *ranking, const struct compare_row *row)
{
    const struct op_row *main = row->sides[ranking->main_side];
    double key = !main ? NAN : ranking->layout->order == BY_RATIO ? mean_ratio(row) : (double)main->self_ns;
    return !main ? -INFINITY : isnan(key) ? -1e300 : ranking->layout->reverse ? -key : key;
}

static bool ranks_before(const void *context, uint32_t a, uint32_t b)
{
    const struct ranking *ranking = context;
    const struct compare_row *first = TABLE_ROW(ranking->table, struct compare_row, a),
                             *second = TABLE_ROW(ranking->table, struct compare_row, b);
    double key = rank_of(ranking, first), other = rank_of(ranking, second);
    return key != other ? key > other : strcmp(first->name, second->name) < 0;
}

static void write_names(FILE *file, const struct dl4j_layout *layout)
{
    struct buffer lines = { 0 };
    for (int side = 0; side < 2; side++) {
        buffer_printf(&lines, "%d = ", side + 1);
        text_add_visible(&lines, layout->names[side] ? layout->names[side] : side ? "Profile 2" : "Profile 1");
        buffer_add_char(&lines, '\n');
    }
    write_buffer(file, &lines);
    buffer_free(&lines);
}

void write_dl4j_comparison(FILE *file, const struct table *comparison, const struct dl4j_layout *layout)
{
    struct ranking ranking = { comparison, layout, layout->order == BY_SECOND_PCT };
    uint32_t *order = order_new(comparison->row_count);
    size_t place = 0, count = MIN(comparison->row_count, layout->limit);
    sort_order(order, comparison->row_count, ranks_before, &ranking);
    if (!layout->as_csv)
        write_names(file, layout);
    struct sheet sheet = sheet_new(comparison_headings, COUNT_OF(comparison_headings));
    for (; place < count &&
           (layout->as_csv || TABLE_ROW(comparison, struct compare_row, order[place])->sides[ranking.main_side]);
         place++)
        add_comparison_row(&sheet, TABLE_ROW(comparison, struct compare_row, order[place]), layout->as_csv);
    write_sheet(file, &sheet, layout);
    if (place < count) {
        fprintf(file, " *** Operations not in profile %d but in profile %d ***\n", ranking.main_side + 1,
                2 - ranking.main_side);
        sheet = sheet_new(summary_headings, COUNT_OF(summary_headings));
        for (; place < count; place++)
            add_summary_row(&sheet, TABLE_ROW(comparison, struct compare_row, order[place])->sides[!ranking.main_side]);
        write_sheet(file, &sheet, layout);
    }
    mem_free(order);
}
