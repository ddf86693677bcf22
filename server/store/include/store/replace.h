/* Writing a file all at once. A failure's cause does not name the file. */
#ifndef TL_STORE_REPLACE_H
#define TL_STORE_REPLACE_H

#include <stddef.h>

#include "proto/error.h"

/* The name of a file in the making starts so. A crash may leave one beside the path. */
#define TL_DRAFT_PREFIX ".thrustline-"

/* Whenever this fails or the machine stops, the path holds either what it held before or all of the bytes. A file that
 * is there keeps its permissions, and a link to it stays a link. Only a regular file is replaced. */
bool tl_file_replace(const char *path, const void *bytes, size_t size, tl_error *error);

/* The same, but until the caller syncs the folder, a loss of power may bring back the old file. */
bool tl_file_swap(const char *path, const void *bytes, size_t size, tl_error *error);

/* Whether that could be done now, room on the disk aside. Changes nothing. */
bool tl_file_can_replace(const char *path, tl_error *error);

#endif
