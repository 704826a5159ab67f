#include "input/rows/row.h"

#include "base/minmax.h"
#include "base/units.h"

/* From 1973, so that no count passes for a time, to 2116, so that nanoseconds fit. */
static const int64_t EARLIEST_MS = 100000000000, LATEST_MS = INT64_MAX / 2 / 1000000;

static enum log_role role_of(const struct layout *layout, size_t column)
{
    return column < layout->count && layout->columns[column] ? layout->columns[column]->role : ROLE_OTHER;
}

/* A logging framework's prefix may come before the time. */
static enum reading read_time_after_prefix(struct slice cell, int64_t *value)
{
    enum { LONGEST_TIME = 40 };
    enum reading reading = read_time_ms(cell, value);
    for (size_t skip = cell.length - MIN(cell.length, LONGEST_TIME) + 1; reading == READ_NOT && skip < cell.length;
         skip++)
        if (cell.bytes[skip - 1] == ' ')
            reading = read_time_ms((struct slice){ cell.bytes + skip, cell.length - skip }, value);
    return reading;
}

static enum reading read_cell(const struct known_column *column, struct slice cell, bool may_have_prefix,
                              int64_t *value)
{
    if (column->role == ROLE_TIME) {
        enum reading reading = may_have_prefix ? read_time_after_prefix(cell, value) : read_time_ms(cell, value);
        return reading == READ_NOT || *value < EARLIEST_MS || *value > LATEST_MS ? READ_NOT : reading;
    }
    if (column->type == LOG_TEXT)
        return column->role == ROLE_DTYPE && cell.length && is_digit(cell.bytes[0]) ? READ_NOT : READ_EXACTLY;
    enum reading reading = column->type == LOG_BOOLEAN ? read_boolean(cell, value) : read_integer(cell, value);
    if (reading != READ_NOT || (cell.length && !cell_is(cell, "null")))
        return reading;
    *value = ABSENT;
    return READ_EXACTLY;
}

/* The logger does not quote, so a thread's name with delimiters in it comes as several cells. */
static struct slice join_cells(struct row *row, const struct slice *cells, size_t count, char delimiter)
{
    row->joined.length = 0;
    for (size_t i = 0; i < count; i++) {
        buffer_add(&row->joined, &delimiter, i > 0);
        buffer_add(&row->joined, cells[i].bytes, cells[i].length);
    }
    return buffer_slice(&row->joined);
}

static inline struct slice trimmed(struct slice cell)
{
    bool plain = cell.length && (signed char)cell.bytes[0] > ' ' && (signed char)cell.bytes[cell.length - 1] > ' ';
    return plain ? cell : cell_trimmed(cell);
}

static enum row_outcome read_cells(struct row *row, const struct layout *layout, const struct slice *cell, size_t count,
                                   bool is_event)
{
    size_t extra = count - MIN(count, layout->count);
    bool starts_as_row = is_event;
    row->rounded = false;
    row->unclear = READ_EXACTLY;
    for (size_t i = 0; i < MIN(count, layout->count); i++, cell++) {
        const struct known_column *column = layout->columns[i];
        if (!column)
            continue;
        row->texts[i] =
            trimmed(extra && column->role == ROLE_THREAD ? join_cells(row, cell, extra + 1, layout->delimiter) : *cell);
        if (column->role == ROLE_THREAD) {
            cell += extra;
            extra = 0;
        }
        enum reading reading = read_cell(column, row->texts[i], is_event, &row->values[i]);
        if (reading == READ_NOT)
            return starts_as_row ? ROW_DAMAGED : ROW_FOREIGN;
        starts_as_row |= column->role == ROLE_TIME && count > 2;
        if (reading == READ_ROUNDED && column->role != ROLE_TIME) {
            row->rounded = true;
        } else if (reading != READ_EXACTLY) {
            row->unclear = reading;
            row->unclear_column = i;
        }
    }
    if (extra || count < layout->count)
        return starts_as_row ? ROW_DAMAGED : ROW_FOREIGN;
    return row->unclear ? ROW_UNCLEAR : ROW_READ;
}

enum row_outcome row_read(struct row *row, const struct layout *layout, const struct cells *cells)
{
    size_t first = 0, count = cells->count, filled = count;
    while (filled && !trimmed(cells->cell[filled - 1]).length)
        filled--;
    if (!filled)
        return ROW_BLANK;
    bool is_event = role_of(layout, 0) == ROLE_TIME && role_of(layout, 1) == ROLE_EVENT;
    if (is_event) {
        while (first + 1 < count && !is_event_type(cells->cell[first + 1]))
            first++;
        is_event = first + 1 < count;
        if (!is_event && !layout->header_end)
            return read_cell(layout->columns[0], trimmed(cells->cell[0]), false, &row->values[0]) == READ_NOT ||
                           count < 2
                       ? ROW_FOREIGN
                       : ROW_DAMAGED;
        first = is_event ? first : 0;
    }
    /* Spreadsheets pad rows with empty cells. With no header those would make a short layout look like a long one. */
    count = layout->header_end ? MAX(filled, MIN(count, first + layout->count)) : filled;
    return read_cells(row, layout, cells->cell + first, count - MIN(first, count), is_event);
}

void row_free(struct row *row)
{
    buffer_free(&row->joined);
}
