/* Finds records that are made of string ids, such as labels. Most strings lead only one record, which is found
 * directly; only later ones are hashed. The records live elsewhere. All zeroes is empty. */
#pragma once

#include "base/idmap.h"
#include "base/vector.h"

struct tuple_index {
    VEC(uint32_t) first_of_string;
    struct idmap later;
};

/* A place where the record's number may be, valid until the next call. Count ATTEMPT up from 0 until the place has
 * that record, or NO_ID, which the caller then replaces. Equal records must have equal LEADING strings. */
uint32_t *tuple_index_at(struct tuple_index *index, uint32_t leading, const void *record, size_t size,
                         uint32_t attempt);
void tuple_index_free(struct tuple_index *index);
