/* The whole screen: the header, the tabs, the panes and the footer. */
#include "tui/explorer.h"

#include "base/minmax.h"
#include "base/progress.h"
#include "draw/chart.h"
#include "draw/glyphs.h"
#include "draw/page.h"
#include "tui/exporting.h"

#include <stdio.h>

enum { PATIENCE_NS = 100000000, FEWEST_PANE_ROWS = 3 };

static int64_t busy_ns(const struct explorer *explorer)
{
    return explorer->busy_since_ns ? monotonic_ns() - explorer->busy_since_ns : 0;
}

static void draw_loading(const struct explorer *explorer, struct canvas canvas)
{
    struct progress progress = progress_now();
    char text[128];
    if (busy_ns(explorer) < PATIENCE_NS)
        return;
    if (progress.total_bytes && progress.done_bytes < progress.total_bytes)
        snprintf(text, sizeof text, "Reading %s of %s", format_bytes((double)progress.done_bytes).text,
                 format_bytes((double)progress.total_bytes).text);
    else
        snprintf(text, sizeof text, progress.total_bytes || !progress.done_bytes ? "Indexing" : "Reading %s",
                 format_bytes((double)progress.done_bytes).text);
    int x = MAX(canvas_text(canvas, 1, 0, text, STYLE_BOLD) + 2, 30), width = progress.total_bytes ? 30 : 0;
    canvas_fill(canvas, x, 0, width, stack_cell(3).character, STYLE_DIM);
    draw_bar(canvas_part(canvas, x, 0, width, 1), (double)progress.done_bytes / (double)MAX(progress.total_bytes, 1),
             COLOUR_CYAN);
    canvas_text(canvas, x + width + 2, 0, "Esc cancels", STYLE_DIM);
}

static int draw_header(const struct explorer *explorer, struct canvas canvas)
{
    const struct page *page = explorer->heading ? &explorer->heading->page : NULL;
    size_t notices = explorer_profile(explorer)->notices.list.count;
    char alert[64] = "";
    if (notices)
        snprintf(alert, sizeof alert, " ! %s", format_plural((int64_t)notices, "notice").text);
    int x = canvas_text(canvas, 0, 0, " proftop ", STYLE_REVERSE | STYLE_BOLD) + 1,
        alert_x = canvas.width - text_width(alert) - 1;
    canvas_text(canvas, alert_x, 0, alert, COLOUR_YELLOW | STYLE_BOLD);
    if (!page || !page->parts.count)
        return 1;
    /* The figures at the end of the summary matter more than the middle of a file's name. */
    const char *summary = page->parts.items[0].text, *figures = strstr(summary, " · ");
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)(figures - summary), summary);
    x = canvas_fit_text(canvas, x, 0, MAX(alert_x - x - text_width(figures), 12), name, STYLE_BOLD, NULL);
    canvas_fit_text(canvas, x, 0, alert_x - x, figures, 0, NULL);
    int rows = MIN((int)page->parts.count, MAX(canvas.height / 4, 1));
    for (int y = 1; y < rows; y++) /* with little room, the last line stays: it says what is in scope */
        draw_part(canvas_part(canvas, 1, y, canvas.width - 1, 1), page,
                  y + 1 == rows ? page->parts.count - 1 : (size_t)y);
    return rows;
}

static void draw_tabs(struct explorer *explorer, struct canvas canvas)
{
    int x = 0;
    for (enum view_id view = 0; view < VIEW_COUNT; view++) {
        char key[4] = { ' ', view == VIEW_CALLS ? 'L' : view == VIEW_DEVICES ? 'D' : (char)('1' + view), ' ' };
        unsigned style = view == explorer->view ? STYLE_REVERSE : 0;
        explorer->tab_x[view] = x;
        if (view != explorer->view && (view > VIEW_ALLOCATIONS || !explorer_has_view(explorer, view)))
            continue;
        x = canvas_text(canvas, canvas_text(canvas, x, 0, key, style ? style : COLOUR_CYAN | STYLE_BOLD), 0,
                        view_titles[view], style);
        canvas_put(canvas, x++, 0, ' ', style);
    }
    explorer->tab_x[VIEW_COUNT] = x;
    if (*explorer->typed_rules)
        canvas_fit_text(canvas, canvas_text(canvas, x + 1, 0, "rules: ", STYLE_DIM), 0, canvas.width,
                        explorer->typed_rules, COLOUR_GREEN, NULL);
}

/* The first pane gets what the others leave, and at least two fifths unless it needs less. */
static void share_height(struct pane **panes, size_t count, int y, int height)
{
    int left = height;
    for (size_t i = count; i-- > 1;) {
        int first_needs = MIN(panes[0]->type->wanted_height(panes[0]), height * 2 / 5 + 1);
        int most = i == 1 ? left - first_needs : MAX(height / 6, FEWEST_PANE_ROWS);
        panes[i]->height = left >= 3 * FEWEST_PANE_ROWS ? MIN(panes[i]->type->wanted_height(panes[i]), most) : 0;
        left -= panes[i]->height;
    }
    panes[0]->height = left;
    for (size_t i = 0; i < count; y += panes[i++]->height)
        panes[i]->y = y;
}

static void draw_pane(const struct explorer *explorer, struct pane *pane, struct canvas canvas)
{
    bool focused = pane == explorer_focused_pane(explorer);
    canvas_fill(canvas, 0, 0, canvas.width, glyph(HORIZONTAL, focused && !pane->is_alone ? '=' : '-'),
                focused ? COLOUR_CYAN : STYLE_DIM);
    int x = draw_caption(canvas, 1, pane->type->own_title ? pane->type->own_title(pane) : pane->type->title,
                         focused ? COLOUR_CYAN | STYLE_BOLD : STYLE_BOLD);
    if (focused && !pane->is_alone)
        canvas_restyle(canvas, 1, 0, x - 2, 0, STYLE_REVERSE);
    pane->type->draw(pane, canvas, x);
}

/* The key is the hint's first word. Returns the x after it, or the same if there is no room before END. */
static int draw_hint(struct canvas canvas, int x, int end, const char *hint)
{
    if (!hint || x + text_width(hint) > end)
        return x;
    int after = canvas_text(canvas, x, 0, hint, 0);
    canvas_restyle(canvas, x, 0, (int)strcspn(hint, " "), 0, COLOUR_CYAN | STYLE_BOLD);
    return after + 2;
}

static void draw_hints(struct explorer *explorer, struct canvas canvas, int x)
{
    struct pane *pane = explorer_focused_pane(explorer), *shown[MOST_PANES_SHOWN];
    const char *last =
        explorer->subject.kind || explorer->maximised || explorer->view != explorer->home ? "q back" : "q quit";
    int end = canvas.width - text_width("? help  q back ");
    draw_hint(canvas, draw_hint(canvas, end, canvas.width, "? help"), canvas.width, last);
    end -= 2;
    if (!explorer->subject.kind && pane->type != &timeline_pane)
        x = draw_hint(canvas, x, end, explorer->filter ? "Esc clear" : "/ filter");
    for (const struct key_group *const *group = pane->type->keys; *group; group++)
        for (const struct binding *binding = (*group)->bindings; binding->keys; binding++)
            if (!pane->type->offers || pane->type->offers(pane, binding->action))
                x = draw_hint(canvas, x, end, binding->hint);
    if (explorer->subject.kind)
        return;
    if (pane->type == &ops_pane && profile_span_count(explorer_profile(explorer), SIDE_DEVICE))
        x = draw_hint(canvas, x, end, "v host/device");
    draw_hint(canvas, x, end, explorer_shown_panes(explorer, shown) > 1 ? "Tab pane" : NULL);
}

static void draw_footer(struct explorer *explorer, struct canvas canvas)
{
    static const char *const labels[PROMPT_COUNT] = { "", "/", "rules: ", "export to: " };
    static const char *const advice[PROMPT_COUNT] = { "", "Enter keeps, Esc cancels",
                                                      "Tab next set, or type REGEX=>TEXT", ".csv, .json or .txt" };
    int x = 1;
    canvas_clear(canvas);
    if (explorer->prompt) {
        x += prompt_draw(canvas_part(canvas, 1, 0, canvas.width, 1), &explorer->prompts[explorer->prompt],
                         labels[explorer->prompt]) +
             2;
    } else if (explorer->filter) {
        canvas_put(canvas, x, 0, '/', COLOUR_YELLOW | STYLE_BOLD);
        x = canvas_fit_text(canvas, x + 1, 0, canvas.width / 4, pattern_text(explorer->filter),
                            COLOUR_YELLOW | STYLE_BOLD, NULL) +
            2;
    }
    if (explorer_is_loading(explorer))
        draw_loading(explorer, canvas);
    else if (*explorer->message.text)
        canvas_text(canvas, x, 0, explorer->message.text,
                    explorer->message.kind ? COLOUR_RED | STYLE_BOLD : STYLE_BOLD);
    else if (busy_ns(explorer) > PATIENCE_NS)
        canvas_put(canvas,
                   canvas_text(canvas, x, 0, explorer->export ? "Esc cancels the export " : "working ", STYLE_DIM), 0,
                   (uint32_t) "|/-\\"[busy_ns(explorer) / PATIENCE_NS % 4], 0);
    else if (explorer->prompt)
        canvas_text(canvas, MAX(x, canvas.width - text_width(advice[explorer->prompt]) - 1), 0,
                    advice[explorer->prompt], STYLE_DIM);
    else if (!explorer->export)
        draw_hints(explorer, canvas, x);
}

void explorer_draw(struct explorer *explorer, struct canvas canvas)
{
    struct canvas footer = canvas_part(canvas, 0, canvas.height - 1, canvas.width, 1);
    if (exporting_is_writing(explorer)) {
        draw_footer(explorer, footer);
        return;
    }
    struct pane *shown[MOST_PANES_SHOWN];
    size_t count = explorer_shown_panes(explorer, shown);
    explorer->width = canvas.width;
    explorer->height = canvas.height;
    canvas_clear(canvas);
    if (!count) {
        if (busy_ns(explorer) > PATIENCE_NS)
            canvas_text(canvas, canvas_text(canvas, 0, 0, " proftop ", STYLE_REVERSE | STYLE_BOLD) + 1, 0,
                        explorer->setup->files->list.items[0].path, STYLE_BOLD);
        draw_loading(explorer, canvas_part(canvas, 0, MIN(2, canvas.height - 1), canvas.width, 1));
        return;
    }
    explorer->tabs_y = draw_header(explorer, canvas);
    draw_tabs(explorer, canvas_part(canvas, 0, explorer->tabs_y, canvas.width, 1));
    share_height(shown, count, explorer->tabs_y + 1, MAX(canvas.height - explorer->tabs_y - 2, 0));
    for (size_t i = 0; i < count; i++)
        draw_pane(explorer, shown[i], canvas_part(canvas, 0, shown[i]->y, canvas.width, shown[i]->height));
    draw_footer(explorer, footer);
}
