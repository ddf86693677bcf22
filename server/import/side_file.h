/* A file that another names: a scene's level or image, or a level's buffer. */
#ifndef TL_IMPORT_SIDE_FILE_H
#define TL_IMPORT_SIDE_FILE_H

#include <sys/stat.h>

#include "proto/error.h"
#include "proto/memory.h"

enum { TL_SIDE_FILE_MAX_BYTES = 1 << 30 };

/* Where `name` lies if the file at `naming_path` says it. */
const char *tl_side_file_path(const char *naming_path, const char *name, tl_pool *pool);

/* It must be a regular file, neither empty nor too large. A failure's cause does not name it. */
bool tl_side_file_check(const char *path, struct stat *status, tl_error *error);

#endif
