/* Packed, a signature is a byte with a bit for each field that it has, their ids, and one more byte if it has a step
 * number. */
#include "input/trace/signatures.h"

_Static_assert(FIELD_SIGNATURE_COUNT <= 8, "the fields of a signature are the bits of a byte");

uint32_t signatures_add(struct signatures *signatures, const struct signature *signature)
{
    uint8_t packed[2 + sizeof signature->text] = { 0 }, *end = packed + 1;
    for (int field = 0; field < FIELD_SIGNATURE_COUNT; field++) {
        uint32_t string = signature->text[field];
        if (!string)
            continue;
        while (signatures->fields_of_string.count <= string)
            VEC_PUSH(signatures->fields_of_string, 0);
        signatures->fields_of_string.items[string] |= (uint8_t)(1 << field);
        packed[0] |= (uint8_t)(1 << field);
        end = mempcpy(end, &string, sizeof string);
    }
    return strings_intern(&signatures->packed, slice_between((char *)packed, (char *)end + signature->has_step_num));
}

struct signature signatures_get(const struct signatures *signatures, uint32_t id)
{
    struct slice packed = strings_slice(&signatures->packed, id);
    struct signature signature = { 0 };
    size_t used = 1;
    for (unsigned fields = (uint8_t)packed.bytes[0]; fields; fields &= fields - 1, used += sizeof(uint32_t))
        memcpy(&signature.text[__builtin_ctz(fields)], packed.bytes + used, sizeof(uint32_t));
    signature.has_step_num = used < packed.length;
    return signature;
}

void signatures_free(struct signatures *signatures)
{
    strings_free(&signatures->packed);
    VEC_FREE(signatures->fields_of_string);
}
