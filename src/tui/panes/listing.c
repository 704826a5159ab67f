#include "tui/panes/listing.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "draw/glyphs.h"
#include "draw/page.h"

enum { ROWS_ALWAYS_MEASURED = 200, LONGEST_SEARCH = 200000 };
enum sort_extent { SORT_FRONT, SORT_ALL }; /* the `choice` of a need for SLOT_SORTED */

static const struct listing_type *type_of(const struct listing *listing)
{
    return listing->pane.type->listing;
}

void listing_start(struct listing *listing)
{
    if (listing->started)
        return;
    const struct explorer_setup *setup = listing->pane.explorer->setup;
    const struct columns *columns = type_of(listing)->columns;
    struct error unused; /* the command line was checked against these columns */
    listing->started = true;
    listing->sort = columns_default_sort(columns);
    if (listing->pane.explorer->panes[setup->view] != &listing->pane)
        return;
    listing->reverse = setup->reverse;
    listing->variant = setup->inverted;
    if (setup->sort && columns_find(columns, slice_of(setup->sort)) != SIZE_MAX)
        listing->sort = columns_find(columns, slice_of(setup->sort));
    if (setup->columns && !column_choice_parse(&listing->chosen, columns, setup->columns, &unused))
        listing->chosen.count = 0;
}

static bool run_answer(struct task *task, struct error *err)
{
    const struct listing_type *type = task->need.context;
    bool ok = type->answer(task, err);
    task->result->table = task->result->page.data;
    return ok;
}

static void start_order(struct result *result, struct table *table, size_t column, bool reverse)
{
    result->table = table;
    result->count = table->row_count;
    result->sort = column;
    result->reverse = reverse;
    result->caption = table->caption;
}

/* ROWS are as many as the result counts, or NULL for all. */
static void sort_rows(struct result *result, const uint32_t *rows, bool only_front)
{
    size_t count = result->count;
    result->count = only_front && count > ROWS_QUICK_TO_SORT ? FRONT_ROWS : count;
    result->unsorted_count = count - result->count;
    result->order = table_top_rows_among(result->table, rows, count, result->sort, result->reverse, result->count);
}

static void sort_table(struct task *task, const struct listing_type *type, struct table *table, bool only_front)
{
    struct result *result = task->result;
    start_order(result, table, task->need.number, task->need.flag);
    if (type->sort)
        type->sort(task, only_front && result->count > ROWS_QUICK_TO_SORT);
    else
        sort_rows(result, NULL, only_front);
}

static bool run_sort(struct task *task, struct error *err)
{
    sort_table(task, task->need.context, task->need.source->table, task->need.choice == SORT_FRONT);
    return cancel_check(err);
}

void listing_sort_preview(struct task *task, struct table *table)
{
    sort_table(task, task->need.context, table, false);
}

/* Those of ORDER, or else of all rows in turn, that KEPT marks. The result counts them. */
static uint32_t *list_kept_rows(struct result *result, const uint32_t *order, const uint8_t *kept)
{
    uint32_t *rows = NEW_UNCLEARED(uint32_t, result->table->row_count);
    size_t count = 0;
    for (uint32_t i = 0; i < result->table->row_count; i++) {
        rows[count] = order ? order[i] : i;
        count += kept[rows[count]];
    }
    result->count = count;
    return rows;
}

static void sort_kept_rows(struct result *result, const uint8_t *kept, bool only_front)
{
    uint32_t *rows = kept ? list_kept_rows(result, NULL, kept) : NULL;
    sort_rows(result, rows, only_front);
    mem_free(rows);
}

void listing_sort_own_table(struct task *task, struct table *table, const uint8_t *kept)
{
    const struct result *sorted = task->need.source;
    start_order(task->result, page_own(&task->result->page, table), sorted->sort, sorted->reverse);
    sort_kept_rows(task->result, kept, false);
}

void listing_keep_rows(struct task *task, const uint8_t *kept)
{
    const struct result *sorted = task->need.source;
    struct result *result = task->result;
    start_order(result, sorted->table, sorted->sort, sorted->reverse);
    if (!kept) {
        result->order = sorted->order;
        result->count = sorted->count;
        result->unsorted_count = sorted->unsorted_count;
    } else if (sorted->unsorted_count) {
        sort_kept_rows(result, kept, true);
    } else {
        result->order = list_kept_rows(result, sorted->order, kept);
    }
}

bool listing_narrow_by_name(struct task *task, struct error *err)
{
    uint8_t *kept = table_rows_matching(task->need.source->table, task->filter, err);
    if (kept)
        listing_keep_rows(task, kept);
    mem_free(kept);
    return kept != NULL;
}

static struct need need_of_sort(struct listing *listing)
{
    struct result **slots = listing->pane.slots;
    /* Percentiles may come after the rest of a table, and it must then be sorted again. */
    uint64_t stamp = stamp_with(stamp_with(stamp_with(slots[SLOT_TABLE]->serial, listing->sort), listing->reverse),
                                slots[SLOT_TABLE]->revision);
    return (struct need){ &slots[SLOT_SORTED],
                          stamp,
                          run_sort,
                          slots[SLOT_TABLE],
                          .unfiltered = true,
                          .number = listing->sort,
                          .choice = SORT_FRONT,
                          .flag = listing->reverse,
                          .context = type_of(listing) };
}

uint64_t listing_table_stamp(const struct listing *listing)
{
    const struct explorer *explorer = listing->pane.explorer;
    uint64_t stamp = stamp_with(explorer_stamp(explorer, type_of(listing)->dependences), listing->variant);
    if (type_of(listing)->dependences & ON_SPAN_SCOPE)
        stamp = stamp_with(stamp_with(stamp, explorer->scope.by), explorer->keeps_key);
    return stamp;
}

bool listing_need(struct pane *pane, struct need *need)
{
    struct listing *listing = (struct listing *)pane;
    const struct listing_type *type = type_of(listing);
    struct result **slots = pane->slots;
    listing_start(listing);
    uint64_t stamp = listing_table_stamp(listing);
    if (lacks(need,
              (struct need){ &slots[SLOT_TABLE], stamp, run_answer, .unfiltered = !(type->dependences & ON_FILTER),
                             .number = listing->variant, .context = type }))
        return true;
    if (!slots[SLOT_TABLE]->table)
        return false;
    if (lacks(need, need_of_sort(listing)))
        return true;
    stamp = stamp_with(stamp_with(slots[SLOT_SORTED]->serial, pane->explorer->filter_version), listing->narrowed);
    return type->narrow && lacks(need, (struct need){ &slots[SLOT_SHOWN], stamp, type->narrow, slots[SLOT_SORTED],
                                                      .flag = listing->narrowed });
}

bool listing_need_later(struct pane *pane, struct need *need)
{
    if (!pane->slots[SLOT_SORTED] || !pane->slots[SLOT_SORTED]->unsorted_count || !pane->slots[SLOT_TABLE]->table)
        return false;
    *need = need_of_sort((struct listing *)pane);
    return listing_put_off((struct listing *)pane, need);
}

bool listing_put_off(const struct listing *listing, struct need *need)
{
    need->choice = SORT_ALL;
    need->is_out_of_sight = !listing->wants_end;
    return true;
}

uint64_t listing_order_stamp(const struct listing *listing)
{
    return stamp_with(stamp_with(listing_table_stamp(listing), listing->sort), listing->reverse);
}

bool listing_need_preview(struct listing *listing, bool (*run)(struct task *task, struct error *err),
                          struct result *source, int choice, struct need *need)
{
    uint64_t stamp = stamp_with(listing_order_stamp(listing), (uint64_t)choice);
    return lacks(need, (struct need){ &listing->pane.slots[SLOT_PREVIEW], stamp, run, source, .number = listing->sort,
                                      .choice = choice, .flag = listing->reverse, .context = type_of(listing) });
}

static const char *name_at(const struct result *shown, size_t place)
{
    struct value value = table_get(shown->table, shown->order[place], 0);
    return value.type == VALUE_TEXT ? value.text : NULL;
}

/* A tree's first column is slow to write, and ends with a row's plain name. */
static bool has_name(const struct result *shown, size_t place, const char *name)
{
    const struct table *table = shown->table;
    if (table->is_serial && !ends_with(name, table->tie_name(table, shown->order[place])))
        return false;
    return name_at(shown, place) && same_text(name_at(shown, place), name);
}

static void place_cursor(struct listing *listing, const struct result *shown)
{
    listing->seen_serial = shown->serial;
    size_t shift = listing->seen_skipped - shown->skipped_count;
    listing->cursor = listing->keeps_place && !listing->followed ? listing->cursor + shift : 0;
    listing->top += listing->keeps_place ? shift : 0;
    listing->seen_skipped = shown->skipped_count;
    listing->keeps_place = shown->unsorted_count > 0 || shown == listing->pane.slots[SLOT_PREVIEW];
    for (size_t place = 0; listing->followed && place < MIN(shown->count, LONGEST_SEARCH); place++) {
        if (has_name(shown, place, listing->followed)) {
            listing->cursor = place;
            break;
        }
    }
    if (listing->wants_end && !shown->unsorted_count) {
        listing->cursor = SIZE_MAX;
        listing->wants_end = false;
    }
}

struct result *listing_shown(struct listing *listing)
{
    struct result **slots = listing->pane.slots;
    struct result *shown = slots[type_of(listing)->narrow || type_of(listing)->sort ? SLOT_SHOWN
                                 : slots[SLOT_PREVIEW]                              ? SLOT_PREVIEW
                                                                                    : SLOT_SORTED];
    if (!shown || !shown->table)
        return NULL;
    if (shown->serial != listing->seen_serial)
        place_cursor(listing, shown);
    listing->cursor = MIN(listing->cursor, shown->count - (shown->count > 0));
    return shown;
}

size_t listing_selected_row(struct listing *listing)
{
    const struct result *shown = listing_shown(listing);
    return shown && shown->count ? shown->order[listing->cursor] : SIZE_MAX;
}

void listing_open_row(struct listing *listing, enum subject_kind kind)
{
    size_t row = listing_selected_row(listing);
    if (row != SIZE_MAX)
        explorer_set_subject(listing->pane.explorer,
                             (struct subject){ .kind = kind, .table = listing_shown(listing), .row = row });
}

bool listing_table(struct pane *pane, struct table_view *view)
{
    struct listing *listing = (struct listing *)pane;
    const struct result *shown = listing_shown(listing);
    if (shown)
        *view = (struct table_view){ shown->table, shown->order,   shown->count,
                                     shown->sort,  shown->reverse, &listing->chosen };
    return shown != NULL;
}

const char *listing_selected_text(struct pane *pane)
{
    struct listing *listing = (struct listing *)pane;
    size_t row = listing_selected_row(listing);
    if (row == SIZE_MAX || listing->layout.name_column == SIZE_MAX)
        return NULL;
    struct value value = table_get(listing_shown(listing)->table, row, listing->layout.name_column);
    return value.type == VALUE_TEXT ? value.text : NULL;
}

/* The lines and charts that the answer put before its table. Returns the y after them. */
static int draw_preamble(const struct page *page, struct canvas canvas)
{
    int y = 1;
    for (size_t i = 0; i < page->parts.count && page->parts.items[i].kind != PART_TABLE; i++) {
        int height = page->parts.items[i].kind == PART_LINE ? 1 : part_height(page, i, canvas.width - 1);
        if (y + height > canvas.height * 3 / 5)
            break;
        draw_part(canvas_part(canvas, 1, y, canvas.width - 1, height), page, i);
        y += height;
    }
    return y;
}

/* Widths come from the first rows as well as those in sight, so that scrolling seldom changes them. */
static void lay_out(struct listing *listing, const struct table_view *view, int width, int rows)
{
    uint32_t measured[2 * ROWS_ALWAYS_MEASURED];
    struct table_view sample = *view;
    sample.order = measured;
    sample.count = 0;
    for (size_t place = 0; place < MIN(view->count, ROWS_ALWAYS_MEASURED); place++)
        measured[sample.count++] = view->order[place];
    for (size_t place = listing->top;
         place < MIN(view->count, listing->top + (size_t)CLAMP(rows, 0, ROWS_ALWAYS_MEASURED)); place++)
        measured[sample.count++] = view->order[place];
    table_lay_out(&sample, &(struct layout_request){ MAX(width, 1), true, listing->scroll, 0, sample.count },
                  &listing->layout);
}

/* A reversed bar would read as its opposite, so pictures keep their look. */
static void draw_selection(const struct listing *listing, const struct table *table, struct canvas row)
{
    bool focused = explorer_focused_pane(listing->pane.explorer) == &listing->pane;
    canvas_put(row, 0, 0, glyph(POINTER, '>'), focused ? STYLE_REVERSE : STYLE_BOLD);
    for (size_t i = 0; i < listing->layout.shown.count; i++)
        if (!unit_is_picture(table->columns->list[listing->layout.shown.list[i]].unit))
            canvas_restyle(row, listing->layout.x[i], 0, listing->layout.widths[i] + 2, STYLE_DIM,
                           focused ? STYLE_REVERSE : STYLE_BOLD);
}

void listing_draw(struct pane *pane, struct canvas canvas, int x)
{
    struct listing *listing = (struct listing *)pane;
    struct table_view view;
    if (!listing_table(pane, &view))
        return;
    struct result *shown = listing_shown(listing);
    draw_caption(canvas, x, shown->caption, 0);
    listing->header_y = draw_preamble(&result_table_owner(shown)->page, canvas);
    int rows = canvas.height - listing->header_y - 1;
    scroll_to_cursor(&listing->top, listing->cursor, view.count, rows);
    lay_out(listing, &view, canvas.width - 2, rows);
    draw_table_header(canvas_part(canvas, 1, listing->header_y, canvas.width, 1), &view, &listing->layout);
    if (listing->layout.has_more)
        canvas_put(canvas, canvas.width - 1, listing->header_y, glyph(MORE_RIGHT, '>'), STYLE_DIM);
    if (!view.count)
        canvas_text(canvas, 1, listing->header_y + 1, pane->explorer->filter ? "Nothing matches" : "Nothing in scope",
                    STYLE_DIM);
    struct highlighter highlighter = { pane->explorer->filter, pane->explorer->filter ? matcher_new() : NULL };
    for (size_t place = listing->top; place < view.count && (int)(place - listing->top) < rows; place++) {
        struct canvas row =
            canvas_part(canvas, 0, listing->header_y + 1 + (int)(place - listing->top), canvas.width, 1);
        draw_table_row(canvas_part(row, 1, 0, row.width, 1), view.table, view.order[place], &listing->layout,
                       &highlighter);
        if (place == listing->cursor)
            draw_selection(listing, view.table, row);
    }
    matcher_finish(highlighter.matcher, NULL);
}

static void follow(struct listing *listing, const char *name)
{
    mem_free(listing->followed);
    listing->followed = name ? mem_strdup(name) : NULL;
    listing->wants_end = false;
}

/* In a new order, the cursor starts at the top. */
static void leave_row(struct listing *listing)
{
    follow(listing, NULL);
    listing->keeps_place = false;
}

static void sort_by(struct listing *listing, size_t column)
{
    if (column == SIZE_MAX || unit_is_picture(type_of(listing)->columns->list[column].unit))
        return;
    listing->reverse = column == listing->sort && !listing->reverse;
    listing->sort = column;
    listing->scroll = 0;
    leave_row(listing);
}

static size_t neighbour_column(const struct listing *listing, const struct table *table, bool right)
{
    size_t count = table->columns->count, column = listing->sort == SIZE_MAX ? (right ? count - 1 : 0) : listing->sort;
    do
        column = (column + (right ? 1 : count - 1)) % count;
    while (column != listing->sort &&
           (unit_is_picture(table->columns->list[column].unit) || table->dull >> column & 1));
    return column;
}

/* Tables differ in what they call these, so each key has several candidates. */
static size_t column_for_key(const struct columns *columns, enum action action)
{
    static const char *const keys[][4] = { { "name", "column", "device" },
                                           { "count", "b_count", "allocs" },
                                           { "total", "b_total", "dur", "wall" },
                                           { "self", "b_self" },
                                           { "mean", "b_mean" },
                                           { "max", "b_max" } };
    size_t column = SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(keys[0]) && keys[action - ACT_SORT_NAME][i] && column == SIZE_MAX; i++)
        column = columns_find(columns, slice_of(keys[action - ACT_SORT_NAME][i]));
    return column;
}

bool listing_act(struct pane *pane, enum action action)
{
    struct listing *listing = (struct listing *)pane;
    const struct result *shown = listing_shown(listing);
    if (!shown)
        return false;
    if (action == ACT_BOTTOM && shown->unsorted_count) {
        follow(listing, NULL);
        listing->wants_end = true;
    } else if (move_cursor(&listing->cursor, shown->count, pane->height - listing->header_y - 2, action)) {
        follow(listing, listing->cursor ? name_at(shown, listing->cursor) : NULL);
    } else if (action == ACT_LEFT || action == ACT_RIGHT) {
        listing->scroll = action == ACT_LEFT
                              ? listing->scroll - (listing->scroll > 0)
                              : MIN(listing->scroll + listing->layout.has_more, shown->table->columns->count - 1);
    } else if (action == ACT_SORT_LEFT || action == ACT_SORT_RIGHT) {
        sort_by(listing, neighbour_column(listing, shown->table, action == ACT_SORT_RIGHT));
    } else if (action == ACT_REVERSE) {
        listing->reverse = !listing->reverse;
        leave_row(listing);
    } else if (action >= ACT_SORT_NAME && action <= ACT_SORT_MAX) {
        sort_by(listing, column_for_key(shown->table->columns, action));
    } else {
        return false;
    }
    return true;
}

void listing_click(struct pane *pane, int x, int y)
{
    struct listing *listing = (struct listing *)pane;
    const struct result *shown = listing_shown(listing);
    for (size_t i = 0; shown && y == listing->header_y && i < listing->layout.shown.count; i++)
        if (x > listing->layout.x[i] && x <= listing->layout.x[i] + listing->layout.widths[i])
            sort_by(listing, listing->layout.shown.list[i]);
    if (shown && y > listing->header_y && listing->top + (size_t)(y - listing->header_y - 1) < shown->count) {
        listing->cursor = listing->top + (size_t)(y - listing->header_y - 1);
        follow(listing, name_at(shown, listing->cursor));
    }
}

void listing_forget(struct pane *pane)
{
    leave_row((struct listing *)pane);
}
