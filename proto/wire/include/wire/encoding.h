/* What the two encodings of a block share. Each cuts it into slices that fit a datagram and decode alone. */
#ifndef TL_WIRE_ENCODING_H
#define TL_WIRE_ENCODING_H

#include "proto/memory.h"
#include "wire/history.h"
#include "wire/link.h"

enum {
    TL_MAX_SNAPSHOT_HEADER = 109, /* Every field of a Snapshot but its slices, at its longest. */
    TL_MAX_SLICE = TL_MAX_PAYLOAD - TL_MAX_SNAPSHOT_HEADER,
    TL_MAX_SLICES = 16, /* Of one block: a slice holds at least four slots. */
};

/* Slices are laid end to end in a datagram, so one encoding can be copied into many clients'. */
typedef struct tl_encoding {
    size_t slice_count;
    size_t sizes[TL_MAX_SLICES];
    uint8_t *slices[TL_MAX_SLICES];
    uint32_t checksums[TL_MAX_SLICES]; /* Of packed slices. A datagram carries the sum of its own. */
} tl_encoding;

#endif
