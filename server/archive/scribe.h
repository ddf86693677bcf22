/* A thread that does errands in the order in which they were given. */
#ifndef TL_ARCHIVE_SCRIBE_H
#define TL_ARCHIVE_SCRIBE_H

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

#include "store/chunks.h"

typedef struct tl_errand {
    void (*run)(const struct tl_errand *errand, tl_compressor *compressor);
    void *subject;
    tl_chunk chunk;            /* For a recording. */
    ProtobufCBinaryData bytes; /* The scribe frees them. */
} tl_errand;

typedef struct tl_scribe tl_scribe;

/* After each round of errands it syncs that folder, unless it is -1. */
tl_scribe *tl_scribe_create(int folder, bool has_thread);

/* For one without a thread. False if no errand was waiting. */
bool tl_scribe_run_next(tl_scribe *scribe);

/* After the last errand. */
void tl_scribe_destroy(tl_scribe *scribe);

/* Any thread may call these. */
void tl_scribe_give(tl_scribe *scribe, tl_errand errand);
size_t tl_scribe_backlog(tl_scribe *scribe); /* Bytes. */

#endif
