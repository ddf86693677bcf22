#include "store/chunks.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "frame.h"

enum { FORMAT = 1 };

/* Both are little-endian. */
typedef struct file_header {
    char magic[12];
    uint32_t format;
} file_header;

typedef struct chunk_header {
    uint32_t kind, size;
    uint64_t run, tick, checksum;
    uint64_t own_checksum; /* Of the fields above. */
} chunk_header;
_Static_assert(sizeof(file_header) == 16 && sizeof(chunk_header) == 40, "the headers have no padding");

static file_header our_header(void)
{
    return (file_header){"\x89TLPLAY\r\n\x1a\n", htole32(FORMAT)};
}

static uint64_t own_checksum_of(const chunk_header *head)
{
    return htole64(XXH3_64bits(head, offsetof(chunk_header, own_checksum)));
}

/* Opening */

static bool check_start(const tl_chunk_file *file, tl_error *error)
{
    file_header head, ours = our_header();
    ssize_t size = pread(file->descriptor, &head, sizeof head, 0);
    if (size < 0)
        return tl_fail_with_errno(error);
    if (size == 0)
        return tl_fail(error, "is empty");
    if (size < (ssize_t)sizeof head || memcmp(head.magic, ours.magic, sizeof head.magic) != 0)
        return tl_fail(error, "is not a Thrustline recording");
    return le32toh(head.format) <= FORMAT ||
           tl_fail(error, "is too new: it has format %" PRIu32 ", and this version reads up to %d",
                   le32toh(head.format), FORMAT);
}

/* After a loss of power, a file may end in zeros. Zeros before other bytes are damage, which must not be cut off. */
static bool has_only_zeros_left(const tl_chunk_file *file)
{
    static const char zeros[4096];
    char block[sizeof zeros];
    ssize_t size;
    for (off_t at = (off_t)file->end; (size = pread(file->descriptor, block, sizeof block, at)) > 0; at += size)
        if (memcmp(block, zeros, (size_t)size) != 0)
            return false;
    return size == 0;
}

static bool index_next(tl_chunk_file *file, uint64_t file_size)
{
    chunk_header head;
    file->health = TL_FILE_CUT;
    if (pread(file->descriptor, &head, sizeof head, (off_t)file->end) < (ssize_t)sizeof head)
        return false;
    if (head.own_checksum != own_checksum_of(&head) || le32toh(head.size) > TL_SAVE_MAX_BYTES) {
        file->health = has_only_zeros_left(file) ? TL_FILE_CUT : TL_FILE_DAMAGED;
        return false;
    }
    tl_chunk chunk = {le32toh(head.kind),      le64toh(head.run),      le64toh(head.tick),
                      file->end + sizeof head, le64toh(head.checksum), le32toh(head.size)};
    if (chunk.offset + chunk.size > file_size)
        return false;
    file->chunks = tl_reserve(file->chunks, &file->capacity, file->count + 1, sizeof chunk);
    file->chunks[file->count++] = chunk;
    file->end = chunk.offset + chunk.size;
    file->health = TL_FILE_WHOLE;
    return true;
}

static bool index_chunks(tl_chunk_file *file, tl_error *error)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return tl_fail_with_errno(error);
    if (!S_ISREG(status.st_mode))
        return tl_fail(error, "%s", S_ISDIR(status.st_mode) ? strerror(EISDIR) : "is not a regular file");
    if (!check_start(file, error))
        return false;
    file->end = sizeof(file_header);
    while (file->end < (uint64_t)status.st_size && index_next(file, (uint64_t)status.st_size))
        continue;
    return true;
}

static bool write_at_end(tl_chunk_file *file, const void *bytes, size_t size, tl_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file->descriptor, (const char *)bytes + done, size - done, (off_t)(file->end + done));
        if (written < 0) {
            tl_fail_with_errno(error);
            (void)!ftruncate(file->descriptor, (off_t)file->end);
            return false;
        }
        done += (size_t)written;
    }
    file->end += size;
    return true;
}

static bool prepare_to_append(tl_chunk_file *file, tl_error *error)
{
    if (flock(file->descriptor, LOCK_EX | LOCK_NB) != 0)
        return tl_fail(error, "another server is recording to it");
    file_header head = our_header();
    if (lseek(file->descriptor, 0, SEEK_END) == 0)
        return write_at_end(file, &head, sizeof head, error);
    if (!index_chunks(file, error))
        return false;
    if (file->health == TL_FILE_DAMAGED)
        return tl_fail(error, "is damaged at byte %" PRIu64 ", so nothing can be added to it", file->end);
    return ftruncate(file->descriptor, (off_t)file->end) == 0 || tl_fail_with_errno(error);
}

static bool open_with(tl_chunk_file *file, const char *path, int flags, bool (*prepare)(tl_chunk_file *, tl_error *),
                      tl_error *error)
{
    *file = (tl_chunk_file){.descriptor = open(path, flags | O_CLOEXEC | O_NONBLOCK, DEFFILEMODE)};
    if (file->descriptor < 0)
        return tl_fail_with_errno(error);
    if (prepare(file, error))
        return true;
    tl_chunk_file_close(file);
    return false;
}

bool tl_chunk_file_open(tl_chunk_file *file, const char *path, tl_error *error)
{
    return open_with(file, path, O_RDONLY, index_chunks, error);
}

bool tl_chunk_file_open_to_append(tl_chunk_file *file, const char *path, tl_error *error)
{
    return open_with(file, path, O_RDWR | O_CREAT, prepare_to_append, error);
}

void tl_chunk_file_close(tl_chunk_file *file)
{
    (void)close(file->descriptor);
    free(file->chunks);
    *file = (tl_chunk_file){.descriptor = -1};
}

/* Chunks */

bool tl_chunk_file_append(tl_chunk_file *file, tl_chunk chunk, ProtobufCBinaryData packed, tl_compressor *compressor,
                          tl_error *error)
{
    size_t size;
    chunk_header *head = tl_frame_compress(compressor, packed, sizeof *head, &size, error);
    if (!head)
        return false;
    *head = (chunk_header){htole32(chunk.kind),
                           htole32((uint32_t)size),
                           htole64(chunk.run),
                           htole64(chunk.tick),
                           htole64(XXH3_64bits(head + 1, size)),
                           0};
    head->own_checksum = own_checksum_of(head);
    bool is_written = write_at_end(file, head, sizeof *head + size, error);
    free(head);
    return is_written;
}

void *tl_chunk_file_read(const tl_chunk_file *file, const tl_chunk *chunk, const ProtobufCMessageDescriptor *descriptor,
                         tl_pool *pool, tl_error *error)
{
    void *frame = tl_allocate(chunk->size, 1), *message = NULL;
    if (pread(file->descriptor, frame, chunk->size, (off_t)chunk->offset) == chunk->size &&
        XXH3_64bits(frame, chunk->size) == chunk->checksum)
        message = tl_frame_unpack(frame, chunk->size, descriptor, pool, error);
    else
        tl_fail(error, "is damaged in the %" PRIu32 " bytes from byte %" PRIu64, chunk->size, chunk->offset);
    free(frame);
    return message;
}
