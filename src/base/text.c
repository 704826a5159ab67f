#include "base/text.h"

#include <wchar.h>

enum { REPLACEMENT = 0xFFFD, CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421, MICRO = 0xB5, MIDDLE_DOT = 0xB7 };

static bool ascii_only;

uint32_t utf8_next(const char **cursor)
{
    static const uint32_t smallest[] = { 0, 0x80, 0x800, 0x10000 };
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return BAD_CODEPOINT;
    int following = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t codepoint = bytes[0] & (0x3FU >> following);
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return BAD_CODEPOINT;
        codepoint = codepoint << 6 | (bytes[i] & 0x3FU);
    }
    if (codepoint < smallest[following] || codepoint >= BAD_CODEPOINT || (codepoint >= 0xD800 && codepoint < 0xE000))
        return BAD_CODEPOINT;
    *cursor += following;
    return codepoint;
}

void utf8_add(struct buffer *out, uint32_t codepoint)
{
    static const uint32_t lead[] = { 0, 0xC0, 0xE0, 0xF0 };
    int following = (codepoint >= 0x80) + (codepoint >= 0x800) + (codepoint >= 0x10000);
    buffer_add_char(out, (char)(lead[following] | codepoint >> 6 * following));
    while (following--)
        buffer_add_char(out, (char)(0x80 | (codepoint >> 6 * following & 0x3F)));
}

bool utf8_is_valid(const char *text)
{
    while (*text)
        if ((uint8_t)*text < 0x80)
            text++;
        else if (utf8_next(&text) == BAD_CODEPOINT)
            return false;
    return true;
}

void text_set_ascii(bool ascii)
{
    ascii_only = ascii;
}

bool text_is_ascii(void)
{
    return ascii_only;
}

static bool reorders_or_breaks_lines(uint32_t codepoint)
{
    return (codepoint >= 0x2028 && codepoint <= 0x202E) || (codepoint >= 0x2066 && codepoint <= 0x2069);
}

static uint32_t next_clean(const char **cursor)
{
    uint32_t codepoint = utf8_next(cursor);
    if (codepoint < 0x20)
        return CONTROL_PICTURES + codepoint;
    if (codepoint < 0x7F)
        return codepoint;
    if (codepoint == 0x7F)
        return DELETE_PICTURE;
    bool unfit_for_xml = codepoint == 0xFFFE || codepoint == 0xFFFF;
    if (codepoint < 0xA0 || codepoint == BAD_CODEPOINT || unfit_for_xml || reorders_or_breaks_lines(codepoint))
        return REPLACEMENT;
    return codepoint;
}

uint32_t text_next_visible(const char **cursor, int *width_cells)
{
    uint32_t codepoint = next_clean(cursor);
    *width_cells = 1;
    if (codepoint < 0x80)
        return codepoint;
    if (ascii_only) /* our own wording uses these two */
        return codepoint == MICRO ? 'u' : codepoint == MIDDLE_DOT ? '|' : '?';
    if (codepoint == MICRO) /* in most cells of a table */
        return codepoint;
    int width = wcwidth((wchar_t)codepoint);
    if (width < 0)
        return REPLACEMENT;
    *width_cells = width;
    return codepoint;
}

size_t text_plain_length(const char *text)
{
    size_t length = 0;
    while ((unsigned char)(text[length] - ' ') < 0x7F - ' ')
        length++;
    return length;
}

int text_width(const char *text)
{
    int total = (int)text_plain_length(text);
    text += total;
    for (int width; *text; total += width)
        text_next_visible(&text, &width);
    return total;
}

int text_add_visible(struct buffer *out, const char *text)
{
    int total = (int)text_plain_length(text);
    buffer_add(out, text, (size_t)total);
    text += total;
    for (int width; *text; total += width)
        utf8_add(out, text_next_visible(&text, &width));
    return total;
}

void text_add_clean(struct buffer *out, const char *text, enum kept_controls kept)
{
    size_t plain = text_plain_length(text);
    buffer_add(out, text, plain);
    for (text += plain; *text;) {
        if (kept == KEEP_ESCAPABLE_CONTROLS ? (unsigned char)*text < ' ' : kept && strchr("\t\r\n", *text))
            buffer_add_char(out, *text++);
        else
            utf8_add(out, next_clean(&text));
    }
}
