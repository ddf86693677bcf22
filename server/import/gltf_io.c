#include "gltf_io.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/memory.h"
#include "side_file.h"

typedef struct open_file {
    struct aiFile calls;
    FILE *stream;
    size_t size;
    LIST_ENTRY(open_file) link;
} open_file;

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count)
{
    return fread(items, size, count, ((open_file *)file)->stream);
}

static size_t tell(struct aiFile *file)
{
    return (size_t)ftell(((open_file *)file)->stream);
}

static size_t size_of(struct aiFile *file)
{
    return ((open_file *)file)->size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    static const int origins[] = {[aiOrigin_SET] = SEEK_SET, [aiOrigin_CUR] = SEEK_CUR, [aiOrigin_END] = SEEK_END};
    return fseek(((open_file *)file)->stream, (long)offset, origins[origin]) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static char *decode_uri(const char *uri, tl_pool *pool)
{
    char *name = tl_pool_allocate(pool, strlen(uri) + 1, 1);
    for (char *out = name; *uri; out++) {
        bool escaped = uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *out = (char)(escaped ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri);
        uri += escaped ? 3 : 1;
    }
    return name;
}

static FILE *open_buffer(tl_gltf_files *files, const char *uri, size_t *size)
{
    tl_pool pool = {0};
    const char *name = decode_uri(uri, &pool);
    const char *path = tl_side_file_path(files->path, name, &pool);
    struct stat status;
    tl_error cause;
    FILE *stream = NULL;
    if (tl_side_file_check(path, &status, &cause)) {
        *size = (size_t)status.st_size;
        stream = fopen(path, "rb");
        if (!stream)
            tl_fail_with_errno(&cause);
    }
    files->failed = !stream;
    if (files->failed)
        tl_fail(&files->failure, "its buffer %.100s: %s", name, cause.message);
    tl_pool_free(&pool);
    return stream;
}

static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    tl_gltf_files *files = (tl_gltf_files *)io->UserData;
    if (files->failed)
        return NULL;
    tl_gltf_bytes held = {0};
    if (strcmp(name, TL_GLTF_JSON_NAME) == 0)
        held = files->json;
    else if (strcmp(name, TL_GLTF_BINARY_NAME) == 0)
        held = files->binary;
    size_t size = held.size;
    FILE *stream = held.data ? fmemopen((void *)held.data, size, "rb") : open_buffer(files, name, &size);
    if (!stream)
        return NULL;
    open_file *file = tl_allocate(1, sizeof *file);
    *file = (open_file){.calls = {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                        .stream = stream,
                        .size = size};
    LIST_INSERT_HEAD(&files->open, file, link);
    return &file->calls;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    LIST_REMOVE((open_file *)file, link);
    (void)fclose(((open_file *)file)->stream);
    free(file);
}

struct aiFileIO tl_gltf_io(tl_gltf_files *files)
{
    return (struct aiFileIO){open_named, close_file, (char *)files};
}

void tl_gltf_close_all(tl_gltf_files *files)
{
    for (open_file *file = LIST_FIRST(&files->open), *next = NULL; file; file = next) {
        next = LIST_NEXT(file, link);
        close_file(NULL, &file->calls);
    }
}
