/* Cuts a glTF's JSON down to what places triangles. Assimp reads all the rest too, and fails or crashes on some of it
 * that is legal, such as a skin without matrices. It also trusts the hierarchy and the sizes, so those are checked. */
#ifndef TL_IMPORT_GLTF_PLAIN_H
#define TL_IMPORT_GLTF_PLAIN_H

#include <stddef.h>

#include "proto/error.h"

enum { TL_GLTF_MAX_DEPTH = 1000 }; /* Of nodes below nodes. */

/* The caller frees the result, which is NULL on failure. A first buffer without a URI gets `own_buffer`, if given. */
char *tl_gltf_make_plain(const char *json, size_t size, const char *own_buffer, tl_error *error);

#endif
