/* Fetches a span's args again from its file. They are most of a trace, so the store does not keep them. */
#pragma once

#include "input/bytes/source.h"
#include "store/profile.h"

/* Takes over SOURCE. */
void args_keep_source(struct recording *recording, struct source *source);
/* The text of the span's args, which may not be valid JSON; empty if it has none or the text was not kept. It lasts
 * until the next call. One thread at a time; quickest in file order. Fails if the file has changed. */
bool args_fetch(const struct profile *profile, struct span_ref span, struct slice *args, struct error *err);
/* Forgets text that was read ahead, so that the next fetch looks at the file again. */
void args_forget(const struct profile *profile);
