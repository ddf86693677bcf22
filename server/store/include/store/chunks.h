/* The file of a recording, laid out as docs/recordings.md says: compressed chunks, which are only ever appended. A
 * failure's cause does not name the file. */
#ifndef TL_STORE_CHUNKS_H
#define TL_STORE_CHUNKS_H

#include <protobuf-c/protobuf-c.h>

#include "proto/error.h"
#include "proto/memory.h"
#include "store/compressor.h"

/* A reader passes over a kind that it does not know. */
typedef enum tl_chunk_kind { TL_CHUNK_HEADING = 1, TL_CHUNK_TURNS, TL_CHUNK_KEYFRAME, TL_CHUNK_HASH } tl_chunk_kind;

typedef struct tl_chunk {
    uint32_t kind;
    uint64_t run;              /* The chunks of several may lie between each other. */
    uint64_t tick;             /* The room's, after what the chunk tells. */
    uint64_t offset, checksum; /* These three are the file's own business. */
    uint32_t size;
} tl_chunk;

typedef struct tl_chunk_file {
    int descriptor;
    uint64_t end;     /* Of the last whole chunk. */
    tl_chunk *chunks; /* Those that were there when it was opened. */
    size_t count, capacity;
    enum { TL_FILE_WHOLE, TL_FILE_CUT, TL_FILE_DAMAGED } health; /* From `end` on. */
} tl_chunk_file;

/* After a failure of either, there is nothing to close. The second creates the file if need be, drops a chunk that a
 * crash has cut short, and keeps other writers out. */
bool tl_chunk_file_open(tl_chunk_file *file, const char *path, tl_error *error);
bool tl_chunk_file_open_to_append(tl_chunk_file *file, const char *path, tl_error *error);
void tl_chunk_file_close(tl_chunk_file *file);

/* `packed` is the chunk's message. A failure leaves the file as it was. */
bool tl_chunk_file_append(tl_chunk_file *file, tl_chunk chunk, ProtobufCBinaryData packed, tl_compressor *compressor,
                          tl_error *error);

/* The message lies in the pool. Any threads may read at once. NULL on failure. */
void *tl_chunk_file_read(const tl_chunk_file *file, const tl_chunk *chunk, const ProtobufCMessageDescriptor *descriptor,
                         tl_pool *pool, tl_error *error);

#endif
