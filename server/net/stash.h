/* A client's messages that wait for their turn. They stay packed, so that the window bounds their memory. */
#ifndef TL_NET_STASH_H
#define TL_NET_STASH_H

#include <stdbool.h>

#include "wire/link.h"

typedef struct tl_stashed {
    struct tl_stashed *next;
    uint64_t number;
    size_t size;
    uint8_t data[];
} tl_stashed;

/* Zero is an empty stash. */
typedef struct tl_stash {
    tl_stashed *first, *last;
    size_t count, size;
} tl_stash;

/* Copies the data. False if the client has overrun its window. */
bool tl_stash_push(tl_stash *stash, uint64_t number, ProtobufCBinaryData packed);

void tl_stash_drop_first(tl_stash *stash);
void tl_stash_free(tl_stash *stash);

#endif
