#include "math/sort.h"

#include <string.h>

enum { FEW = 48, DIGITS = 256 };

static void insertion_sort(tl_keyed *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        tl_keyed item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(const tl_keyed *from, tl_keyed *to, uint32_t count, int shift)
{
    uint32_t starts[DIGITS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void tl_sort_keyed(tl_keyed_array *array)
{
    uint32_t count = array->count;
    if (count <= FEW) {
        insertion_sort(array->items, count);
        return;
    }
    tl_array_reserve(array, 2 * (size_t)count);
    tl_keyed *from = array->items;
    tl_keyed *to = from + count;
    uint64_t varying = 0;
    for (uint32_t i = 0; i < count; i++)
        varying |= from[i].key ^ from[0].key;
    for (int shift = 0; shift < 64; shift += 8) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        sort_by_digit(from, to, count, shift);
        tl_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != array->items)
        memcpy(array->items, from, count * sizeof *from);
}
