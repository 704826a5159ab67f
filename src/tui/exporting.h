/* Writes the focused table to a file, on the worker. Until that is done, keys only cancel it. */
#pragma once

#include "tui/explorer.h"

bool exporting_start(struct explorer *explorer, const char *path, struct error *err);
/* Asked once the table lacks nothing. Ends the export if it is written. */
bool exporting_need(struct explorer *explorer, struct need *need);
/* Whether the worker is reading the table, which may then not be drawn. */
bool exporting_is_writing(const struct explorer *explorer);
void exporting_cancel(struct explorer *explorer); /* leaves no file */
