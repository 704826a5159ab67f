#include "input/rows/cells.h"

#include "base/bytemask.h"
#include "base/memory.h"
#include "base/minmax.h"

#include <ctype.h>

static void take_cell(void *text, size_t length, void *context)
{
    struct cells *cells = context;
    if (cells->count < MOST_CELLS) {
        cells->cell[cells->count++] = (struct slice){ cells->unquoted.bytes + cells->unquoted.length, length };
        buffer_add(&cells->unquoted, text, length);
    }
}

static void *resize_field(void *field, size_t size)
{
    return mem_resize(field, size, 1);
}

static void split_quoted(struct cells *cells, struct slice line, char delimiter)
{
    if (!cells->has_parser) {
        cells->has_parser = csv_init(&cells->parser, 0) == 0;
        csv_set_realloc_func(&cells->parser, resize_field); /* its only failure, unless strict, is a lack of memory */
        csv_set_free_func(&cells->parser, mem_free);
        csv_set_blk_size(&cells->parser, 64 << 10);
    }
    csv_set_delim(&cells->parser, (unsigned char)delimiter);
    cells->count = cells->unquoted.length = 0;
    buffer_reserve(&cells->unquoted, line.length + MASK_BYTES); /* so that the cells do not move */
    csv_parse(&cells->parser, line.bytes, line.length, take_cell, NULL, cells);
    csv_fini(&cells->parser, take_cell, NULL, cells);
}

/* Quoting is libcsv's job. A line with no quote, as the loggers write them all, needs only its delimiters found. */
void cells_split(struct cells *cells, struct slice line, char delimiter)
{
    if (line.length >= 3 && memcmp(line.bytes, "\xEF\xBB\xBF", 3) == 0)
        line = (struct slice){ line.bytes + 3, line.length - 3 };
    const char *start = line.bytes, *end = line.bytes + line.length;
    uint8_t wanted = (uint8_t)delimiter;
    size_t count = 0;
    for (const char *chunk = start; chunk < end; chunk += MASK_BYTES) {
        uint32_t inside = end - chunk < MASK_BYTES ? (1U << (end - chunk)) - 1 : UINT32_MAX;
        if (BYTE_MASK(chunk, c == '"') & inside) {
            split_quoted(cells, line, delimiter);
            return;
        }
        for (uint32_t marks = BYTE_MASK(chunk, c == wanted) & inside; marks && count < MOST_CELLS - 1;
             marks &= marks - 1) {
            cells->cell[count++] = slice_between(start, chunk + __builtin_ctz(marks));
            start = chunk + __builtin_ctz(marks) + 1;
        }
    }
    cells->cell[count++] = slice_between(start, end);
    cells->count = count;
}

void cells_free(struct cells *cells)
{
    if (cells->has_parser)
        csv_free(&cells->parser);
    buffer_free(&cells->unquoted);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

struct slice cell_trimmed(struct slice cell)
{
    for (;;) {
        size_t front = cell.length && is_blank(cell.bytes[0]),
               back = cell.length && is_blank(cell.bytes[cell.length - 1]);
        if (cell.length >= 2) { /* spreadsheets pad with no-break spaces too */
            front = memcmp(cell.bytes, "\xC2\xA0", 2) == 0 ? 2 : front;
            back = memcmp(cell.bytes + cell.length - 2, "\xC2\xA0", 2) == 0 ? 2 : back;
        }
        if (!front && !back)
            return cell;
        cell = front ? (struct slice){ cell.bytes + front, cell.length - front }
                     : (struct slice){ cell.bytes, cell.length - back };
    }
}

static bool is_ignored(char c)
{
    return is_blank(c) || c == '_' || c == '-';
}

bool cell_is(struct slice cell, const char *word)
{
    cell = cell_trimmed(cell);
    for (size_t i = 0; i < cell.length; i++) {
        if (is_ignored(cell.bytes[i]))
            continue;
        while (is_ignored(*word))
            word++;
        if (!*word || tolower((unsigned char)cell.bytes[i]) != tolower((unsigned char)*word++))
            return false;
    }
    return !*word;
}
