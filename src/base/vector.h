/* Arrays that grow. All zeroes is empty. Pushing may move the items. */
#pragma once

#include "base/memory.h"

#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

static inline void *vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return items;
    *capacity = wanted + wanted / 2 + 4;
    return mem_resize(items, *capacity, item_size);
}

#define VEC_RESERVE(vec, wanted) \
    ((vec).items = vec_grow((vec).items, &(vec).capacity, (wanted), sizeof(__typeof__(*(vec).items))))
#define VEC_PUSH(vec, ...) (VEC_RESERVE(vec, (vec).count + 1), (vec).items[(vec).count] = (__VA_ARGS__), (vec).count++)
#define VEC_TRIM(vec) \
    ((vec).items = mem_resize((vec).items, (vec).capacity = (vec).count, sizeof(__typeof__(*(vec).items))))
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_FREE(vec) (mem_free((vec).items), (vec).items = NULL, (vec).count = (vec).capacity = 0)
#define VEC_EACH(item, vec) \
    for (__typeof__(*(vec).items) *(item) = (vec).items; (item) && (item) < (vec).items + (vec).count; (item)++)
