/* A level file's triangles. A failure's cause does not name the file. */
#ifndef TL_IMPORT_LEVEL_H
#define TL_IMPORT_LEVEL_H

#include "body.pb-c.h"
#include "proto/error.h"
#include "proto/memory.h"

typedef struct tl_level tl_level;

typedef struct tl_triangles {
    Tl__Points vertices;
    uint32_t *indices;
    size_t index_count;
} tl_triangles;

/* The path's suffix gives the format. `bytes` are the file's, with a zero after them. NULL on failure. */
tl_level *tl_level_read(const char *path, const char *bytes, size_t size, tl_error *error);
void tl_level_close(tl_level *level);

/* The triangles of the nodes that the pattern picks, placed as the file says and then scaled, in the pool. If the
 * pattern is at fault, the error's path is "nodes". */
bool tl_level_gather(const tl_level *level, const char *nodes, double scale, tl_pool *pool, tl_triangles *triangles,
                     tl_error *error);

#endif
