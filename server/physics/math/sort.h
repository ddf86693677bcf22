/* Puts what threads or a tree found, in any order, into one that depends on the world's state alone. */
#ifndef TL_MATH_SORT_H
#define TL_MATH_SORT_H

#include "math/array.h"

typedef struct tl_keyed {
    uint64_t key;
    union {
        const void *item;
        uint32_t index;
    };
} tl_keyed;

typedef TL_ARRAY(tl_keyed) tl_keyed_array;

/* Stable. It works in the array's own spare capacity, where qsort would allocate on every call. */
void tl_sort_keyed(tl_keyed_array *array);

#endif
