/* Text on its way to a file, or into memory, for which standard C has no stream. */
#ifndef TL_PROTO_WRITER_H
#define TL_PROTO_WRITER_H

#include "proto/memory.h"

/* A zeroed one writes into `text`, which is then released with free. It is NULL until something has been written. */
typedef struct tl_writer {
    FILE *file; /* Write errors are left on it. */
    char *text;
    size_t length, capacity;
} tl_writer;

void tl_write_bytes(tl_writer *out, const char *bytes, size_t count);
void tl_write_text(tl_writer *out, const char *text);

/* For a short piece, such as a number. It is cut at 127 bytes. */
void tl_write_short(tl_writer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Moves the text into a pool. */
char *tl_writer_finish(tl_writer *out, tl_pool *pool);

#endif
