/* Links device work to the host spans that launched it. Lanes must be sorted and nested. */
#pragma once

#include "input/trace/labelling.h"

void link_launches(struct profile *profile, const struct dialect *dialect, const struct label_marks *marks);
