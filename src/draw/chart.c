#include "draw/chart.h"

#include "base/minmax.h"
#include "draw/glyphs.h"
#include "draw/ticks.h"

enum {
    PLOT_ROWS = 5,
    AXIS_WIDTH = 11,
    HEAT_LABEL_WIDTH = 7,
};

void draw_bar(struct canvas canvas, double share, unsigned style)
{
    int eighths = (int)lround(CLAMP(share, 0, 1) * canvas.width * 8);
    canvas_fill(canvas, 0, 0, eighths / 8, glyph(FULL_BLOCK, '#'), style);
    if (eighths % 8)
        canvas_put(canvas, eighths / 8, 0, glyph(FULL_BLOCK + 8 - (uint32_t)eighths % 8, eighths % 8 < 4 ? '.' : '+'),
                   style);
}

void draw_signed_bar(struct canvas canvas, double share)
{
    int half = (canvas.width - 1) / 2, halves = (int)lround(CLAMP(-share, 0, 1) * half * 2);
    canvas_put(canvas, half, 0, glyph(VERTICAL, '|'), STYLE_DIM);
    draw_bar(canvas_part(canvas, half + 1, 0, half, 1), share, COLOUR_RED);
    canvas_fill(canvas, half - halves / 2, 0, halves / 2, glyph(FULL_BLOCK, '#'), COLOUR_GREEN);
    if (halves % 2)
        canvas_put(canvas, half - halves / 2 - 1, 0, glyph(RIGHT_HALF, '.'), COLOUR_GREEN);
}

struct cell stack_cell(size_t part)
{
    const struct cell cells[] = { { glyph(FULL_BLOCK, '#'), 0, COLOUR_GREEN },
                                  { glyph(LIGHT_SHADE + 2, '='), 0, COLOUR_MAGENTA },
                                  { glyph(LIGHT_SHADE + 1, '+'), 0, COLOUR_CYAN },
                                  { glyph(LIGHT_SHADE, '.'), 0, STYLE_DIM } };
    return cells[part % COUNT_OF(cells)];
}

static void draw_stack(struct canvas canvas, const struct chart *chart)
{
    double sum = 0;
    for (size_t part = 0, x = 0; part < chart->count && chart->y_max > 0; part++) {
        sum += chart->values[part];
        size_t end = (size_t)lround(fmin(sum / chart->y_max, 1) * canvas.width);
        canvas_fill(canvas, (int)x, 0, (int)(end - x), stack_cell(part).character, stack_cell(part).style);
        x = end;
    }
}

/* Any level shows at least a line; a count of 0 shows nothing. */
static int eighths_of(const struct chart *chart, double value, int rows)
{
    if (isnan(value) || (chart->kind != CHART_LEVELS && value == 0))
        return 0;
    double share = chart->y_max > chart->y_min ? (value - chart->y_min) / (chart->y_max - chart->y_min) : 0;
    return (int)fmax(round(fmin(share, 1) * rows * 8), 1);
}

static void draw_columns(struct canvas canvas, const struct chart *chart)
{
    for (int x = 0; x < canvas.width; x++) {
        int eighths = eighths_of(chart, chart_peak_in(chart, (size_t)x, (size_t)canvas.width), canvas.height);
        for (int y = canvas.height - 1; eighths > 0; y--, eighths -= 8) {
            int filled = MIN(eighths, 8);
            canvas_put(canvas, x, y, glyph(FULL_BLOCK - 8 + (uint32_t)filled, " _.,-=+*#"[filled]), COLOUR_CYAN);
        }
    }
}

void draw_small_chart(struct canvas canvas, const struct chart *chart)
{
    enum { WIDEST_POINT = 4 };
    canvas = canvas_part(
        canvas, 0, 0,
        chart->kind == CHART_STACK ? canvas.width : (int)MIN((size_t)canvas.width, chart->count * WIDEST_POINT), 1);
    if (chart->kind == CHART_STACK)
        draw_stack(canvas, chart);
    else
        draw_columns(canvas, chart);
}

void draw_ruler(struct canvas canvas, double low, double high, enum unit unit, unsigned style)
{
    struct ticks ticks = fitting_ticks(low, high, unit, canvas.width, 1);
    canvas_fill(canvas, 0, 0, canvas.width, glyph(HORIZONTAL, '-'), style);
    for (size_t i = 0; i < ticks.count; i++) {
        int x = MIN((int)(ticks.share[i] * canvas.width), canvas.width - 1);
        if (x + 1 + text_width(ticks.label[i].text) > canvas.width)
            break;
        canvas_put(canvas, x, 0, glyph(TICK_UP, '|'), style);
        canvas_put(canvas, canvas_text(canvas, x + 1, 0, ticks.label[i].text, 0), 0, ' ', 0);
    }
}

static void draw_right_aligned(struct canvas canvas, int end_x, int y, const char *text, unsigned style)
{
    canvas_text(canvas, MAX(end_x - text_width(text), 0), y, text, style);
}

void draw_levels(struct canvas axis, struct canvas plot, const struct chart *chart)
{
    for (int y = 0; y < plot.height; y++) {
        bool is_bottom = y == plot.height - 1 && y > 0,
             labelled = y == 0 || is_bottom || (y % 4 == 0 && y < plot.height - 2);
        double value = is_bottom ? chart->y_min : chart->y_max - (chart->y_max - chart->y_min) * y / plot.height;
        canvas_put(axis, axis.width - 1, y, labelled ? glyph(TICK_LEFT, '+') : glyph(VERTICAL, '|'), STYLE_DIM);
        if (labelled)
            draw_right_aligned(axis, axis.width - 2, y,
                               format_quantity(chart->y_unit == UNIT_COUNT ? round(value) : value, chart->y_unit).text,
                               0);
    }
    draw_columns(plot, chart);
}

static void draw_plot(struct canvas canvas, const struct chart *chart)
{
    enum { WIDEST_POINT = 4 };
    int room = MAX(canvas.width - AXIS_WIDTH, 1), count = (int)MIN(MAX(chart->count, 1), (size_t)room),
        rows = canvas.height - 2;
    int width = count * MIN(room / count, MAX(WIDEST_POINT, 32 / count));
    draw_levels(canvas_part(canvas, 0, 0, AXIS_WIDTH, rows), canvas_part(canvas, AXIS_WIDTH, 0, width, rows), chart);
    canvas_fill(canvas, AXIS_WIDTH, rows, width, glyph(HORIZONTAL, '-'), STYLE_DIM);
    if (chart->x_unit == UNIT_TIME) {
        draw_ruler(canvas_part(canvas, AXIS_WIDTH, rows, width, 1), chart->x_min, chart->x_max, UNIT_TIME, STYLE_DIM);
        return;
    }
    struct short_text last = format_quantity(chart->x_max, chart->x_unit);
    int after_first = canvas_text(canvas, AXIS_WIDTH, rows + 1, format_quantity(chart->x_min, chart->x_unit).text, 0);
    int last_x = MAX(AXIS_WIDTH + width - text_width(last.text), after_first + 1);
    canvas_text(canvas, last_x, rows + 1, last.text, 0);
    if (last_x - after_first > text_width(chart->x_title) + 2)
        canvas_text(canvas, (after_first + last_x - text_width(chart->x_title)) / 2, rows + 1, chart->x_title,
                    STYLE_DIM);
}

static void draw_counts(struct canvas canvas, const struct chart *chart)
{
    int label_width = 0, count_width = text_width(format_real(chart->y_max).text);
    for (size_t i = 0; i < chart->count; i++)
        label_width = MAX(label_width, MIN(text_width(chart->labels[i]), canvas.width / 2));
    for (int y = 0; y < (int)chart->count; y++) {
        int bar_x = 2 + label_width + 2 + count_width + 1;
        canvas_fit_text(canvas, 2, y, label_width, chart->labels[y], 0, NULL);
        draw_right_aligned(canvas, bar_x - 1, y, format_real(chart->values[y]).text, 0);
        draw_bar(canvas_part(canvas, bar_x, y, 40, 1), chart->values[y] / chart->y_max, COLOUR_CYAN);
    }
}

/* A power of two, so that the ranks of one machine line up from row to row. */
static int heat_cells_per_row(int width)
{
    int cells = 8;
    while (cells * 2 + cells / 4 + HEAT_LABEL_WIDTH <= width && cells < 128)
        cells *= 2;
    return cells;
}

static void draw_heat(struct canvas canvas, const struct chart *chart)
{
    int per_row = heat_cells_per_row(canvas.width), y = 0;
    for (int i = 0; i < (int)chart->count; i++) {
        int column = i % per_row, level = (int)lround(4 * chart->values[i] / chart->y_max);
        y = i / per_row;
        if (!column)
            draw_right_aligned(canvas, HEAT_LABEL_WIDTH - 1, y, chart->labels[i], STYLE_DIM);
        uint32_t shade = level == 4 ? FULL_BLOCK : level ? LIGHT_SHADE + (uint32_t)level - 1 : 0xB7;
        canvas_put(canvas, HEAT_LABEL_WIDTH + column + column / 8, y, glyph(shade, ".:+*#"[level]),
                   level >= 3 ? COLOUR_RED
                   : level    ? COLOUR_YELLOW
                              : STYLE_DIM);
    }
}

int chart_height(const struct chart *chart, int width)
{
    int rows = chart->kind == CHART_COUNTS  ? (int)chart->count
               : chart->kind == CHART_HEAT  ? ((int)chart->count - 1) / heat_cells_per_row(width) + 1
               : chart->kind == CHART_STACK ? 1
                                            : PLOT_ROWS + 2;
    return rows + (chart->title != NULL);
}

void draw_chart(struct canvas canvas, const struct chart *chart)
{
    if (chart->title) {
        canvas_fit_text(canvas, 0, 0, canvas.width, chart->title, STYLE_DIM, NULL);
        canvas = canvas_part(canvas, 0, 1, canvas.width, canvas.height - 1);
    }
    if (chart->kind == CHART_COUNTS)
        draw_counts(canvas, chart);
    else if (chart->kind == CHART_HEAT)
        draw_heat(canvas, chart);
    else if (chart->kind == CHART_STACK)
        draw_stack(canvas, chart);
    else
        draw_plot(canvas, chart);
}
