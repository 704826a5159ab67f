/* Passes on JSON that any reader will take. */
#pragma once

#include "base/buffer.h"

/* Appends TEXT, which must be followed by padding, without its spaces. False, with nothing appended, unless it is one
 * strictly valid value in valid UTF-8. */
bool json_copy_if_valid(struct slice text, struct buffer *out);
