#include "math/slots.h"

#include <thrustline/physics.h>

bool tl_slot_is_used(const tl_slots *slots, uint32_t index)
{
    return index / 64 < slots->used.count && slots->used.items[index / 64] >> index % 64 & 1;
}

void tl_slot_take(tl_slots *slots, uint32_t index)
{
    while (slots->used.count <= index / 64)
        *tl_array_add(&slots->used) = 0;
    slots->used.items[index / 64] |= 1ULL << index % 64;
}

void tl_slot_release(tl_slots *slots, uint32_t index)
{
    slots->used.items[index / 64] &= ~(1ULL << index % 64);
    slots->full_words = index / 64 < slots->full_words ? index / 64 : slots->full_words;
}

static uint32_t lowest_free(tl_slots *slots)
{
    for (; slots->full_words < slots->used.count; slots->full_words++)
        if (~slots->used.items[slots->full_words])
            return 64 * slots->full_words + (uint32_t)__builtin_ctzll(~slots->used.items[slots->full_words]);
    return 64 * slots->used.count;
}

uint32_t tl_slot_choose(tl_slots *slots, uint32_t index, uint32_t generation)
{
    index = generation == 0 ? lowest_free(slots) : index;
    return index > TL_MAX_INDEX || tl_slot_is_used(slots, index) ? TL_NONE : index;
}
