/* Numbers and times as loggers write them and as spreadsheets save them. Cells must be trimmed. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

enum reading {
    READ_EXACTLY,
    READ_NOT,
    READ_ROUNDED,         /* 1.67E+12: the value is near, but digits are lost */
    READ_AMBIGUOUS_MARK,  /* 1.000: one, or a thousand? */
    READ_AMBIGUOUS_ORDER, /* 03/04/2023: March or April? */
};

enum reading read_integer(struct slice cell, int64_t *value);
enum reading read_boolean(struct slice cell, int64_t *value);
/* Epoch milliseconds or seconds, or a date with a time. One with no zone is taken as UTC. */
enum reading read_time_ms(struct slice cell, int64_t *value);
