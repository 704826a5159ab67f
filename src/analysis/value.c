#include "analysis/value.h"

#include <stdio.h>
#include <string.h>

static struct short_text with_sign(struct short_text plain, bool positive)
{
    struct short_text out = { "+" };
    memcpy(out.text + positive, plain.text, sizeof out.text - 1);
    return out;
}

struct short_text format_quantity(double number, enum unit unit)
{
    struct short_text out;
    switch (unit) {
    case UNIT_NS:
    case UNIT_TIME:
        return format_ns(number);
    case UNIT_DELTA_NS:
        return with_sign(format_ns(number), number > 0);
    case UNIT_BYTES:
        return format_bytes(number);
    case UNIT_PCT:
        return format_tenths(number);
    case UNIT_DELTA_PCT:
        snprintf(out.text, sizeof out.text, "%+.*f%%", fabs(number) < 99.95, number);
        return out;
    case UNIT_RATIO:
        snprintf(out.text, sizeof out.text, "%.2fx", number);
        return out;
    default:
        return format_real(number);
    }
}

/* Six digits place a call among its neighbours; CSV has them all. */
static struct short_text format_point_in_time(int64_t ns)
{
    int64_t step_ns = 1;
    for (int64_t rest = ns / 1000000; rest; rest /= 10)
        step_ns *= 10;
    return format_time(ns, step_ns);
}

const char *value_format(struct value value, struct short_text *room)
{
    if (value.type == VALUE_TEXT)
        return value.text;
    if (value.type == VALUE_ABSENT || unit_is_picture(value.unit))
        return value.unit == UNIT_TEXT || unit_is_picture(value.unit) ? "" : "-";
    if (value.type == VALUE_REAL)
        *room = format_quantity(value.real, value.unit);
    else if (value.unit == UNIT_ID)
        *room = format_digits(value.integer);
    else if (value.unit == UNIT_COUNT || value.unit == UNIT_NUMBER)
        *room = format_count(value.integer);
    else
        *room = value.unit == UNIT_TIME ? format_point_in_time(value.integer)
                                        : format_quantity((double)value.integer, value.unit);
    return room->text;
}
