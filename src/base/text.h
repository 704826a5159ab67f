/* Text from a profile is arbitrary bytes. These functions make it safe to show, whatever the locale. */
#pragma once

#include "base/buffer.h"

enum { BAD_CODEPOINT = 0x110000 };

/* Reads one character of NUL-terminated UTF-8 and advances. A bad byte gives BAD_CODEPOINT. */
uint32_t utf8_next(const char **cursor);
void utf8_add(struct buffer *out, uint32_t codepoint);
bool utf8_is_valid(const char *text);

/* Whether output is limited to ASCII. Set once, before any thread starts. */
void text_set_ascii(bool ascii);
bool text_is_ascii(void);

/* The next character as a terminal may be shown it, and the cells that it takes: 0, 1 or 2. */
uint32_t text_next_visible(const char **cursor, int *width_cells);
size_t text_plain_length(const char *text); /* of the printable ASCII at its start */
int text_width(const char *text);
/* Appends TEXT as one line that is safe for a terminal. */
int text_add_visible(struct buffer *out, const char *text); /* returns its width */

/* Which control characters a file format can carry safely. */
enum kept_controls { KEEP_NO_CONTROLS, KEEP_TABS_AND_BREAKS, KEEP_ESCAPABLE_CONTROLS };

/* Appends TEXT for a file: valid UTF-8, with other control characters replaced by their pictures. */
void text_add_clean(struct buffer *out, const char *text, enum kept_controls kept);
