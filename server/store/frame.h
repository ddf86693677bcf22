/* A message as one zstd frame. */
#ifndef TL_STORE_FRAME_H
#define TL_STORE_FRAME_H

#include "store/save_file.h"

/* The frame follows `room` zeroed bytes, which its `size` leaves out. The caller frees it. NULL on failure. */
void *tl_frame_compress(tl_compressor *compressor, ProtobufCBinaryData packed, size_t room, size_t *size,
                        tl_error *error);

/* The message lies in the pool. NULL on failure. */
ProtobufCMessage *tl_frame_unpack(const void *frame, size_t frame_size, const ProtobufCMessageDescriptor *descriptor,
                                  tl_pool *pool, tl_error *error);

#endif
