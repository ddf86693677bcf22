#include "math/array.h"

#include <string.h>

static void *allocate_lines(size_t bytes)
{
    void *memory = aligned_alloc(TL_CACHE_LINE, (bytes / TL_CACHE_LINE + 1) * TL_CACHE_LINE);
    if (!memory)
        abort();
    return memory;
}

void *tl_allocate_aligned(size_t bytes)
{
    return memset(allocate_lines(bytes), 0, bytes);
}

void *tl_array_grow(void *items, size_t item_size, uint32_t count, uint32_t *capacity, size_t wanted)
{
    size_t roomy = wanted + wanted / 2 + 4;
    if (roomy > UINT32_MAX)
        abort();
    void *grown = allocate_lines(roomy * item_size);
    if (count)
        memcpy(grown, items, count * item_size);
    free(items);
    *capacity = (uint32_t)roomy;
    return grown;
}
