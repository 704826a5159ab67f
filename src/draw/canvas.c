#include "draw/canvas.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "draw/glyphs.h"

#include <limits.h>

static int colour_count;

void draw_set_colours(int count)
{
    colour_count = count;
}

bool draw_has_colour(void)
{
    return colour_count >= 8;
}

/* Yellow is kept for what is lit. The others read on a dark background and on a light one. */
int terminal_colour(enum colour colour)
{
    static const int of_256[COLOUR_COUNT - COLOUR_OF_OPS] = { 74, 71, 173, 140, 37, 168, 104, 107, 137, 67, 133, 109 };
    static const int of_8[] = { COLOUR_CYAN, COLOUR_GREEN, COLOUR_MAGENTA, COLOUR_BLUE, COLOUR_RED };
    if (colour < COLOUR_OF_OPS)
        return colour == COLOUR_NONE ? -1 : (int)colour;
    return colour_count >= 256 ? of_256[colour - COLOUR_OF_OPS] : of_8[(colour - COLOUR_OF_OPS) % COUNT_OF(of_8)];
}

unsigned tone_style(enum tone tone)
{
    static const unsigned styles[] = { 0, STYLE_DIM, STYLE_BOLD, COLOUR_YELLOW, COLOUR_RED, COLOUR_GREEN };
    return styles[tone];
}

struct canvas canvas_new(int width, int height)
{
    width = MAX(width, 0);
    height = MAX(height, 0);
    struct canvas canvas = {
        NEW_UNCLEARED(struct cell, (size_t)width * (size_t)height), width, 0, 0, width, height, 0, height
    };
    canvas_clear(canvas);
    return canvas;
}

void canvas_clear(struct canvas canvas)
{
    for (int y = 0; y < canvas.height; y++) {
        struct cell *row = canvas_cell(canvas, 0, y);
        for (int x = 0; row && x < canvas.width; x++)
            row[x] = (struct cell){ ' ', 0, 0 };
    }
}

void canvas_free(struct canvas canvas)
{
    mem_free(canvas.cells);
}

struct canvas canvas_part(struct canvas parent, int x, int y, int width, int height)
{
    struct canvas part = parent;
    x = CLAMP(x, 0, parent.width);
    part.left += x;
    part.top += y;
    part.width = CLAMP(width, 0, parent.width - x);
    part.height = MAX(height, 0);
    part.first_row = MAX(parent.first_row, part.top);
    part.end_row = MIN(parent.end_row, part.top + part.height);
    return part;
}

struct cell *canvas_cell(struct canvas canvas, int x, int y)
{
    y += canvas.top;
    if (x < 0 || x >= canvas.width || y < canvas.first_row || y >= canvas.end_row)
        return NULL;
    return &canvas.cells[(size_t)y * (size_t)canvas.stride + (size_t)(canvas.left + x)];
}

void canvas_put(struct canvas canvas, int x, int y, uint32_t character, unsigned style)
{
    struct cell *cell = canvas_cell(canvas, x, y);
    if (!cell)
        return;
    if (character && !cell->character) /* half of a wide character cannot stay */
        cell[-1] = (struct cell){ ' ', 0, cell[-1].style };
    if (canvas.left + x + 1 < canvas.stride && !cell[1].character)
        cell[1].character = ' ';
    *cell = (struct cell){ character, 0, style };
}

void canvas_fill(struct canvas canvas, int x, int y, int width, uint32_t character, unsigned style)
{
    for (int end = MIN(x + width, canvas.width); x < end; x++)
        canvas_put(canvas, x, y, character, style);
}

void canvas_restyle(struct canvas canvas, int x, int y, int width, unsigned removed, unsigned added)
{
    for (int end = MIN(x + width, canvas.width); x < end; x++) {
        struct cell *cell = canvas_cell(canvas, x, y);
        if (cell)
            cell->style = (cell->style & ~removed) | added;
    }
}

static void put_visible(struct canvas canvas, int x, int y, uint32_t character, int width, unsigned style)
{
    struct cell *before = width ? NULL : canvas_cell(canvas, x - 1, y);
    if (before)
        before->accent = character;
    if (width && x >= 0 && x + width <= canvas.width) {
        canvas_put(canvas, x, y, character, style);
        if (width == 2)
            canvas_put(canvas, x + 1, y, 0, style);
    }
}

/* Only the two ends of a run can cut a wide character in half. */
static int put_plain_run(struct canvas canvas, int x, int y, const char *text, unsigned style)
{
    struct cell *cells = canvas_cell(canvas, x, y);
    size_t plain = cells ? text_plain_length(text) : 0;
    int count = (int)MIN(plain, (size_t)(canvas.width - x));
    if (!count)
        return 0;
    canvas_put(canvas, x, y, ' ', style);
    canvas_put(canvas, x + count - 1, y, ' ', style);
    for (int i = 0; i < count; i++)
        cells[i] = (struct cell){ (uint8_t)text[i], 0, style };
    return count;
}

int canvas_text(struct canvas canvas, int x, int y, const char *text, unsigned style)
{
    int plain = put_plain_run(canvas, x, y, text, style);
    text += plain;
    x += plain;
    for (int width; *text && x < canvas.width; x += width) {
        uint32_t character = text_next_visible(&text, &width);
        put_visible(canvas, x, y, character, width, style);
    }
    return x;
}

static struct slice next_match(const struct highlighter *highlighter, struct slice text, const char *from)
{
    struct slice match;
    bool found = highlighter && highlighter->pattern && !pattern_is_inverted(highlighter->pattern) &&
                 pattern_find(highlighter->pattern, highlighter->matcher, text, (size_t)(from - text.bytes), &match);
    return found && match.length ? match : (struct slice){ text.bytes + text.length, 0 };
}

int canvas_fit_text(struct canvas canvas, int x, int y, int width, const char *text, unsigned style,
                    const struct highlighter *highlighter)
{
    int total = text_width(text);
    /* The end of a path or a numbered name tells it from its fellows. The end of a C++ signature does not. */
    bool is_signature = total > width && strchr(")]>", text[strlen(text) - 1]);
    int tail = total <= width || width < 12 || is_signature ? 0 : strchr(text, '/') ? width / 2 : width / 3;
    int head = total <= width ? total : width - 1 - tail;
    struct slice whole = slice_of(text), match = next_match(highlighter, whole, text);
    if (width <= 0)
        return x;
    if (total <= width && !match.length) {
        canvas_text(canvas, x, y, text, style);
        return x + total;
    }
    for (int column = 0, cells; *text && (column <= head || tail); column += cells) {
        if (text >= match.bytes + match.length)
            match = next_match(highlighter, whole, text);
        unsigned own =
            text >= match.bytes ? (style & STYLE_REVERSE) | COLOUR_YELLOW | STYLE_BOLD | STYLE_UNDERLINE : style;
        uint32_t character = text_next_visible(&text, &cells);
        if (column + cells <= head)
            put_visible(canvas, x + column, y, character, cells, own);
        else if (column >= total - tail)
            put_visible(canvas, x + width - (total - column), y, character, cells, own);
    }
    if (total > width)
        canvas_put(canvas, x + head, y, glyph(ELLIPSIS, '~'), style);
    return x + MIN(total, width);
}

static int word_width(const char *text)
{
    int total = 0;
    for (int width; *text && *text != ' ' && total < 100; total += width)
        text_next_visible(&text, &width);
    return total;
}

int canvas_wrap_text(struct canvas canvas, const char *text, unsigned style)
{
    int indent = MIN((int)strspn(text, " ") + 2, canvas.width / 2), x = 0, y = 0;
    for (bool at_word = false; *text;) {
        int width, word = at_word ? word_width(text) : 0;
        uint32_t character = text_next_visible(&text, &width);
        if (x > indent && x + MAX(width, word <= canvas.width / 3 ? word : 0) > canvas.width) {
            x = indent;
            y++;
        }
        put_visible(canvas, x, y, character, width, style);
        x += width;
        at_word = character == ' ';
    }
    return y + 1;
}

static void write_style(unsigned style, struct buffer *out)
{
    int colour = terminal_colour(style & STYLE_COLOUR);
    buffer_printf(out, "\033[0%s%s%s%s", style & STYLE_BOLD ? ";1" : "", style & STYLE_DIM ? ";2" : "",
                  style & STYLE_UNDERLINE ? ";4" : "", style & STYLE_REVERSE ? ";7" : "");
    buffer_printf(out, colour < 0 ? "m" : colour < 8 ? ";3%dm" : ";38;5;%dm", colour);
}

/* ASCII cells in STYLE, or in any style for UINT_MAX. Returns how many there were. */
static int write_plain_run(const struct cell *cells, int most, unsigned style, struct buffer *out)
{
    char *bytes = buffer_reserve(out, (size_t)most);
    int count = 0;
    for (; count < most && cells[count].character - 1 < 0x7F && !cells[count].accent &&
           (style == UINT_MAX || cells[count].style == style);
         count++)
        bytes[count] = (char)cells[count].character;
    out->length += (size_t)count;
    return count;
}

void canvas_write_row(struct canvas canvas, int y, bool colour, struct buffer *out)
{
    const struct cell *row = canvas_cell(canvas, 0, y);
    unsigned style = 0;
    int end = row ? canvas.width : 0;
    while (end && row[end - 1].character == ' ' && !(colour && row[end - 1].style & STYLE_REVERSE))
        end--;
    for (int x = 0; x < end; x++) {
        x += write_plain_run(row + x, end - x - 1, colour ? style : UINT_MAX, out);
        if (colour && row[x].style != style)
            write_style(style = row[x].style, out);
        if (row[x].character >= 0x80)
            utf8_add(out, row[x].character);
        else if (row[x].character)
            buffer_add_char(out, (char)row[x].character);
        if (row[x].accent)
            utf8_add(out, row[x].accent);
    }
    if (style)
        write_style(0, out);
    buffer_add_char(out, '\n');
}
