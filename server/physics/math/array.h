/* Growable arrays. They never shrink, so a steady step allocates nothing. All but the shortest start on a cache line.
 */
#ifndef TL_MATH_ARRAY_H
#define TL_MATH_ARRAY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define TL_NONE UINT32_MAX
#define TL_CACHE_LINE 64

#define TL_ARRAY(type)            \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

typedef TL_ARRAY(uint32_t) tl_indices;

/* Zeroed and aligned to a cache line. Release it with free. */
void *tl_allocate_aligned(size_t bytes);
/* Zeroed, for what each body has, where aligning would waste much. */
void *tl_allocate_small(size_t bytes);

void *tl_array_grow(void *items, size_t item_size, uint32_t count, uint32_t *capacity, size_t wanted);

#define tl_array_reserve(array, wanted)                                                                  \
    ((size_t)(wanted) > (array)->capacity                                                                \
         ? (void)((array)->items = tl_array_grow((array)->items, sizeof *(array)->items, (array)->count, \
                                                 &(array)->capacity, wanted))                            \
         : (void)0)

/* New items hold no particular value. */
#define tl_array_resize(array, wanted) (tl_array_reserve(array, wanted), (void)((array)->count = (wanted)))

/* Yields a pointer to a new last item. */
#define tl_array_add(array) (tl_array_reserve(array, (array)->count + 1), &(array)->items[(array)->count++])

/* Fills the hole with the last item, and yields that item. */
#define tl_array_swap_remove(array, index) ((array)->items[index] = (array)->items[--(array)->count])

#define tl_array_each(item, array)                                                                                 \
    for (__typeof__(*(array)->items) *(item) = (array)->items; (item) && (item) < (array)->items + (array)->count; \
         (item)++)

#define tl_array_free(array) free((array)->items)

static inline void tl_indices_add(tl_indices *indices, uint32_t index)
{
    *tl_array_add(indices) = index;
}

/* Asks for the cache lines of `size` bytes, which need not be readable. GCC drops a call that only prefetches, so this
 * and its like must be inlined. */
static inline __attribute__((always_inline)) void tl_prefetch(const void *start, size_t size)
{
#pragma GCC unroll 8
    for (size_t at = 0; at < size; at += TL_CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    if (size % TL_CACHE_LINE != 0)
        __builtin_prefetch((const char *)start + size - 1);
}

#endif
