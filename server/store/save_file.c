#include "store/save_file.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zstd.h>

#include "proto/file.h"
#include "store/replace.h"

/* The high bit and the line ends show up a transfer as text. */
static const char magic[12] = "\x89TLSAVE\r\n\x1a\n";

/* Little-endian. One zstd frame follows. */
typedef struct header {
    char magic[sizeof magic];
    uint32_t format;
    uint64_t frame_size;
    uint64_t checksum; /* Of the frame. */
} header;
_Static_assert(sizeof(header) == 32, "the header has no padding");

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

static bool write_packed(const char *path, const uint8_t *packed, size_t size, tl_error *error)
{
    size_t capacity = ZSTD_compressBound(size);
    header *file = tl_allocate(sizeof *file + capacity, 1);
    size_t frame_size = ZSTD_compress(file + 1, capacity, packed, size, ZSTD_CLEVEL_DEFAULT);
    bool written = false;
    if (ZSTD_isError(frame_size)) {
        tl_fail(error, "cannot be compressed: %s", ZSTD_getErrorName(frame_size));
    } else {
        memcpy(file->magic, magic, sizeof magic);
        file->format = htole32(TL_SAVE_FORMAT);
        file->frame_size = htole64(frame_size);
        file->checksum = htole64(XXH3_64bits(file + 1, frame_size));
        written = tl_file_replace(path, file, sizeof *file + frame_size, error);
    }
    free(file);
    return written;
}

bool tl_save_file_write(const char *path, const ProtobufCMessage *message, tl_error *error)
{
    size_t size = protobuf_c_message_get_packed_size(message);
    if (sizeof(header) + ZSTD_compressBound(size) > TL_SAVE_MAX_BYTES)
        return tl_fail(error, "would be larger than the limit of %d MiB", TL_SAVE_MAX_BYTES >> 20);
    uint8_t *packed = tl_allocate(size, 1);
    protobuf_c_message_pack(message, packed);
    bool written = write_packed(path, packed, size, error);
    free(packed);
    return written;
}

static bool check_file(const char *bytes, size_t size, tl_error *error)
{
    header head;
    if (size == 0)
        return tl_fail(error, "is empty");
    if (memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return tl_fail(error, "is not a Thrustline save");
    if (size < sizeof head)
        return tl_fail(error, "is truncated: it ends at byte %zu, within its header", size);
    memcpy(&head, bytes, sizeof head);

    uint32_t format = le32toh(head.format);
    uint64_t frame_size = le64toh(head.frame_size);
    if (format > TL_SAVE_FORMAT)
        return tl_fail(error, "is too new: it has format %" PRIu32 ", and this version reads up to %d", format,
                       TL_SAVE_FORMAT);
    if (format == 0 || frame_size > TL_SAVE_MAX_BYTES)
        return tl_fail(error, "is damaged: its header makes no sense");
    size_t whole = sizeof head + frame_size;
    if (size < whole)
        return tl_fail(error, "is truncated: it ends at byte %zu of %zu", size, whole);
    if (size > whole)
        return tl_fail(error, "is damaged: it goes on past its end, at byte %zu", whole);
    if (XXH3_64bits(bytes + sizeof head, frame_size) != le64toh(head.checksum))
        return tl_fail(error, "is damaged: its checksum does not match");
    return true;
}

static ProtobufCMessage *unpack_frame(const char *frame, size_t frame_size,
                                      const ProtobufCMessageDescriptor *descriptor, tl_pool *pool, tl_error *error)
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

ProtobufCMessage *tl_save_file_read(const char *path, const ProtobufCMessageDescriptor *descriptor, tl_pool *pool,
                                    tl_error *error)
{
    size_t size;
    char *bytes = tl_file_read(path, TL_SAVE_MAX_BYTES, &size, error);
    ProtobufCMessage *message = NULL;
    if (bytes && check_file(bytes, size, error))
        message = unpack_frame(bytes + sizeof(header), size - sizeof(header), descriptor, pool, error);
    free(bytes);
    return message;
}
