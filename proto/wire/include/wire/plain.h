/* The plain encoding of a block: protobuf Slice messages, each small enough for a datagram and decodable alone. */
#ifndef TL_WIRE_PLAIN_H
#define TL_WIRE_PLAIN_H

#include "wire/encoding.h"

/* Encodes `version` for the snapshot of `tick`, into `pool`. `baseline` is an older version that the client has, or
 * NULL. Each slice is packed as a field of a Snapshot, since protobuf merges what is concatenated. */
void tl_plain_encode(uint32_t block, uint64_t tick, const tl_version *version, const tl_version *baseline,
                     tl_pool *pool, tl_encoding *encoding);

/* Decodes a slice from the snapshot of `tick`. `history` is its block's, or NULL. Returns false if the slice is
 * malformed or its baseline is not there. */
bool tl_plain_decode(const Tl__Slice *message, uint64_t tick, const tl_history *history, tl_slice *slice);

#endif
