#include "tui/prompt.h"

#include "base/minmax.h"

enum { LONGEST_ENTRY = 2000 };

static void replace_text(struct prompt *prompt, const char *text)
{
    prompt->text.length = 0;
    buffer_add_text(&prompt->text, text);
    prompt->cursor = prompt->text.length;
}

void prompt_set(struct prompt *prompt, const char *text)
{
    replace_text(prompt, text);
    prompt->place = prompt->history.count;
}

static size_t step(const struct prompt *prompt, bool forward)
{
    size_t at = prompt->cursor;
    do
        at = forward ? MIN(at + 1, prompt->text.length) : at - (at > 0);
    while (at && at < prompt->text.length && (prompt->text.bytes[at] & 0xC0) == 0x80);
    return at;
}

static size_t word_start(const struct prompt *prompt)
{
    size_t at = prompt->cursor;
    while (at && strchr(" |", prompt->text.bytes[at - 1]))
        at--;
    while (at && !strchr(" |", prompt->text.bytes[at - 1]))
        at--;
    return at;
}

static void splice(struct prompt *prompt, size_t first, size_t end, const char *text)
{
    size_t length = strlen(text), after = prompt->text.length - end;
    buffer_reserve(&prompt->text, length);
    memmove(prompt->text.bytes + first + length, prompt->text.bytes + end, after);
    memcpy(prompt->text.bytes + first, text, length);
    prompt->cursor = first + length;
    prompt->text.length = prompt->cursor + after;
}

static void browse(struct prompt *prompt, bool older)
{
    size_t place = older ? prompt->place - (prompt->place > 0) : MIN(prompt->place + 1, prompt->history.count);
    if (older && place && same_text(prompt->history.items[place], buffer_text(&prompt->text)))
        place--;
    if (place != prompt->place)
        replace_text(prompt, place < prompt->history.count ? prompt->history.items[place] : "");
    prompt->place = place;
}

void prompt_edit(struct prompt *prompt, enum action action, const char *key)
{
    if (action == ACT_LEFT || action == ACT_RIGHT)
        prompt->cursor = step(prompt, action == ACT_RIGHT);
    else if (action == ACT_LINE_START || action == ACT_LINE_END)
        prompt->cursor = action == ACT_LINE_END ? prompt->text.length : 0;
    else if (action == ACT_UP || action == ACT_DOWN)
        browse(prompt, action == ACT_UP);
    else if (action == ACT_ERASE_LINE || action == ACT_ERASE_WORD || action == ACT_ERASE)
        splice(prompt,
               action == ACT_ERASE        ? step(prompt, false)
               : action == ACT_ERASE_WORD ? word_start(prompt)
                                          : 0,
               prompt->cursor, "");
    else if (action == ACT_DELETE)
        splice(prompt, prompt->cursor, step(prompt, true), "");
    else if (action == ACT_NONE && prompt->text.length < LONGEST_ENTRY && (!key[1] || same_text(key, "Space")))
        splice(prompt, prompt->cursor, prompt->cursor, key[1] ? " " : key);
}

void prompt_remember(struct prompt *prompt)
{
    const char *text = buffer_text(&prompt->text);
    if (*text && !(prompt->history.count && same_text(VEC_LAST(prompt->history), text)))
        VEC_PUSH(prompt->history, mem_strdup(text));
}

int prompt_draw(struct canvas canvas, struct prompt *prompt, const char *label)
{
    const char *text = buffer_text(&prompt->text);
    int left = canvas_text(canvas, 0, 0, label, STYLE_BOLD),
        cursor = text_width(text) - text_width(text + prompt->cursor);
    struct canvas field = canvas_part(canvas, left, 0, canvas.width, 1);
    int scrolled = MAX(cursor + 1 - field.width, 0), end = canvas_text(field, -scrolled, 0, text, 0);
    canvas_restyle(field, cursor - scrolled, 0, 1, 0, STYLE_REVERSE);
    return left + end + 1;
}

void prompt_free(struct prompt *prompt)
{
    VEC_EACH(entry, prompt->history)
        mem_free(*entry);
    VEC_FREE(prompt->history);
    buffer_free(&prompt->text);
}
