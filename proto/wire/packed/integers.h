/* Arithmetic that is defined for any operands, since slots and constants come from the network. */
#ifndef TL_WIRE_PACKED_INTEGERS_H
#define TL_WIRE_PACKED_INTEGERS_H

#include <math.h>
#include <stdint.h>

static inline int64_t tl_plus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t tl_minus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

/* The product, wrapped, over 2^shift, rounded down. After a shift of 8, a few results add up without overflow. */
static inline int64_t tl_times(int64_t a, int64_t b, int shift)
{
    return (int64_t)((uint64_t)a * (uint64_t)b) >> shift;
}

static inline uint64_t tl_magnitude(int64_t a)
{
    return a < 0 ? -(uint64_t)a : (uint64_t)a;
}

static inline int tl_least(int a, int b)
{
    return a < b ? a : b;
}

static inline int tl_bit_length(uint64_t a)
{
    return 64 - __builtin_clzll(a | 1) - (a == 0);
}

/* Rounded down. For 0 up to 2^52, a double gives it exactly. */
static inline int64_t tl_square_root(int64_t a)
{
    return (int64_t)sqrt((double)a);
}

#endif
