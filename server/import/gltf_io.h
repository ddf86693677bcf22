/* The files that assimp sees while it reads a glTF. On its own it would not decode a buffer's "my%20level.bin", would
 * look for a missing one in the current folder, and would read one of any size. */
#ifndef TL_IMPORT_GLTF_IO_H
#define TL_IMPORT_GLTF_IO_H

#include <assimp/cfileio.h>
#include <sys/queue.h>

#include "proto/error.h"

/* What assimp is to ask for, to get the bytes that are in memory. Any other name is a URI, relative to `path`. */
#define TL_GLTF_JSON_NAME "level.gltf"
#define TL_GLTF_BINARY_NAME "#binary"

typedef struct tl_gltf_bytes {
    const char *data;
    size_t size;
} tl_gltf_bytes;

/* Set the first three, and zero the rest. */
typedef struct tl_gltf_files {
    const char *path;
    tl_gltf_bytes json, binary; /* Only a GLB has the second. */
    bool failed;
    tl_error failure; /* Names the first buffer that could not be opened. */
    LIST_HEAD(, open_file) open;
} tl_gltf_files;

struct aiFileIO tl_gltf_io(tl_gltf_files *files);

/* Assimp leaves a file open when it gives up on it. */
void tl_gltf_close_all(tl_gltf_files *files);

#endif
