/* Tables in character cells, for the explorer and for text output. */
#pragma once

#include "analysis/table.h"
#include "draw/canvas.h"

enum { MOST_COLUMNS = 64 };

/* Columns by their place in a table's list. */
struct column_choice {
    size_t count, list[MOST_COLUMNS];
};

/* LIST is keys with commas between them. The error names the keys that there are. */
bool column_choice_parse(struct column_choice *choice, const struct columns *columns, const char *list,
                         struct error *err);

/* Some rows of a table, in order. */
struct table_view {
    const struct table *table;
    const uint32_t *order; /* NULL for the table's own */
    size_t count;
    size_t sort; /* the column to mark, or SIZE_MAX */
    bool reverse;
    const struct column_choice *chosen; /* NULL, or empty, for the usual ones */
};

struct table_layout {
    struct column_choice shown;
    int x[MOST_COLUMNS], widths[MOST_COLUMNS];
    int width;
    size_t name_column; /* the text that says what a row is, or SIZE_MAX */
    bool has_more;      /* columns that did not fit */
};

struct layout_request {
    int width;         /* 0 for as much as it needs */
    bool fills_room;   /* show any column that there is room for */
    size_t scroll;     /* above 0: show every column, after skipping one less than this */
    size_t first, end; /* the rows to measure */
};

static inline size_t view_row(const struct table_view *view, size_t place)
{
    return view->order ? view->order[place] : place;
}

void table_lay_out(const struct table_view *view, const struct layout_request *request, struct table_layout *layout);
void draw_table_header(struct canvas canvas, const struct table_view *view, const struct table_layout *layout);
void draw_table_row(struct canvas canvas, const struct table *table, size_t row, const struct table_layout *layout,
                    const struct highlighter *highlighter);
/* The same as a line of text with no style, which needs no canvas if no column is a picture or too narrow. */
void write_plain_table_row(struct buffer *out, const struct table *table, size_t row,
                           const struct table_layout *layout);
