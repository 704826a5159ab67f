#include "base/number_list.h"

#include "base/slice.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool read_number(const char **cursor, int64_t *number)
{
    *cursor += strspn(*cursor, " ");
    if (!is_digit(**cursor))
        return false;
    char *end;
    *number = strtoll(*cursor, &end, 10);
    *cursor = end + strspn(end, " ");
    return true;
}

bool number_list_parse(struct number_list *list, const char *text, struct error *err)
{
    list->count = 0;
    for (const char *at = text; list->count < NUMBER_LIST_CAPACITY; at++) {
        int64_t first = 0, last = INT64_MAX;
        bool valid = read_number(&at, &first);
        if (*at == '-') {
            at++;
            valid |= read_number(&at, &last);
        } else {
            last = first;
        }
        if (!valid || last < first || (*at && *at != ','))
            return error_set(err, ERROR_USAGE, "'%s' is not a list of numbers such as 5, 5-9, 6- or 0,4", text);
        list->ranges[list->count].first = first;
        list->ranges[list->count++].last = last;
        if (!*at)
            return true;
    }
    return error_set(err, ERROR_USAGE, "a list may have %d parts at most; use ranges such as 5-9",
                     NUMBER_LIST_CAPACITY);
}

void number_list_set_one(struct number_list *list, int64_t number)
{
    list->count = 1;
    list->ranges[0].first = list->ranges[0].last = number;
}

bool number_list_has(const struct number_list *list, int64_t number)
{
    for (size_t i = 0; i < list->count; i++)
        if (number >= list->ranges[i].first && number <= list->ranges[i].last)
            return true;
    return list->count == 0;
}

const char *number_list_format(const struct number_list *list, char *text, size_t size)
{
    text[0] = '\0';
    for (size_t i = 0; i < list->count; i++) {
        int64_t first = list->ranges[i].first, last = list->ranges[i].last;
        char ending[24] = "-";
        if (last != INT64_MAX)
            snprintf(ending, sizeof ending, "-%" PRId64, last);
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%" PRId64 "%s", i ? "," : "", first, last == first ? "" : ending);
    }
    return text;
}
