/* The timeline as SVG. Its size follows the pixels, not the number of spans. */
#pragma once

#include "analysis/timeline/view.h"

/* Returns its height. Each span that gets a shape and a tooltip of its own takes one from *BARS_LEFT; with none left,
 * spans are still drawn, but together. */
int svg_timeline(struct buffer *out, const struct timeline_view *view, size_t *bars_left);
