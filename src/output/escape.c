#include "output/escape.h"

#include "base/bytemask.h"
#include "base/text.h"

#include <cJSON.h>
#include <csv.h>

void add_csv_text(struct buffer *out, const char *text, struct csv_style style)
{
    size_t first = out->length;
    if (!style.verbatim && *text && strchr("=+-@\t\r", *text))
        buffer_add_char(out, '\'');
    text_add_clean(out, text, style.for_terminal ? KEEP_NO_CONTROLS : KEEP_TABS_AND_BREAKS);
    size_t length = out->length - first;
    const char special[] = { '"', '\n', '\r', style.delimiter, '\0' }, *cell = buffer_text(out) + first;
    if (!length || (!strpbrk(cell, special) && cell[0] != ' ' && cell[length - 1] != ' '))
        return;
    char *quoted = buffer_reserve(out, 2 * length + 2);
    size_t quoted_length = csv_write(quoted, 2 * length + 2, out->bytes + first, length);
    memmove(out->bytes + first, quoted, quoted_length);
    out->length = first + quoted_length;
}

static bool needs_escapes(struct buffer *out, size_t first)
{
    memset(buffer_reserve(out, MASK_BYTES), ' ', MASK_BYTES);
    for (const char *at = out->bytes + first; at < out->bytes + out->length; at += MASK_BYTES)
        if (BYTE_MASK(at, (c < ' ') | (c == '"') | (c == '\\')))
            return true;
    return false;
}

void add_json_text(struct buffer *out, const char *text)
{
    enum { LONGEST_ESCAPE = 6, SLACK = 8 };
    size_t first = out->length;
    buffer_add_char(out, '"');
    text_add_clean(out, text, KEEP_ESCAPABLE_CONTROLS);
    if (!needs_escapes(out, first + 1)) {
        buffer_add_char(out, '"');
        return;
    }
    size_t room = (out->length - first) * LONGEST_ESCAPE + SLACK;
    buffer_add_char(out, '\0');
    char *escaped = buffer_reserve(out, room);
    cJSON string = { .type = cJSON_String, .valuestring = out->bytes + first + 1 };
    cJSON_PrintPreallocated(&string, escaped, (int)room, false);
    out->length = first + strlen(escaped);
    memmove(out->bytes + first, escaped, out->length - first);
}

void add_markup_text(struct buffer *out, const char *text, size_t limit)
{
    for (; *text && limit; limit--) {
        char character[8] = "";
        const char *first = text;
        uint32_t codepoint = utf8_next(&text);
        if (codepoint == '<' || codepoint == '>' || codepoint == '&' || codepoint == '"' || codepoint == '\'')
            buffer_printf(out, "&#%d;", *first);
        else if (codepoint >= ' ' && codepoint <= '~')
            buffer_add_char(out, *first);
        else
            text_add_clean(out, memcpy(character, first, (size_t)(text - first)), KEEP_NO_CONTROLS);
    }
    if (*text)
        buffer_add_text(out, "…");
}
