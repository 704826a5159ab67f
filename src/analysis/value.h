/* A typed value with a unit. Each output decides how to write it; an absent value is never zero. */
#pragma once

#include "base/units.h"

#include <math.h>

enum unit {
    UNIT_TEXT,
    UNIT_COUNT,
    UNIT_ID, /* a step or rank number */
    UNIT_NUMBER,
    UNIT_NS,
    UNIT_TIME, /* ns from the start of the profile */
    UNIT_BYTES,
    UNIT_PCT,
    UNIT_RATIO,
    UNIT_DELTA_NS,
    UNIT_DELTA_PCT,
    /* Pictures, which CSV and JSON leave out. */
    UNIT_BAR,        /* 0 to 1 */
    UNIT_SIGNED_BAR, /* -1 to 1 */
    UNIT_CHART,
};

enum value_type { VALUE_ABSENT, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT, VALUE_CHART };

/* How much a thing should stand out. No tone carries meaning that the text does not. */
enum tone { TONE_NORMAL, TONE_DIM, TONE_STRONG, TONE_WARNING, TONE_BAD, TONE_GOOD };

struct value {
    enum value_type type;
    enum unit unit;
    union {
        int64_t integer;
        double real;
        const char *text;
        const struct chart *chart;
    };
};

/* ABSENT, NaN and NULL make absent values. */
static inline struct value value_integer(int64_t integer, enum unit unit)
{
    return (struct value){ integer == ABSENT ? VALUE_ABSENT : VALUE_INTEGER, unit, .integer = integer };
}

static inline struct value value_real(double real, enum unit unit)
{
    return (struct value){ isfinite(real) ? VALUE_REAL : VALUE_ABSENT, unit, .real = real };
}

static inline struct value value_text(const char *text)
{
    return (struct value){ text ? VALUE_TEXT : VALUE_ABSENT, UNIT_TEXT, .text = text };
}

static inline bool unit_is_picture(enum unit unit)
{
    return unit >= UNIT_BAR;
}

/* NaN if WHOLE is 0. */
static inline double percent(int64_t part, int64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : NAN;
}

/* A number as people read it. */
struct short_text format_quantity(double number, enum unit unit);
/* Any value but a picture, as people read it. The result may lie in ROOM. */
const char *value_format(struct value value, struct short_text *room);
