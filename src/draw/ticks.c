#include "draw/ticks.h"

#include "base/minmax.h"
#include "base/text.h"

#include <stdio.h>

static const double MINUTE_NS = 6e10;

static double round_step(double least, enum unit unit)
{
    if (unit != UNIT_NUMBER && least <= 1)
        return 1;
    if (unit == UNIT_BYTES)
        return exp2(ceil(log2(least)));
    double base = (unit == UNIT_TIME || unit == UNIT_NS) && least > MINUTE_NS * 0.8 ? MINUTE_NS : 1;
    double power = base * pow(10, floor(log10(least / base)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static struct short_text label_of(double value, double step, enum unit unit)
{
    struct short_text label;
    if (unit != UNIT_TIME && unit != UNIT_NS)
        return format_quantity(value, unit);
    if (step < MINUTE_NS || value == 0)
        return format_time((int64_t)value, (int64_t)step);
    snprintf(label.text, sizeof label.text, "%.0f min", value / MINUTE_NS);
    return label;
}

struct ticks axis_ticks(double low, double high, enum unit unit, size_t most)
{
    struct ticks ticks = { 0 };
    most = CLAMP(most, 1, MOST_TICKS);
    if (!(high > low) || !isfinite(high - low))
        return ticks;
    double step = round_step((high - low) / (double)most, unit), first = ceil(low / step);
    for (; ticks.count < most + 1 && ticks.count < MOST_TICKS && (first + (double)ticks.count) * step <= high;
         ticks.count++) {
        double value = (first + (double)ticks.count) * step;
        ticks.share[ticks.count] = CLAMP((value - low) / (high - low), 0, 1);
        ticks.label[ticks.count] = label_of(value + 0.0, step, unit);
    }
    return ticks;
}

struct ticks fitting_ticks(double low, double high, enum unit unit, double length, double character)
{
    enum { USUAL_LABEL = 8, GAP = 4 };
    struct ticks ticks = axis_ticks(low, high, unit, (size_t)(length / character / (USUAL_LABEL + GAP)));
    int widest = ticks.count ? text_width(ticks.label[ticks.count - 1].text) : 0;
    return widest <= USUAL_LABEL ? ticks : axis_ticks(low, high, unit, (size_t)(length / character / (widest + GAP)));
}
