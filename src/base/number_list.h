/* A set of step or rank numbers, typed as 5, 5-9, 6- or 0,4. All zeroes means every number. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { NUMBER_LIST_CAPACITY = 256 };

struct number_list {
    size_t count;
    struct {
        int64_t first, last;
    } ranges[NUMBER_LIST_CAPACITY];
};

bool number_list_parse(struct number_list *list, const char *text, struct error *err);
void number_list_set_one(struct number_list *list, int64_t number);
/* An empty list holds everything, ABSENT too. */
bool number_list_has(const struct number_list *list, int64_t number);
/* Writes the list as it would be typed. */
const char *number_list_format(const struct number_list *list, char *text, size_t size);
