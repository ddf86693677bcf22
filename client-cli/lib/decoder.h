/* From one datagram of a snapshot to the mirror's blocks, in either encoding. */
#ifndef TL_CLIENT_DECODER_H
#define TL_CLIENT_DECODER_H

#include "mirror.h"
#include "wire/packed.h"

/* Zero, but for the packing, is the start. */
typedef struct tl_decoder {
    tl_packing packing;
    tl_slice *slices;
    size_t capacity;
} tl_decoder;

void tl_decoder_free(tl_decoder *decoder);

/* False, with nothing changed, if a slice is malformed, a baseline is not there or the checksum is wrong. */
bool tl_decoder_read(tl_decoder *decoder, const Tl__Snapshot *part, tl_mirror *mirror);

#endif
