#include "tui/pane.h"

#include "base/minmax.h"

int draw_caption(struct canvas canvas, int x, const char *text, unsigned style)
{
    if (!text || !*text || x + 4 > canvas.width)
        return x;
    canvas_put(canvas, x, 0, ' ', 0);
    x = canvas_fit_text(canvas, x + 1, 0, canvas.width - x - 2, text, style, NULL);
    canvas_put(canvas, x, 0, ' ', 0);
    return x + 2;
}

bool move_cursor(size_t *cursor, size_t count, int page_rows, enum action action)
{
    size_t distance = action == ACT_UP || action == ACT_DOWN      ? 1
                      : action == ACT_TOP || action == ACT_BOTTOM ? count
                                                                  : (size_t)MAX(page_rows, 1);
    if (action == ACT_UP || action == ACT_PAGE_UP || action == ACT_TOP)
        *cursor -= MIN(*cursor, distance);
    else if (action == ACT_DOWN || action == ACT_PAGE_DOWN || action == ACT_BOTTOM)
        *cursor = MIN(*cursor + distance, count - (count > 0));
    else
        return false;
    return true;
}

void scroll_to_cursor(size_t *top, size_t cursor, size_t count, int rows)
{
    size_t shown = (size_t)MAX(rows, 1);
    *top = CLAMP(*top, cursor + 1 - MIN(cursor + 1, shown), cursor);
    *top = MIN(*top, count - MIN(count, shown));
}

void pane_clear(struct pane *pane)
{
    if (pane->type->forget)
        pane->type->forget(pane);
    for (size_t i = 0; i < PANE_SLOTS; i++)
        result_drop(&pane->slots[i]);
}
