/* Which indices are in use. A new one is the lowest free, so it depends on the present alone, and not on history. */
#ifndef TL_MATH_SLOTS_H
#define TL_MATH_SLOTS_H

#include <stdbool.h>

#include "math/array.h"

typedef struct tl_slots {
    TL_ARRAY(uint64_t) used;
    uint32_t full_words; /* No word before this one has a free bit. */
} tl_slots;

bool tl_slot_is_used(const tl_slots *slots, uint32_t index);
void tl_slot_take(tl_slots *slots, uint32_t index);
void tl_slot_release(tl_slots *slots, uint32_t index);

/* The index for an id that a caller wishes for, or for a zero generation, the lowest free. TL_NONE if it is taken or
 * past TL_MAX_INDEX. */
uint32_t tl_slot_choose(tl_slots *slots, uint32_t index, uint32_t generation);

static inline uint32_t tl_next_generation(uint32_t generation)
{
    return generation == UINT32_MAX ? 1 : generation + 1;
}

#endif
