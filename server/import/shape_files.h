/* The hulls, meshes and heightfields that a scene takes from other files. */
#ifndef TL_IMPORT_SHAPE_FILES_H
#define TL_IMPORT_SHAPE_FILES_H

#include "proto/error.h"
#include "proto/memory.h"
#include "scene.pb-c.h"

/* Fills in each shape that has a `file`, as if its values had been written in the scene, which lies at `scene_path`. A
 * file is read once, and shapes that take the same from it share their arrays, in the pool. On failure, the error has
 * the path of the field at fault. */
bool tl_shape_files_load(Tl__Scene *scene, const char *scene_path, tl_pool *pool, tl_error *error);

#endif
