#include "input/trace/signatures.h"

#include "base/minmax.h"

enum { HAS_STEP_NUM = 1 << FIELD_SIGNATURE_COUNT };

_Static_assert(FIELD_SIGNATURE_COUNT <= 8, "the fields of a signature are the bits of a byte");

static uint32_t append(struct signatures *signatures, const struct signature *signature)
{
    unsigned fields = signature->has_step_num ? HAS_STEP_NUM : 0;
    VEC_PUSH(signatures->firsts, (uint32_t)signatures->texts.count);
    for (int field = 0; field < FIELD_SIGNATURE_COUNT; field++) {
        uint32_t string = signature->text[field];
        if (!string)
            continue;
        while (signatures->fields_of_string.count <= string)
            VEC_PUSH(signatures->fields_of_string, 0);
        signatures->fields_of_string.items[string] |= (uint8_t)(1 << field);
        fields |= 1U << field;
        VEC_PUSH(signatures->texts, string);
    }
    return (uint32_t)VEC_PUSH(signatures->fields, (uint16_t)fields);
}

uint32_t signatures_add(struct signatures *signatures, const struct signature *signature)
{
    uint32_t newest = 0;
    for (int field = 0; field < FIELD_SIGNATURE_COUNT; field++)
        newest = MAX(newest, signature->text[field]);
    for (uint32_t attempt = 0;; attempt++) {
        uint32_t *id = tuple_index_at(&signatures->index, newest, signature->text, sizeof signature->text, attempt);
        if (*id == NO_ID)
            return *id = append(signatures, signature);
        struct signature held = signatures_get(signatures, *id);
        if (held.has_step_num == signature->has_step_num && memcmp(held.text, signature->text, sizeof held.text) == 0)
            return *id;
    }
}

struct signature signatures_get(const struct signatures *signatures, uint32_t id)
{
    struct signature signature = { .has_step_num = signatures->fields.items[id] & HAS_STEP_NUM };
    size_t next = signatures->firsts.items[id];
    for (unsigned fields = signatures->fields.items[id] % HAS_STEP_NUM; fields; fields &= fields - 1)
        signature.text[__builtin_ctz(fields)] = signatures->texts.items[next++];
    return signature;
}

void signatures_free(struct signatures *signatures)
{
    VEC_FREE(signatures->fields);
    VEC_FREE(signatures->firsts);
    VEC_FREE(signatures->texts);
    VEC_FREE(signatures->fields_of_string);
    tuple_index_free(&signatures->index);
}
