#include "store/save_file.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "frame.h"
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

typedef bool file_writer(const char *path, const void *bytes, size_t size, tl_error *error);

static bool write_with(file_writer *put, const char *path, ProtobufCBinaryData packed, tl_compressor *compressor,
                       tl_error *error)
{
    size_t frame_size;
    header *file = tl_frame_compress(compressor, packed, sizeof *file, &frame_size, error);
    if (!file)
        return false;
    memcpy(file->magic, magic, sizeof magic);
    file->format = htole32(TL_SAVE_FORMAT);
    file->frame_size = htole64(frame_size);
    file->checksum = htole64(XXH3_64bits(file + 1, frame_size));
    bool written = put(path, file, sizeof *file + frame_size, error);
    free(file);
    return written;
}

bool tl_save_file_write_packed(const char *path, ProtobufCBinaryData packed, tl_compressor *compressor, tl_error *error)
{
    return write_with(tl_file_swap, path, packed, compressor, error);
}

bool tl_save_file_write(const char *path, const ProtobufCMessage *message, tl_error *error)
{
    ProtobufCBinaryData packed = tl_pack(message);
    tl_compressor *compressor = tl_compressor_create();
    bool written = write_with(tl_file_replace, path, packed, compressor, error);
    tl_compressor_destroy(compressor);
    free(packed.data);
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

ProtobufCMessage *tl_save_file_read(const char *path, const ProtobufCMessageDescriptor *descriptor, tl_pool *pool,
                                    tl_error *error)
{
    size_t size;
    char *bytes = tl_file_read(path, TL_SAVE_MAX_BYTES, &size, error);
    ProtobufCMessage *message = NULL;
    if (bytes && check_file(bytes, size, error))
        message = tl_frame_unpack(bytes + sizeof(header), size - sizeof(header), descriptor, pool, error);
    free(bytes);
    return message;
}
