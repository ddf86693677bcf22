#include "frame.h"

#include <stdlib.h>
#include <zstd.h>

/* Most of a save is floating-point numbers, which higher levels hardly shrink. */
enum { LEVEL = 1 };

/* An empty message takes two bytes in the file and hundreds in memory, so the file's size alone bounds nothing. */
#define MAX_UNPACKED_BYTES (4 * (size_t)TL_SAVE_MAX_BYTES)

typedef struct allowance {
    tl_pool *pool;
    size_t left;
} allowance;

static void *allocate(void *context, size_t size)
{
    allowance *memory = context;
    if (size > memory->left)
        return NULL;
    memory->left -= size;
    return tl_pool_allocate(memory->pool, size, 1);
}

static void leave_to_pool(void *context, void *pointer)
{
    (void)context;
    (void)pointer;
}

tl_compressor *tl_compressor_create(void)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        abort();
    return context;
}

void tl_compressor_destroy(tl_compressor *compressor)
{
    ZSTD_freeCCtx(compressor);
}

void *tl_frame_compress(tl_compressor *compressor, ProtobufCBinaryData packed, size_t room, size_t *size,
                        tl_error *error)
{
    size_t capacity = ZSTD_compressBound(packed.len);
    if (room + capacity > TL_SAVE_MAX_BYTES) {
        tl_fail(error, "would be larger than the limit of %d MiB", TL_SAVE_MAX_BYTES >> 20);
        return NULL;
    }
    char *bytes = tl_allocate(room + capacity, 1);
    *size = ZSTD_compressCCtx(compressor, bytes + room, capacity, packed.data, packed.len, LEVEL);
    if (!ZSTD_isError(*size))
        return bytes;
    tl_fail(error, "cannot be compressed: %s", ZSTD_getErrorName(*size));
    free(bytes);
    return NULL;
}

ProtobufCMessage *tl_frame_unpack(const void *frame, size_t frame_size, const ProtobufCMessageDescriptor *descriptor,
                                  tl_pool *pool, tl_error *error)
{
    /* zstd's two error values lie above the limit too. */
    unsigned long long size = ZSTD_getFrameContentSize(frame, frame_size);
    if (size > TL_SAVE_MAX_BYTES) {
        tl_fail(error, "is damaged: it states no size within the limit of %d MiB", TL_SAVE_MAX_BYTES >> 20);
        return NULL;
    }
    uint8_t *packed = tl_allocate(size, 1);
    ProtobufCAllocator allocator = {allocate, leave_to_pool, &(allowance){pool, MAX_UNPACKED_BYTES}};
    ProtobufCMessage *message = NULL;
    if (ZSTD_decompress(packed, size, frame, frame_size) == size)
        message = protobuf_c_message_unpack(descriptor, &allocator, size, packed);
    if (!message)
        tl_fail(error, "is damaged: its contents cannot be decoded");
    free(packed);
    return message;
}
