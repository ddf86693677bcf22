/* TL_LANES floats at a time, on GCC vector types. Every operation rounds as IEEE 754 says, lane by lane, so the width
 * never changes a result. Names that start with tlw_ are the wide twins of those in vec.h. */
#ifndef TL_MATH_LANES_H
#define TL_MATH_LANES_H

#include "math/vec.h"

typedef float tlw_float __attribute__((vector_size(4 * TL_LANES)));
typedef int32_t tlw_mask __attribute__((vector_size(4 * TL_LANES)));

typedef struct tlw_vec3 {
    tlw_float x, y, z;
} tlw_vec3;

typedef struct tlw_quat {
    tlw_float x, y, z, w;
} tlw_quat;

/* The few operations that vector types lack. A build for another CPU, or one wider than its CPU, takes the loops. */
#if TL_LANES == 16 && defined(__AVX512F__)
#define TLW_NATIVE(operation) _mm512_##operation##_ps
#elif TL_LANES == 8 && defined(__AVX2__)
#define TLW_NATIVE(operation) _mm256_##operation##_ps
#elif TL_LANES == 4 && defined(__SSE2__)
#define TLW_NATIVE(operation) _mm_##operation##_ps
#endif

#ifdef TLW_NATIVE
#include <immintrin.h>
#endif

#define TLW_ZERO ((tlw_float){0})
#define TLW_ZERO3 ((tlw_vec3){TLW_ZERO, TLW_ZERO, TLW_ZERO})
#define tlw_each(lane) _Pragma("GCC unroll 16") for (uint32_t(lane) = 0; (lane) < TL_LANES; (lane)++)

TL_INLINE tlw_float tlw_splat(float value)
{
    return value - TLW_ZERO;
}

TL_INLINE tlw_float tlw_pick(tlw_mask condition, tlw_float yes, tlw_float no)
{
    return (tlw_float)((condition & (tlw_mask)yes) | (~condition & (tlw_mask)no));
}

/* The value where the condition holds, and zero elsewhere. */
TL_INLINE tlw_float tlw_when(tlw_mask condition, tlw_float value)
{
    return (tlw_float)(condition & (tlw_mask)value);
}

TL_INLINE tlw_float tlw_abs(tlw_float value)
{
    return (tlw_float)((tlw_mask)value & INT32_MAX);
}

TL_INLINE tlw_float tlw_min(tlw_float a, tlw_float b)
{
#ifdef TLW_NATIVE
    return TLW_NATIVE(min)(a, b);
#else
    return tlw_pick(a < b, a, b);
#endif
}

TL_INLINE tlw_float tlw_max(tlw_float a, tlw_float b)
{
#ifdef TLW_NATIVE
    return TLW_NATIVE(max)(a, b);
#else
    return tlw_pick(a > b, a, b);
#endif
}

TL_INLINE tlw_float tlw_sqrt(tlw_float value)
{
#ifdef TLW_NATIVE
    return TLW_NATIVE(sqrt)(value);
#else
    tlw_each (lane)
        value[lane] = sqrtf(value[lane]);
    return value;
#endif
}

/* One bit for each lane. */
TL_INLINE uint32_t tlw_bits(tlw_mask condition)
{
#if defined(TLW_NATIVE) && TL_LANES == 16
    return _mm512_test_epi32_mask((__m512i)condition, (__m512i)condition);
#elif defined(TLW_NATIVE)
    return (uint32_t)TLW_NATIVE(movemask)((tlw_float)condition);
#else
    uint32_t bits = 0;
    tlw_each (lane)
        bits |= (uint32_t)(condition[lane] & 1) << lane;
    return bits;
#endif
}

#define REAL tlw_float
#define VEC tlw_vec3
#define QUAT tlw_quat
#define NAME(name) tlw_##name
#include "math/algebra.h"

TL_INLINE tlw_vec3 tlw_splat3(tl_vec3 v)
{
    return (tlw_vec3){tlw_splat(v.x), tlw_splat(v.y), tlw_splat(v.z)};
}

TL_INLINE tlw_vec3 tlw_when3(tlw_mask condition, tlw_vec3 v)
{
    return (tlw_vec3){tlw_when(condition, v.x), tlw_when(condition, v.y), tlw_when(condition, v.z)};
}

/* False for NaN. */
TL_INLINE tlw_mask tlw_within(tlw_vec3 v, float limit)
{
    return (tlw_abs(v.x) <= limit) & (tlw_abs(v.y) <= limit) & (tlw_abs(v.z) <= limit);
}

/* 1 / value, or zero where nothing can move. */
TL_INLINE tlw_float tlw_reciprocal(tlw_float value)
{
    return tlw_when(value > 1e-30F, 1.0F / value);
}

/* Turns -0 into 0. A lane does some work only because its neighbors need it, and such work adds zeros, which can
 * change a zero's sign. So what a kernel stores for later steps passes through here. */
TL_INLINE tlw_quat tlw_plain_zeros(tlw_quat q)
{
    return (tlw_quat){q.x + 0.0F, q.y + 0.0F, q.z + 0.0F, q.w + 0.0F};
}

#endif
