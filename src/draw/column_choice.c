/* Columns as --columns and --sort name them. */
#include "draw/table.h"

static bool refuse(const struct columns *columns, struct slice key, struct error *err)
{
    struct buffer known = { 0 };
    for (size_t i = 0; i < columns->count; i++)
        buffer_printf(&known, "%s%s", i ? ", " : "", columns->list[i].key);
    error_set(err, ERROR_USAGE, "no column '%.*s'; there are: %s", (int)key.length, key.bytes, buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool column_choice_parse(struct column_choice *choice, const struct columns *columns, const char *list,
                         struct error *err)
{
    uint64_t seen = 0;
    choice->count = 0;
    for (const char *at = list;; at++) {
        at += strspn(at, " ");
        struct slice key = { at, strcspn(at, ",") };
        size_t column = key.length ? columns_find(columns, key) : SIZE_MAX;
        if (column == SIZE_MAX)
            return refuse(columns, key, err);
        if (!(seen >> column & 1))
            choice->list[choice->count++] = column;
        seen |= 1ULL << column;
        at += key.length;
        if (!*at)
            return true;
    }
}
