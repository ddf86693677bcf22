/* Lists and sets of the numbers of blocks, slots and members. */
#ifndef TL_REPLICATION_NUMBERS_H
#define TL_REPLICATION_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#include "proto/memory.h"

/* A growing list. A zeroed one is empty. */
typedef struct tl_numbers {
    uint32_t *items;
    size_t count, capacity;
} tl_numbers;

static inline void tl_numbers_add(tl_numbers *list, uint32_t number)
{
    list->items = tl_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] = number;
}

/* A set of numbers. A zeroed one is empty. */
typedef struct tl_set {
    uint64_t *words;
    size_t count, capacity;
} tl_set;

static inline bool tl_set_has(const tl_set *set, uint32_t number)
{
    return number / 64 < set->count && set->words[number / 64] >> number % 64 & 1;
}

static inline void tl_set_put(tl_set *set, uint32_t number, bool present)
{
    while (set->count <= number / 64) {
        set->words = tl_reserve(set->words, &set->capacity, set->count + 1, sizeof *set->words);
        set->words[set->count++] = 0;
    }
    uint64_t *word = &set->words[number / 64];
    *word = (*word & ~(UINT64_C(1) << number % 64)) | (uint64_t)present << number % 64;
}

#define tl_each_slot(slot, set)                                                                                        \
    for (uint64_t rest_##slot = (set), (slot); rest_##slot && ((slot) = (uint64_t)__builtin_ctzll(rest_##slot), true); \
         rest_##slot &= rest_##slot - 1)

#endif
