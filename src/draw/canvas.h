/* A grid of character cells. It clips, measures and cleans text, so nothing drawn on it can harm a terminal. */
#pragma once

#include "analysis/value.h"
#include "base/text.h"
#include "match/pattern.h"

enum colour {
    COLOUR_NONE,
    COLOUR_RED,
    COLOUR_GREEN,
    COLOUR_YELLOW,
    COLOUR_BLUE,
    COLOUR_MAGENTA,
    COLOUR_CYAN,
    COLOUR_OF_OPS,
    COLOUR_COUNT = COLOUR_OF_OPS + 12
};

/* A style is a colour, with any of these. */
enum { STYLE_COLOUR = 0x1F, STYLE_BOLD = 0x20, STYLE_DIM = 0x40, STYLE_REVERSE = 0x80, STYLE_UNDERLINE = 0x100 };

struct cell {
    uint32_t character; /* 0 in the second half of a wide one */
    uint32_t accent;    /* a combining mark, or 0 */
    unsigned style;
};

/* A view of part of a grid. It is passed by value. */
struct canvas {
    struct cell *cells;
    int stride;
    int left, top, width, height;
    int first_row, end_row; /* of the grid: where it may be drawn on */
};

/* How many colours the terminal has: 0, 8 or 256. */
void draw_set_colours(int count);
bool draw_has_colour(void);
/* The terminal's number for a colour; -1 for its own. */
int terminal_colour(enum colour colour);
unsigned tone_style(enum tone tone);

static inline uint32_t glyph(uint32_t unicode, char ascii)
{
    return text_is_ascii() ? (uint32_t)ascii : unicode;
}

struct canvas canvas_new(int width, int height);
void canvas_clear(struct canvas canvas);
void canvas_free(struct canvas canvas);
/* Y may be negative, and HEIGHT may reach past the parent: those rows are clipped. */
struct canvas canvas_part(struct canvas parent, int x, int y, int width, int height);
struct cell *canvas_cell(struct canvas canvas, int x, int y); /* NULL outside */
void canvas_put(struct canvas canvas, int x, int y, uint32_t character, unsigned style);
void canvas_fill(struct canvas canvas, int x, int y, int width, uint32_t character, unsigned style);
void canvas_restyle(struct canvas canvas, int x, int y, int width, unsigned removed, unsigned added);
/* Returns the x after it. */
int canvas_text(struct canvas canvas, int x, int y, const char *text, unsigned style);

struct highlighter {
    const struct pattern *pattern;
    struct matcher *matcher;
};

/* Text that is too wide loses its middle or its end to an ellipsis. HIGHLIGHTER may be NULL. Returns the x after it. */
int canvas_fit_text(struct canvas canvas, int x, int y, int width, const char *text, unsigned style,
                    const struct highlighter *highlighter);
/* Draws as many lines as the text needs, and returns how many. With a canvas of no height it only counts. */
int canvas_wrap_text(struct canvas canvas, const char *text, unsigned style);
/* Appends a row without its trailing spaces, with escape sequences if COLOUR. */
void canvas_write_row(struct canvas canvas, int y, bool colour, struct buffer *out);
