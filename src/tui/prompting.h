/* The three prompts: the filter and the rules, which take effect as they are typed, and the name of an export. */
#pragma once

#include "tui/explorer.h"

void prompting_open(struct explorer *explorer, enum prompt_kind kind);
void prompting_press(struct explorer *explorer, const char *key);
/* A regex that is not valid leaves the last one in place, and says why. */
bool prompting_set_filter(struct explorer *explorer, const char *text);
