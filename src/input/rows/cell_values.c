#include "input/rows/cell_values.h"

#include "base/digits.h"
#include "base/minmax.h"
#include "base/units.h"
#include "input/json/values.h"
#include "input/rows/cells.h"

#include <stdlib.h>
#include <strings.h>
#include <time.h>

enum { LONGEST_CELL = 64 };

static bool copy_cell(struct slice cell, char text[LONGEST_CELL])
{
    if (!cell.length || cell.length >= LONGEST_CELL)
        return false;
    memcpy(text, cell.bytes, cell.length);
    text[cell.length] = '\0';
    return true;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static enum reading read_scientific(const char *text, const char *exponent, int64_t *value)
{
    const char *point = strpbrk(text, ".,");
    long decimals = point && point < exponent ? exponent - point - 1 : 0;
    *value = json_scaled(slice_of(text), 0);
    return *value == ABSENT                                        ? READ_NOT
           : !*value || strtol(exponent + 1, NULL, 10) <= decimals ? READ_EXACTLY
                                                                   : READ_ROUNDED;
}

/* Whole numbers only, so a mark before three digits groups them, and any other may be followed only by zeroes. */
static enum reading read_grouped(const char *text, int64_t *value)
{
    char digits[LONGEST_CELL];
    size_t sign = *text == '-' || *text == '+', length = sign + count_digits(text + sign), groups = 0;
    if (length == sign)
        return READ_NOT;
    bool may_group = length - sign <= 3 && text[sign] != '0';
    char group_mark = '\0';
    memcpy(digits, text, length);
    for (text += length; *text; text += 3, length += 3, groups++) {
        char mark = *text;
        size_t mark_length = strchr(".,' _", mark)               ? 1
                             : starts_with(text, "\xC2\xA0")     ? 2
                             : starts_with(text, "\xE2\x80\xAF") ? 3
                                                                 : 0;
        text += mark_length;
        bool is_point = mark == '.' || mark == ',';
        if (!mark_length || !may_group || count_digits(text) != 3 || (groups && mark != group_mark)) {
            if (!is_point || text[strspn(text, "0")])
                return READ_NOT;
            break;
        }
        if (!groups && mark == '.' && same_text(text, "000"))
            return READ_AMBIGUOUS_MARK;
        group_mark = mark;
        memcpy(digits + length, text, 3);
    }
    *value = json_scaled((struct slice){ digits, length }, 0);
    return *value == ABSENT ? READ_NOT : READ_EXACTLY;
}

enum reading read_integer(struct slice cell, int64_t *value)
{
    size_t negative = cell.length && cell.bytes[0] == '-';
    uint64_t magnitude = 0;
    if (cell.length > negative && cell.length - negative <= 19 &&
        read_digits(cell.bytes + negative, cell.bytes + cell.length, &magnitude) == cell.bytes + cell.length &&
        magnitude <= INT64_MAX) {
        *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
        return READ_EXACTLY;
    }
    char text[LONGEST_CELL];
    if (!copy_cell(cell, text))
        return READ_NOT;
    const char *exponent = strpbrk(text, "eE");
    return exponent ? read_scientific(text, exponent, value) : read_grouped(text, value);
}

enum reading read_boolean(struct slice cell, int64_t *value)
{
    static const char *const words[] = { "false", "true", "0",      "1",    "no",   "yes",  "f",     "t",
                                         "n",     "y",    "falsch", "wahr", "faux", "vrai", "falso", "verdadero" };
    *value = slice_is(cell, "true");
    if (*value || slice_is(cell, "false"))
        return READ_EXACTLY;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *value = (int64_t)(i % 2);
        if (cell_is(cell, words[i]))
            return READ_EXACTLY;
    }
    return READ_NOT;
}

/* Returns what follows the date, or NULL. */
static const char *read_date(const char *text, struct tm *date, enum reading *reading)
{
    static const char *const formats[] = { "%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y",
                                           "%b %d %Y", "%m/%d/%Y", "%d/%m/%Y", "%m-%d-%Y", "%d-%m-%Y" };
    enum { FIRST_AMBIGUOUS = 7, YEAR_1970 = 70 };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *rest = strptime(text, formats[i], date);
        if (!rest || date->tm_year < YEAR_1970)
            continue;
        if (i >= FIRST_AMBIGUOUS && date->tm_mday <= 12 && date->tm_mday != date->tm_mon + 1)
            *reading = READ_AMBIGUOUS_ORDER;
        return rest + strspn(rest, " T,");
    }
    return NULL;
}

static const char *read_clock(const char *text, struct tm *date, int64_t *ms)
{
    const char *rest = strptime(text, "%H:%M:%S", date);
    if (!rest) {
        date->tm_sec = 0;
        rest = strptime(text, "%H:%M", date);
    }
    if (!rest)
        return NULL;
    *ms = 0;
    if (*rest == '.' || *rest == ',') /* Java cuts trailing zeroes: .12 is 120 ms */
        for (int64_t worth = 100; is_digit(*++rest); worth /= 10)
            *ms += worth * (*rest - '0');
    rest += strspn(rest, " ");
    if (strncasecmp(rest, "am", 2) == 0 || strncasecmp(rest, "pm", 2) == 0) {
        date->tm_hour = date->tm_hour % 12 + ((*rest | 0x20) == 'p' ? 12 : 0);
        rest += 2;
    }
    if (!*rest || same_text(rest, "UTC") || same_text(rest, "GMT"))
        return "";
    rest = strptime(rest, "%z", date);
    *ms -= date->tm_gmtoff * 1000;
    return rest;
}

/* Ten digits, which as milliseconds would be a time in 1970. */
static bool is_epoch_seconds(struct slice cell)
{
    enum { DIGITS = 10 };
    uint64_t seconds = 0;
    return (cell.length == DIGITS || (cell.length > DIGITS && cell.bytes[DIGITS] == '.')) &&
           read_digits(cell.bytes, cell.bytes + DIGITS, &seconds) == cell.bytes + DIGITS;
}

enum reading read_time_ms(struct slice cell, int64_t *value)
{
    char text[LONGEST_CELL];
    if (is_epoch_seconds(cell)) {
        *value = json_scaled(cell, 3);
        return *value == ABSENT ? READ_NOT : READ_EXACTLY;
    }
    if (!memchr(cell.bytes, ':', cell.length))
        return read_integer(cell, value);
    struct tm date = { 0 };
    enum reading reading = READ_EXACTLY;
    const char *rest = copy_cell(cell, text) ? read_date(text, &date, &reading) : NULL;
    rest = rest ? read_clock(rest, &date, value) : NULL;
    if (!rest || *rest)
        return READ_NOT;
    /* Days since 1970, with the year starting in March. timegm would do, but takes a lock that the threads fight over.
     */
    int64_t year = date.tm_year + 1900 - (date.tm_mon < 2), month = (date.tm_mon + 10) % 12;
    int64_t days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + date.tm_mday - 719469;
    *value += (((days * 24 + date.tm_hour) * 60 + date.tm_min) * 60 + date.tm_sec) * 1000;
    return reading;
}
