/* The distinct signatures of a trace, numbered. Most use one or two of their fields, and take room only for those. */
#pragma once

#include "input/json/event.h"
#include "store/tuple_index.h"

/* The texts that say what an event is, as the profile's string ids; 0 where absent. */
struct signature {
    uint32_t text[FIELD_SIGNATURE_COUNT];
    bool has_step_num;
};

/* All zeroes is empty. */
struct signatures {
    VEC(uint16_t) fields; /* by signature: a bit for each that it has, and one more for a step number */
    VEC(uint32_t) firsts; /* by signature: where its texts start */
    VEC(uint32_t) texts;
    VEC(uint8_t) fields_of_string; /* a bit for each field in which some signature has that string */
    struct tuple_index index;
};

uint32_t signatures_add(struct signatures *signatures, const struct signature *signature); /* equal ones get one id */
struct signature signatures_get(const struct signatures *signatures, uint32_t id);
void signatures_free(struct signatures *signatures);

static inline uint32_t signatures_count(const struct signatures *signatures)
{
    return (uint32_t)signatures->fields.count;
}

static inline bool signatures_use(const struct signatures *signatures, enum field field, uint32_t string)
{
    return string < signatures->fields_of_string.count && signatures->fields_of_string.items[string] >> field & 1;
}
