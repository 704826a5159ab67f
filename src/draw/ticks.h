/* Round values to label an axis with. */
#pragma once

#include "analysis/value.h"

#include <stddef.h>

enum { MOST_TICKS = 24 };

struct ticks {
    size_t count;
    double share[MOST_TICKS]; /* of the way along the axis, 0 to 1 */
    struct short_text label[MOST_TICKS];
};

/* At most MOST ticks from LOW to HIGH. */
struct ticks axis_ticks(double low, double high, enum unit unit, size_t most);
/* As many as fit along LENGTH, where each character of a label takes CHARACTER of it. */
struct ticks fitting_ticks(double low, double high, enum unit unit, double length, double character);
