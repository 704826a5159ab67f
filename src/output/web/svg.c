#include "output/web/svg.h"

#include "base/minmax.h"
#include "draw/ticks.h"
#include "output/escape.h"

#include <stdio.h>

enum { AXIS_WIDTH = 84, PLOT_HEIGHT = 130, RIGHT_MARGIN = 30, MOST_POINTS_WITH_TOOLTIPS = 64 };

struct frame {
    double x, y, width, height;
};

const char *svg_colour(size_t index)
{
    static const char *const colours[] = { "#5b9bd5", "#6cb36a", "#e8964d", "#a98bd6", "#45b8b0", "#e07b9a",
                                           "#c9b037", "#8c96e0", "#b98e6b", "#9bb84a", "#d97ad0", "#7fa6ad" };
    return colours[index % COUNT_OF(colours)];
}

const char *svg_stack_colour(size_t part)
{
    static const char *const colours[] = { "#6cb36a", "#a98bd6", "#45b8b0", "#b4b8bf" };
    return colours[part % COUNT_OF(colours)];
}

void svg_text(struct buffer *out, double x, double y, const char *anchor, const char *text, size_t limit)
{
    buffer_printf(out, "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\">", x, y, anchor);
    add_markup_text(out, text, limit);
    buffer_add_text(out, "</text>");
}

void svg_box(struct buffer *out, double x, double y, double width, double height, const char *colour,
             const char *tooltip)
{
    buffer_printf(out, "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\"%s", format_tenths(x).text,
                  format_tenths(y).text, format_tenths(fmax(width, 0)).text, format_tenths(fmax(height, 0)).text,
                  colour, tooltip ? "><title>" : "/>");
    if (tooltip) {
        add_markup_text(out, tooltip, LONGEST_TOOLTIP + 60);
        buffer_add_text(out, "</title></rect>");
    }
}

void svg_grid_line(struct buffer *out, double x, double y, double width, double height)
{
    buffer_printf(out, "<path d=\"M%.1f %.1fl%.0f %.0f\" stroke=\"#888\" stroke-opacity=\".3\"/>", x, y, width, height);
}

static double y_of(const struct chart *chart, struct frame frame, double value)
{
    return frame.y +
           frame.height *
               (1 - (chart->y_max > chart->y_min ? (value - chart->y_min) / (chart->y_max - chart->y_min) : 0));
}

/* One outline of steps for each stretch that has values. */
static void add_area(struct buffer *out, const struct chart *chart, struct frame frame, size_t parts)
{
    double floor_y = y_of(chart, frame, 0), last_y = NAN;
    buffer_add_text(out, "<path d=\"");
    for (size_t i = 0; i <= parts; i++) {
        double x = frame.x + frame.width * (double)i / (double)parts;
        double y = i < parts ? round(y_of(chart, frame, chart_peak_in(chart, i, parts)) * 2) / 2 : NAN;
        if (isnan(last_y) && !isnan(y))
            buffer_printf(out, "M%.1f %gV%g", x, floor_y, y);
        else if (!isnan(last_y) && y != last_y)
            buffer_printf(out, "H%.1fV%g", x, isnan(y) ? floor_y : y);
        last_y = y;
    }
    buffer_printf(out, "\" fill=\"%s\" fill-opacity=\".35\" stroke=\"%s\"/>", svg_colour(0), svg_colour(0));
}

static double x_value(const struct chart *chart, size_t part, size_t parts)
{
    return chart->x_min + (chart->x_max - chart->x_min) * (double)part / (double)parts;
}

static void describe_part(const struct chart *chart, size_t part, size_t parts, char *text, size_t size)
{
    struct short_text value = format_quantity(chart_peak_in(chart, part, parts), chart->y_unit);
    if (chart->kind == CHART_LEVELS && chart->x_unit == UNIT_COUNT && (double)parts >= chart->x_max - chart->x_min + 1)
        snprintf(text, size, "%s %.0f: %s", chart->x_title, chart->x_min + (double)part, value.text);
    else
        snprintf(text, size, "%s to %s: %s%s", format_quantity(x_value(chart, part, parts), chart->x_unit).text,
                 format_quantity(x_value(chart, part + 1, parts), chart->x_unit).text,
                 chart->kind == CHART_LEVELS ? "at most " : "", value.text);
}

static void add_plot(struct buffer *out, const struct chart *chart, struct frame frame, bool with_tooltips)
{
    size_t parts = MIN(chart->count, chart->kind == CHART_LEVELS ? MOST_POINTS_WITH_TOOLTIPS : (size_t)frame.width);
    double part_width = frame.width / (double)parts;
    if (chart->kind == CHART_LEVELS)
        add_area(out, chart, frame, MIN(chart->count, (size_t)frame.width));
    for (size_t i = 0; i < parts; i++) {
        char tooltip[200];
        double x = frame.x + part_width * (double)i, value = chart_peak_in(chart, i, parts);
        double height = fmax(frame.y + frame.height - y_of(chart, frame, value), 1.5);
        describe_part(chart, i, parts, tooltip, sizeof tooltip);
        if (chart->kind == CHART_LEVELS && with_tooltips && !isnan(value))
            svg_box(out, x, frame.y, part_width, frame.height, "none\" pointer-events=\"all", tooltip);
        else if (chart->kind != CHART_LEVELS && value > 0)
            svg_box(out, x, frame.y + frame.height - height, part_width - (part_width > 3), height, svg_colour(0),
                    with_tooltips ? tooltip : NULL);
    }
}

static void add_stack(struct buffer *out, const struct chart *chart, struct frame frame)
{
    for (size_t part = 0; part < chart->count && chart->y_max > 0; part++) {
        char tooltip[100];
        double width = frame.width * chart->values[part] / chart->y_max;
        snprintf(tooltip, sizeof tooltip, "%s: %s", chart->labels[part], format_ns(chart->values[part]).text);
        if (width > 0)
            svg_box(out, frame.x, frame.y, width, frame.height, svg_stack_colour(part), tooltip);
        frame.x += width;
    }
}

void svg_small_chart(struct buffer *out, const struct chart *chart, int width, int height)
{
    struct frame frame = { 0, 1, width, height - 2 };
    if (chart->kind == CHART_STACK)
        add_stack(out, chart, frame);
    else if (chart->count)
        add_plot(out, chart, frame, false);
}

static int add_axes_and_plot(struct buffer *out, const struct chart *chart, int top, int width)
{
    struct frame frame = { AXIS_WIDTH, top + 6, width - AXIS_WIDTH - RIGHT_MARGIN, PLOT_HEIGHT };
    double bottom = frame.y + frame.height,
           margin = chart->kind == CHART_LEVELS && chart->x_unit == UNIT_COUNT ? 0.5 : 0;
    struct ticks ticks = axis_ticks(chart->y_min, chart->y_max, chart->y_unit, 5);
    for (size_t i = 0; i < ticks.count; i++) {
        svg_grid_line(out, frame.x, bottom - frame.height * ticks.share[i], frame.width, 0);
        svg_text(out, frame.x - 6, bottom - frame.height * ticks.share[i] + 4, "end", ticks.label[i].text, SIZE_MAX);
    }
    ticks = fitting_ticks(chart->x_min - margin, chart->x_max + margin, chart->x_unit, frame.width, SVG_CHARACTER);
    for (size_t i = 0; i < ticks.count; i++) {
        svg_grid_line(out, frame.x + frame.width * ticks.share[i], bottom, 0, 5);
        svg_text(out, frame.x + frame.width * ticks.share[i], bottom + SVG_LINE, "middle", ticks.label[i].text,
                 SIZE_MAX);
    }
    add_plot(out, chart, frame, true);
    buffer_add_text(out, "<g opacity=\".7\">");
    svg_text(out, frame.x + frame.width / 2, bottom + 2 * SVG_LINE, "middle", chart->x_title, SIZE_MAX);
    buffer_add_text(out, "<g transform=\"rotate(-90)\">");
    svg_text(out, -(frame.y + frame.height / 2), 11, "middle", chart->y_title, SIZE_MAX);
    buffer_add_text(out, "</g></g>");
    return (int)bottom + 2 * SVG_LINE + 8;
}

static int add_counts(struct buffer *out, const struct chart *chart, int top, int width)
{
    int label_width = width / 3;
    for (size_t i = 0; i < chart->count; i++, top += SVG_LINE) {
        double length = (width - label_width - 90) * chart->values[i] / chart->y_max;
        svg_text(out, label_width - 8, top + 13, "end", chart->labels[i], (size_t)(label_width / SVG_CHARACTER - 2));
        svg_box(out, label_width, top + 2, fmax(length, 1), SVG_LINE - 4, svg_colour(0), chart->labels[i]);
        svg_text(out, label_width + length + 6, top + 13, "start", format_real(chart->values[i]).text, SIZE_MAX);
    }
    return top + 6;
}

static int add_heat(struct buffer *out, const struct chart *chart, int top, int width)
{
    enum { PER_ROW = 64, MOST_CELLS = 4096 };
    size_t count = MIN(chart->count, MOST_CELLS);
    double cell = (double)(width - AXIS_WIDTH - RIGHT_MARGIN) / PER_ROW;
    for (size_t i = 0; i < count; i++) {
        char tooltip[200], colour[40];
        int y = top + (int)(i / PER_ROW) * SVG_LINE;
        if (i % PER_ROW == 0)
            svg_text(out, AXIS_WIDTH - 6, y + 13, "end", chart->labels[i], SIZE_MAX);
        snprintf(tooltip, sizeof tooltip, "%s %s: %s", chart->x_title, chart->labels[i],
                 format_quantity(chart->values[i], chart->y_unit).text);
        snprintf(colour, sizeof colour, "rgba(217,83,79,%.2f)", 0.1 + 0.9 * chart->values[i] / chart->y_max);
        svg_box(out, AXIS_WIDTH + cell * (double)(i % PER_ROW), y, cell - 1, SVG_LINE - 1, colour, tooltip);
    }
    return top + (int)((count + PER_ROW - 1) / PER_ROW) * SVG_LINE + 6;
}

int svg_chart(struct buffer *out, const struct chart *chart, int width)
{
    int top = chart->title ? SVG_LINE + 4 : 0;
    if (chart->title) {
        buffer_add_text(out, "<g font-weight=\"600\">");
        svg_text(out, 0, 13, "start", chart->title, (size_t)(width / SVG_CHARACTER));
        buffer_add_text(out, "</g>");
    }
    if (chart->kind == CHART_COUNTS)
        return add_counts(out, chart, top, width);
    if (chart->kind == CHART_HEAT)
        return add_heat(out, chart, top, width);
    if (chart->kind != CHART_STACK)
        return add_axes_and_plot(out, chart, top, width);
    add_stack(out, chart, (struct frame){ 0, top, width, SVG_LINE - 4 });
    return top + SVG_LINE;
}
