#include "math/array.h"

#include <string.h>

/* Each body has short lists, and aligning those would double them. */
enum { SMALL_LIST = 192 };

static void *checked(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

static void *allocate_lines(size_t bytes)
{
    return checked(aligned_alloc(TL_CACHE_LINE, (bytes / TL_CACHE_LINE + 1) * TL_CACHE_LINE));
}

void *tl_allocate_small(size_t bytes)
{
    return checked(calloc(1, bytes));
}

void *tl_allocate_aligned(size_t bytes)
{
    return memset(allocate_lines(bytes), 0, bytes);
}

void *tl_array_grow(void *items, size_t item_size, uint32_t count, uint32_t *capacity, size_t wanted)
{
    size_t roomy = wanted + wanted / 2 + 2;
    if (roomy > UINT32_MAX)
        abort();
    *capacity = (uint32_t)roomy;
    void *grown =
        roomy * item_size <= SMALL_LIST ? checked(malloc(roomy * item_size)) : allocate_lines(roomy * item_size);
    if (count)
        memcpy(grown, items, count * item_size);
    free(items);
    return grown;
}
