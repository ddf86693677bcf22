/* Moves quads between records and lanes. Four loads and a transposition fill four lanes of four vectors, which is
 * cheap enough that records can stay where they are and be chosen by a list of indices. */
#ifndef TL_MATH_GATHER_H
#define TL_MATH_GATHER_H

#include "math/lanes.h"

#if TL_LANES == 4
#define TLW_EACH_QUAD(pattern) pattern(0)
#elif TL_LANES == 8
#define TLW_EACH_QUAD(pattern) pattern(0), pattern(4)
#else
#define TLW_EACH_QUAD(pattern) pattern(0), pattern(4), pattern(8), pattern(12)
#endif

#define TLW_ZIP_LOW(at) (at), (at) + TL_LANES, (at) + 1, (at) + TL_LANES + 1
#define TLW_ZIP_HIGH(at) (at) + 2, (at) + TL_LANES + 2, (at) + 3, (at) + TL_LANES + 3
#define TLW_JOIN_LOW(at) (at), (at) + 1, (at) + TL_LANES, (at) + TL_LANES + 1
#define TLW_JOIN_HIGH(at) (at) + 2, (at) + 3, (at) + TL_LANES + 2, (at) + TL_LANES + 3
#define TLW_SHUFFLE(a, b, pattern) __builtin_shufflevector(a, b, TLW_EACH_QUAD(pattern))

TL_INLINE tlw_quat tlw_transpose(tlw_quat rows)
{
    tlw_float a = TLW_SHUFFLE(rows.x, rows.y, TLW_ZIP_LOW);
    tlw_float b = TLW_SHUFFLE(rows.z, rows.w, TLW_ZIP_LOW);
    tlw_float c = TLW_SHUFFLE(rows.x, rows.y, TLW_ZIP_HIGH);
    tlw_float d = TLW_SHUFFLE(rows.z, rows.w, TLW_ZIP_HIGH);
    return (tlw_quat){TLW_SHUFFLE(a, b, TLW_JOIN_LOW), TLW_SHUFFLE(a, b, TLW_JOIN_HIGH),
                      TLW_SHUFFLE(c, d, TLW_JOIN_LOW), TLW_SHUFFLE(c, d, TLW_JOIN_HIGH)};
}

/* One record for each lane, as byte offsets from a base. */
typedef struct tlw_records {
    char *base;
    const uint32_t *index;
    size_t stride;
} tlw_records;

#define tlw_records_at(array, indices) ((tlw_records){(char *)(array), (indices), sizeof *(array)})

TL_INLINE tl_quad *tlw_quad_of(tlw_records records, uint32_t lane, size_t offset)
{
    return (tl_quad *)(records.base + records.index[lane] * records.stride + offset);
}

/* The quads of lanes `first`, `first` + 4 and so on, side by side. */
TL_INLINE tlw_float tlw_load_row(tlw_records records, uint32_t first, size_t offset)
{
    tl_quad a = *tlw_quad_of(records, first, offset);
#if TL_LANES == 4
    return a;
#else
    tl_quad b = *tlw_quad_of(records, first + 4, offset);
#if TL_LANES == 8 && defined(TLW_NATIVE)
    return _mm256_set_m128(b, a);
#elif TL_LANES == 8
    return __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7);
#else
    tl_quad c = *tlw_quad_of(records, first + 8, offset);
    tl_quad d = *tlw_quad_of(records, first + 12, offset);
    return __builtin_shufflevector(__builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7),
                                   __builtin_shufflevector(c, d, 0, 1, 2, 3, 4, 5, 6, 7), 0, 1, 2, 3, 4, 5, 6, 7, 8, 9,
                                   10, 11, 12, 13, 14, 15);
#endif
#endif
}

TL_INLINE void tlw_store_row(tlw_records records, uint32_t first, size_t offset, tlw_float row)
{
    *tlw_quad_of(records, first, offset) = __builtin_shufflevector(row, row, 0, 1, 2, 3);
#if TL_LANES >= 8
    *tlw_quad_of(records, first + 4, offset) = __builtin_shufflevector(row, row, 4, 5, 6, 7);
#endif
#if TL_LANES == 16
    *tlw_quad_of(records, first + 8, offset) = __builtin_shufflevector(row, row, 8, 9, 10, 11);
    *tlw_quad_of(records, first + 12, offset) = __builtin_shufflevector(row, row, 12, 13, 14, 15);
#endif
}

/* The quad at `offset` in each record. A vector comes with the float that follows it, as `w`. */
TL_INLINE tlw_quat tlw_gather(tlw_records records, size_t offset)
{
    return tlw_transpose((tlw_quat){tlw_load_row(records, 0, offset), tlw_load_row(records, 1, offset),
                                    tlw_load_row(records, 2, offset), tlw_load_row(records, 3, offset)});
}

TL_INLINE tlw_vec3 tlw_gather3(tlw_records records, size_t offset)
{
    return tlw_imaginary(tlw_gather(records, offset));
}

TL_INLINE void tlw_scatter(tlw_records records, size_t offset, tlw_quat value)
{
    tlw_quat rows = tlw_transpose(value);
    tlw_store_row(records, 0, offset, rows.x);
    tlw_store_row(records, 1, offset, rows.y);
    tlw_store_row(records, 2, offset, rows.z);
    tlw_store_row(records, 3, offset, rows.w);
}

TL_INLINE void tlw_scatter3(tlw_records records, size_t offset, tlw_vec3 value)
{
    tlw_scatter(records, offset, tlw_quaternion(value, value.z));
}

/* A record's index for each lane. Lanes past the end of a list repeat its last item: they then compute and store the
 * same bits as that item's own lane, so no kernel needs a mask for them. */
typedef struct tlw_indices {
    uint32_t lane[TL_LANES];
} tlw_indices;

TL_INLINE uint32_t tlw_live(uint32_t remaining)
{
    return remaining < TL_LANES ? remaining : TL_LANES;
}

/* One bit for each of the live lanes in which the condition holds. */
TL_INLINE uint32_t tlw_live_bits(tlw_mask condition, uint32_t remaining)
{
    return tlw_bits(condition) & ((1U << tlw_live(remaining)) - 1);
}

TL_INLINE tlw_indices tlw_take(const uint32_t *list, uint32_t remaining)
{
    tlw_indices taken;
    if (remaining >= TL_LANES) {
        tlw_each (lane)
            taken.lane[lane] = list[lane];
    } else {
        tlw_each (lane)
            taken.lane[lane] = list[lane < remaining ? lane : remaining - 1];
    }
    return taken;
}

TL_INLINE tlw_indices tlw_count_from(uint32_t first)
{
    tlw_indices counted;
    tlw_each (lane)
        counted.lane[lane] = first + lane;
    return counted;
}

/* Reinterprets gathered lanes that hold indices. */
TL_INLINE tlw_indices tlw_as_indices(tlw_float gathered)
{
    tlw_indices indices;
    __builtin_memcpy(&indices, &gathered, sizeof indices);
    return indices;
}

/* A point in a record, with the eight bytes that follow it. */
typedef double tl_point_quad __attribute__((vector_size(32), aligned(8), may_alias));

/* `to` less `from`, taken in doubles. The points are the records' first fields. */
TL_INLINE tlw_vec3 tlw_offsets(tlw_records from, tlw_records to)
{
    tl_quad offsets[TL_LANES];
    tlw_each (lane) {
        tl_point_quad offset =
            *(tl_point_quad *)tlw_quad_of(to, lane, 0) - *(tl_point_quad *)tlw_quad_of(from, lane, 0);
        offsets[lane] = __builtin_convertvector(offset, tl_quad);
    }
    tlw_indices in_order = tlw_count_from(0);
    return tlw_gather3(tlw_records_at(offsets, in_order.lane), 0);
}

#endif
