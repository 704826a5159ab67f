/* Text from a profile, made safe for each format. All of these append valid UTF-8. */
#pragma once

#include "base/buffer.h"

struct csv_style {
    char delimiter;
    bool for_terminal; /* so not even tabs and line breaks are kept */
    bool verbatim;     /* no apostrophe before what a spreadsheet would take for a formula */
};

void add_csv_text(struct buffer *out, const char *text, struct csv_style style);
void add_json_text(struct buffer *out, const char *text); /* in quotes */
/* For HTML and SVG, in text or in a quoted attribute. More than LIMIT characters are cut, with an ellipsis. */
void add_markup_text(struct buffer *out, const char *text, size_t limit);
