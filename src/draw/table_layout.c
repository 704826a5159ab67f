/* Which columns of a table are shown, and how wide. */
#include "draw/table.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"

enum { GAP = 2, NARROWEST_TEXT = 14, NARROWEST_NAME = 24, LONGEST_LEADING_TEXT = 64, ROWS_PER_TASK = 16384 };

struct planner {
    const struct table_view *view;
    size_t name_column;
    int natural[MOST_COLUMNS]; /* 0 until measured */
    int given[MOST_COLUMNS];   /* 0 for a column that is not shown */
    int used, room;
    size_t first, end;
};

static const struct column *column_at(const struct planner *planner, size_t column)
{
    return &planner->view->table->columns->list[column];
}

/* Of the usual values in a unit that scales, such as "1.23 ms"; else 0. */
static int scaled_width(enum unit unit)
{
    return unit == UNIT_NS ? 7 : unit == UNIT_BYTES ? 8 : 0;
}

struct measuring {
    const struct planner *planner;
    size_t column;
    int widest[MAX_WORKERS];
};

static void measure_rows(void *context, size_t task, size_t worker)
{
    struct measuring *measuring = context;
    const struct planner *planner = measuring->planner;
    const struct table_view *view = planner->view;
    bool is_whole = planner->end - planner->first == view->table->row_count; /* then their own order is far quicker */
    bool is_scaled = scaled_width(column_at(planner, measuring->column)->unit) > 0;
    size_t first = planner->first + task * ROWS_PER_TASK;
    int widest = measuring->widest[worker];
    if (task && cancel_requested()) /* a screen needs only the first, and is drawn while other work is cancelled */
        return;
    for (size_t place = first; place < MIN(first + ROWS_PER_TASK, planner->end); place++) {
        struct short_text room;
        struct value value = table_get(view->table, is_whole ? place : view_row(view, place), measuring->column);
        double size = value.type == VALUE_INTEGER ? (double)value.integer : value.type == VALUE_REAL ? value.real : -1;
        if (!is_scaled || size < 0 || size > 1e9) {
            int width = text_width(value_format(value, &room));
            widest = MAX(widest, width);
        }
    }
    measuring->widest[worker] = widest;
}

static int natural_width(struct planner *planner, size_t column)
{
    const struct column *about = column_at(planner, column);
    if (planner->natural[column])
        return planner->natural[column];
    if (unit_is_picture(about->unit))
        return planner->natural[column] = about->unit == UNIT_CHART ? 48 : about->unit == UNIT_BAR ? 14 : 17;
    int widest = MAX(text_width(about->title) + (column == planner->view->sort), MAX(scaled_width(about->unit), 1));
    struct measuring measuring = { .planner = planner, .column = column };
    size_t tasks = (planner->end - MIN(planner->first, planner->end) + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    parallel_run(planner->view->table->is_serial ? 1 : MAX_WORKERS, tasks, measure_rows, &measuring);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        widest = MAX(widest, measuring.widest[i]);
    return planner->natural[column] = widest;
}

static int least_width(struct planner *planner, size_t column)
{
    enum unit unit = column_at(planner, column)->unit;
    int natural = natural_width(planner, column);
    if (unit_is_picture(unit))
        return unit == UNIT_CHART ? 16 : unit == UNIT_BAR ? 8 : 9;
    return unit != UNIT_TEXT ? natural : MIN(natural, column == planner->name_column ? NARROWEST_NAME : NARROWEST_TEXT);
}

static bool admit(struct planner *planner, size_t column, bool forced)
{
    if (planner->given[column])
        return true;
    int width = least_width(planner, column), gap = planner->used ? GAP : 0;
    if (!forced && planner->used + gap + width > planner->room)
        return false;
    planner->given[column] = width;
    planner->used += gap + width;
    return true;
}

static void widen(struct planner *planner, size_t column, int wanted)
{
    if (column == SIZE_MAX || !planner->given[column])
        return;
    int extra = CLAMP(MIN(wanted, natural_width(planner, column)) - planner->given[column], 0,
                      MAX(planner->room - planner->used, 0));
    planner->given[column] += extra;
    planner->used += extra;
}

static void admit_flagged(struct planner *planner, unsigned flag)
{
    const struct table *table = planner->view->table;
    for (size_t column = 0; column < table->columns->count; column++)
        if ((!flag || column_at(planner, column)->flags & flag) && !(table->dull >> column & 1))
            admit(planner, column, false);
}

static void widen_all(struct planner *planner, bool pictures)
{
    for (size_t column = 0; column < planner->view->table->columns->count; column++)
        if (unit_is_picture(column_at(planner, column)->unit) == pictures)
            widen(planner, column, planner->room);
}

static void choose_usual(struct planner *planner, bool fills_room)
{
    if (planner->view->sort != SIZE_MAX)
        admit(planner, planner->view->sort, true);
    admit_flagged(planner, COLUMN_MAIN);
    widen(planner, planner->name_column, planner->room * 2 / 5);
    admit_flagged(planner, COLUMN_WIDE);
    widen(planner, planner->name_column, planner->room);
    widen_all(planner, false);
    widen_all(planner, true);
    if (fills_room)
        admit_flagged(planner, 0);
}

static void choose_scrolled(struct planner *planner, size_t scroll)
{
    const struct table *table = planner->view->table;
    widen(planner, planner->name_column, planner->room / 3);
    for (size_t column = 0, seen = 0; column < table->columns->count; column++)
        if (column != planner->name_column && !(table->dull >> column & 1) && ++seen >= scroll &&
            !admit(planner, column, false))
            break;
}

/* With no limit on the width, a long text in the middle would push the figures out of sight. */
static void move_long_texts_last(const struct planner *planner, struct column_choice *shown)
{
    size_t moved[MOST_COLUMNS], moved_count = 0, kept = 0;
    for (size_t i = 0; i < shown->count; i++) {
        if (planner->given[shown->list[i]] > LONGEST_LEADING_TEXT)
            moved[moved_count++] = shown->list[i];
        else
            shown->list[kept++] = shown->list[i];
    }
    while (moved_count)
        shown->list[kept++] = moved[--moved_count];
}

static size_t find_name_column(const struct columns *columns)
{
    for (size_t column = 0; column < columns->count; column++)
        if (columns->list[column].unit == UNIT_TEXT && *columns->list[column].title)
            return column;
    return SIZE_MAX;
}

void table_lay_out(const struct table_view *view, const struct layout_request *request, struct table_layout *layout)
{
    const struct table *table = view->table;
    struct planner planner = {
        .view = view, .name_column = find_name_column(table->columns), .first = request->first, .end = request->end
    };
    planner.room = request->width ? request->width : INT32_MAX / 4;
    if (planner.name_column != SIZE_MAX && table->dull >> planner.name_column & 1)
        planner.name_column = SIZE_MAX;
    *layout = (struct table_layout){ .name_column = planner.name_column };
    bool is_chosen = view->chosen && view->chosen->count && !request->scroll;
    for (size_t i = 0; is_chosen && i < view->chosen->count; i++)
        admit(&planner, view->chosen->list[i], true);
    if (!is_chosen && planner.name_column != SIZE_MAX)
        admit(&planner, planner.name_column, true);
    if (request->scroll)
        choose_scrolled(&planner, request->scroll);
    else if (!is_chosen)
        choose_usual(&planner, request->fills_room);
    widen_all(&planner, false);
    if (planner.name_column != SIZE_MAX && planner.given[planner.name_column] &&
        planner.used > planner.room) /* the figures come first */
        planner.given[planner.name_column] = MAX(planner.given[planner.name_column] - (planner.used - planner.room), 4);

    for (size_t column = 0; column < table->columns->count; column++) {
        if (planner.given[column])
            layout->shown.list[layout->shown.count++] = column;
        if (!(table->dull >> column & 1) && column != planner.name_column)
            layout->has_more = !planner.given[column] || (layout->has_more && !request->scroll);
    }
    if (is_chosen)
        layout->shown = *view->chosen;
    else if (!request->width)
        move_long_texts_last(&planner, &layout->shown);
    for (size_t i = 0; i < layout->shown.count; i++) {
        layout->x[i] = i ? layout->width + GAP : 0;
        layout->widths[i] = planner.given[layout->shown.list[i]];
        layout->width = layout->x[i] + layout->widths[i];
    }
}
