/* The one vector primitive: which of 32 bytes pass a test, as bits, lowest address first.
 *
 * The test is an expression in `c`. It is written once and means the same for a vector of bytes as for one byte,
 * so the plain C twin at the end cannot drift. All 32 bytes must be readable. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { MASK_BYTES = 32 };

#if !defined(NO_VECTOR_CODE) && (defined(__SSE2__) || (defined(__aarch64__) && defined(__AARCH64EL__)))
typedef uint8_t byte_vector __attribute__((vector_size(16)));

static inline byte_vector load_vector(const char *bytes)
{
    byte_vector vector;
    memcpy(&vector, bytes, sizeof vector);
    return vector;
}

#ifdef __SSE2__
#include <emmintrin.h>

static inline uint32_t vector_bits(byte_vector low, byte_vector high)
{
    return (uint32_t)_mm_movemask_epi8((__m128i)low) | (uint32_t)_mm_movemask_epi8((__m128i)high) << 16;
}
#else
#include <arm_neon.h>

static inline uint32_t vector_bits(byte_vector low, byte_vector high)
{
    const uint8x16_t weights = { 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128 };
    uint8x16_t sums = vpaddq_u8(vandq_u8((uint8x16_t)low, weights), vandq_u8((uint8x16_t)high, weights));
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}
#endif

/* TEST may also use `other`, the byte at the same place in OTHERS. */
#define BYTE_MASK_WITH(bytes, others, test)                                \
    __extension__({                                                        \
        byte_vector c = load_vector(bytes), other = load_vector(others);   \
        byte_vector low_half = (byte_vector)(test);                        \
        c = load_vector((bytes) + 16), other = load_vector((others) + 16); \
        (void)other;                                                       \
        vector_bits(low_half, (byte_vector)(test));                        \
    })
#define WRAPPED(expression) (expression)
#else
#define BYTE_MASK_WITH(bytes, others, test)                                                  \
    __extension__({                                                                          \
        uint32_t mask_bits = 0;                                                              \
        for (int byte_index = 0; byte_index < MASK_BYTES; byte_index++) {                    \
            uint8_t c = (uint8_t)(bytes)[byte_index], other = (uint8_t)(others)[byte_index]; \
            (void)other;                                                                     \
            mask_bits |= (uint32_t)((test) != 0) << byte_index;                              \
        }                                                                                    \
        mask_bits;                                                                           \
    })
#define WRAPPED(expression) ((uint8_t)(expression))
#endif

#define BYTE_MASK(bytes, test) BYTE_MASK_WITH(bytes, bytes, test)
