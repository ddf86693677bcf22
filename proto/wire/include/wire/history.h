/* Bodies travel in blocks of slots. Both ends keep each block's recent versions, for differences to refer to.
 *
 * The world at a tick is, for each block, the newest version that began by then. So frames share the blocks that did
 * not change, and a block at rest takes no work. Which body is in a slot is part of the version: spawning, removing
 * and moving a body to another block are changes like any other. */
#ifndef TL_WIRE_HISTORY_H
#define TL_WIRE_HISTORY_H

#include <stddef.h>

#include "wire/quantize.h"

enum { TL_BLOCK_SLOTS = 64, TL_MAX_BLOCKS = 1 << 18, TL_HISTORY_LENGTH = 64 };

typedef struct tl_version {
    uint64_t tick;      /* When the block became like this. */
    uint64_t confirmed; /* The last tick at which it is known to have been so. */
    uint64_t missing;   /* Bit n is set while slot n has yet to arrive. */
    uint32_t length;    /* Of `slots`. The rest are empty. The two ends need not agree on it. */
    tl_slot slots[];
} tl_version;

/* All of NULL's slots are empty. */
static inline const tl_slot *tl_version_slot(const tl_version *version, uint32_t index)
{
    static const tl_slot empty;
    return version && index < version->length ? &version->slots[index] : &empty;
}

/* Some of a version's slots, as they have been decoded. */
typedef struct tl_slice {
    uint32_t block;
    uint32_t first, end;
    uint64_t began;                /* The version's tick. */
    uint64_t reference;            /* The tick of the oldest version that it was decoded from, or 0. */
    tl_slot slots[TL_BLOCK_SLOTS]; /* From `first` up to `end`. */
} tl_slice;

/* Zero is an empty history. */
typedef struct tl_history {
    size_t count;
    tl_version *versions[TL_HISTORY_LENGTH]; /* Oldest first. */
    uint64_t ticks[TL_HISTORY_LENGTH]; /* Theirs, so that a search touches no version but the one that it finds. */
} tl_history;

/* The version that began at `tick`, or NULL. */
tl_version *tl_history_find(const tl_history *history, uint64_t tick);

/* The newest version that began by `tick` and misses no slot, or NULL. */
const tl_version *tl_history_at(const tl_history *history, uint64_t tick);

/* Adds a version with every slot empty and missing. A full history drops its oldest. */
tl_version *tl_history_add(tl_history *history, uint64_t tick, uint32_t length);

/* Gives the version at that place in the history room for `length` slots, and returns where it is now. */
tl_version *tl_history_lengthen(tl_history *history, size_t place, uint32_t length);

/* For a newest version that was added before its tick was known. */
void tl_history_complete(tl_history *history, uint64_t tick);

/* Adds a slice from the snapshot of `tick`. */
void tl_history_store(tl_history *history, const tl_slice *slice, uint64_t tick);

/* Drops the versions that were replaced by `tick`, except the newest `spare` of them. */
void tl_history_forget(tl_history *history, uint64_t tick, size_t spare);

/* Drops the oldest versions, up to the first that is known to have been true at `tick` or later. */
void tl_history_forget_unconfirmed(tl_history *history, uint64_t tick);

void tl_history_clear(tl_history *history);

#endif
