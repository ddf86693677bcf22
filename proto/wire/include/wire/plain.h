/* The plain encoding of a block: protobuf Slice messages, each small enough for a datagram and decodable alone. */
#ifndef TL_WIRE_PLAIN_H
#define TL_WIRE_PLAIN_H

#include "proto/memory.h"
#include "wire/history.h"
#include "wire/link.h"

enum {
    TL_MAX_SNAPSHOT_HEADER = 90, /* Every field of a Snapshot but its slices, at its longest. */
    TL_MAX_SLICE = TL_MAX_PAYLOAD - TL_MAX_SNAPSHOT_HEADER,
    TL_MAX_SLICES = 10, /* Of one block: a slice holds at least seven slots. */
};

/* Each slice is packed as a field of a Snapshot. Protobuf merges what is concatenated, so one encoding can be copied
 * into many clients' datagrams. */
typedef struct tl_encoding {
    size_t slice_count;
    size_t sizes[TL_MAX_SLICES];
    uint8_t *slices[TL_MAX_SLICES];
} tl_encoding;

/* Encodes `version` for the snapshot of `tick`, into `pool`. `baseline` is an older version that the client has, or
 * NULL. */
void tl_plain_encode(uint32_t block, uint64_t tick, const tl_version *version, const tl_version *baseline,
                     tl_pool *pool, tl_encoding *encoding);

/* Adds a slice from the snapshot of `tick` to its block's history. Returns false, having changed nothing, if the slice
 * is malformed or its baseline is not there. */
bool tl_plain_decode(const Tl__Slice *slice, uint64_t tick, tl_history *history);

#endif
