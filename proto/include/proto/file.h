/* Whole files into memory, with a bound. */
#ifndef TL_PROTO_FILE_H
#define TL_PROTO_FILE_H

#include <stddef.h>

#include "proto/error.h"

/* Reads to the end, so the file may be a pipe. The bytes are followed by a zero that `size` leaves out, and are
 * released with free. `most` is a whole number of MiB. On failure, returns NULL with the cause, which does not name the
 * file. */
char *tl_file_read(const char *path, size_t most, size_t *size, tl_error *error);

#endif
