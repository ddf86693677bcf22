/* A saved room's message as a file, laid out as docs/saves.md says. A failure's cause does not name the file. */
#ifndef TL_STORE_SAVE_FILE_H
#define TL_STORE_SAVE_FILE_H

#include <protobuf-c/protobuf-c.h>

#include "proto/error.h"
#include "proto/memory.h"
#include "store/compressor.h"

enum {
    TL_SAVE_FORMAT = 1,
    TL_SAVE_MAX_BYTES = 1 << 30, /* Of the file, and of the message before it is compressed. */
};

/* A failure leaves the file that was there whole. */
bool tl_save_file_write(const char *path, const ProtobufCMessage *message, tl_error *error);
/* Likewise, but as tl_file_swap does it. */
bool tl_save_file_write_packed(const char *path, ProtobufCBinaryData packed, tl_compressor *compressor,
                               tl_error *error);

/* The message lives in the pool, and its values are still to be checked. On failure, returns NULL and says whether the
 * file is empty, foreign, too new, truncated or damaged. */
ProtobufCMessage *tl_save_file_read(const char *path, const ProtobufCMessageDescriptor *descriptor, tl_pool *pool,
                                    tl_error *error);

#endif
