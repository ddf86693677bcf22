/* Seeded random numbers. Each client has a stream of its own, so what it does depends on no other. */
#ifndef TL_LOAD_DICE_H
#define TL_LOAD_DICE_H

#include <stdint.h>
#include <xxhash.h>

typedef enum tl_dice_use { TL_DICE_FLIGHT, TL_DICE_TIMING, TL_DICE_CHURN, TL_DICE_NETWORK } tl_dice_use;

typedef struct tl_dice {
    uint64_t seed, use, stream, rolls;
} tl_dice;

static inline double tl_roll(tl_dice *dice, double low, double high)
{
    dice->rolls++;
    return low + (high - low) * (double)(XXH3_64bits(dice, sizeof *dice) >> 11) * 0x1p-53;
}

#endif
