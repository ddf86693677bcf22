/* A range coder with a 64-bit window. Its output marks its own end, so slices need no length. */
#ifndef TL_WIRE_PACKED_RANGE_H
#define TL_WIRE_PACKED_RANGE_H

#include <stddef.h>
#include <stdint.h>

typedef struct tl_range {
    uint64_t width;  /* Of the interval. At least 2^32 between symbols. */
    uint64_t point;  /* Writing: the interval's low end. Reading: the input, less that. */
    size_t passed;   /* The bytes before the window. */
    uint8_t *output; /* The caller sees to it that there is room. */
    const uint8_t *input;
    size_t input_size; /* Zeros are read past it. */
} tl_range;

/* The bytes of the window that pin the interval down, whatever follows them. */
static inline size_t tl_range_tail(const tl_range *range)
{
    return (size_t)(__builtin_clzll(range->width) + 9) / 8;
}

static inline tl_range tl_range_writer(uint8_t *output)
{
    return (tl_range){.width = UINT64_MAX, .output = output};
}

static inline void tl_range_raise(tl_range *range, uint64_t amount)
{
    if (__builtin_add_overflow(range->point, amount, &range->point))
        for (size_t i = range->passed; i > 0 && ++range->output[i - 1] == 0;)
            i--;
}

static inline void tl_range_emit(tl_range *range, size_t count)
{
    for (size_t i = 0; i < count; i++)
        range->output[range->passed + i] = (uint8_t)(range->point >> (56 - 8 * i));
    range->passed += count;
}

/* Narrows the interval to `count` of its 2^bits parts, from part `start`. `bits` is at most 16. */
static inline void tl_range_write(tl_range *range, uint32_t start, uint32_t count, int bits)
{
    uint64_t part = range->width >> bits;
    tl_range_raise(range, part * start);
    range->width = part * count;
    if (range->width >> 32 == 0) {
        tl_range_emit(range, 4);
        range->point <<= 32;
        range->width <<= 32;
    }
}

/* Returns the size of the output. */
static inline size_t tl_range_finish(tl_range *range)
{
    size_t tail = tl_range_tail(range);
    tl_range_raise(range, UINT64_MAX >> 8 * tail);
    tl_range_emit(range, tail);
    return range->passed;
}

static inline void tl_range_absorb(tl_range *range, size_t start, size_t count)
{
    for (size_t i = start; i < start + count; i++)
        range->point = range->point << 8 | (i < range->input_size ? range->input[i] : 0);
}

static inline tl_range tl_range_reader(const uint8_t *input, size_t size)
{
    tl_range range = {.width = UINT64_MAX, .input = input, .input_size = size};
    tl_range_absorb(&range, 0, 8);
    return range;
}

/* Which of the interval's 2^bits parts the input is in. */
static inline uint32_t tl_range_peek(const tl_range *range, int bits)
{
    uint64_t index = range->point / (range->width >> bits);
    return index >> bits ? (1U << bits) - 1 : (uint32_t)index;
}

/* Follows tl_range_write. */
static inline void tl_range_read(tl_range *range, uint32_t start, uint32_t count, int bits)
{
    uint64_t part = range->width >> bits;
    range->point -= part * start;
    range->width = part * count;
    if (range->width >> 32 == 0) {
        tl_range_absorb(range, range->passed + 8, 4);
        range->passed += 4;
        range->width <<= 32;
    }
}

#endif
