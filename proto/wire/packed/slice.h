/* The encoder as the fitter needs it. */
#ifndef TL_WIRE_PACKED_SLICE_H
#define TL_WIRE_PACKED_SLICE_H

#include "coder.h"
#include "wire/packed.h"

/* As tl_packed_encode, with any tables. Adds each symbol to `tallies`, one for each context, unless that is NULL. */
void tl_packed_encode_with(const tl_tables *tables, tl_tally *tallies, const tl_packing *packing, uint32_t block,
                           uint64_t tick, const tl_version *version, const tl_references *references, tl_pool *pool,
                           tl_encoding *encoding);

#endif
