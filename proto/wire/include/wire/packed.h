/* The packed encoding of a block. Each body is predicted, in integers, from versions that the client has acknowledged,
 * and what is left is range-coded with fixed tables. docs/packed.md specifies it. */
#ifndef TL_WIRE_PACKED_H
#define TL_WIRE_PACKED_H

#include "wire/encoding.h"

/* As the message Packing, with what it goes with. Any values are safe to decode with. */
typedef struct tl_packing {
    uint32_t rotation_bits;
    bool has_velocities;
    int64_t fall[3], gain[3];
    uint64_t travel, turn;
} tl_packing;

/* `rate` is ticks a second. */
tl_packing tl_packing_for(const tl_precision *precision, double rate, const double gravity[3]);

enum { TL_REFERENCES = 3 };

/* Older versions of a block, newest first, and NULL after the last. */
typedef struct tl_references {
    const tl_version *versions[TL_REFERENCES];
} tl_references;

/* How many ticks at least reference `index`, from 1, should lie before the one before it. 0 if it is of no use. */
uint32_t tl_reference_gap(const tl_packing *packing, double rate, uint32_t index);

/* Encodes `version` for the snapshot of `tick`, into `pool`. */
void tl_packed_encode(const tl_packing *packing, uint32_t block, uint64_t tick, const tl_version *version,
                      const tl_references *references, tl_pool *pool, tl_encoding *encoding);

/* NULL if nothing has come of the block. */
typedef const tl_history *tl_history_finder(void *context, uint32_t block);

/* Decodes the slice at the start of `data`, from the snapshot of `tick`, and returns its size. Returns 0 if it is
 * malformed or a reference is not there. Until the datagram's checksum has been compared, it may be wrong. */
size_t tl_packed_decode(const tl_packing *packing, const uint8_t *data, size_t size, uint64_t tick,
                        tl_history_finder *find, void *context, tl_slice *slice, uint32_t *checksum);

#endif
