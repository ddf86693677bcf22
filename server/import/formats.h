/* The formats of level files, each into an assimp scene with its polygons split into triangles. Assimp reads some
 * files wrongly and says nothing, so each reader first mends or refuses those. A failure's cause does not name the
 * file. Assimp keeps its errors in globals: read on one thread at a time. */
#ifndef TL_IMPORT_FORMATS_H
#define TL_IMPORT_FORMATS_H

#include <assimp/scene.h>

#include "proto/error.h"

/* `bytes` are the file's, with a zero after them. Buffers that lie in other files are found from `path`. */
const struct aiScene *tl_gltf_read(const char *path, const char *bytes, size_t size, tl_error *error);
const struct aiScene *tl_glb_read(const char *path, const char *bytes, size_t size, tl_error *error);

/* A face has both an object and a group, so a node's name holds both, with a tab after each. */
const struct aiScene *tl_obj_read(const char *bytes, size_t size, tl_error *error);

#endif
