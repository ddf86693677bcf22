/* The scenes that ship with the program. */
#ifndef TL_IMPORT_SHIPPED_H
#define TL_IMPORT_SHIPPED_H

#include <limits.h>
#include <stdbool.h>

#include "proto/memory.h"

/* Where they lie. It follows from the running program's own place, so an installation can be moved. */
void tl_shipped_folder(char folder[PATH_MAX]);

/* Where the one of that name would lie. False if the path is too long. */
bool tl_shipped_path(char path[PATH_MAX], const char *folder, const char *name);

/* Their names in alphabetical order, in the pool. There are none if the folder cannot be read. */
const char *const *tl_shipped_names(const char *folder, tl_pool *pool, size_t *count);

#endif
