#include "store/tuple_index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint32_t *tuple_index_at(struct tuple_index *index, uint32_t leading, const void *record, size_t size, uint32_t attempt)
{
    if (attempt)
        return idmap_at(&index->later, XXH3_64bits(record, size) + attempt);
    while (index->first_of_string.count <= leading)
        VEC_PUSH(index->first_of_string, NO_ID);
    return &index->first_of_string.items[leading];
}

void tuple_index_free(struct tuple_index *index)
{
    VEC_FREE(index->first_of_string);
    idmap_free(&index->later);
}
