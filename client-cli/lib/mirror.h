/* The client's copy of the world. Slices and descriptions gather out of sight, until a tick is published. */
#ifndef TL_CLIENT_MIRROR_H
#define TL_CLIENT_MIRROR_H

#include "thrustline/client.h"
#include "wire/plain.h"

/* How many snapshots can be arriving at once. */
enum { TL_OPEN_SNAPSHOTS = 8 };

typedef struct tl_mirror_block tl_mirror_block;

typedef struct tl_listing {
    uint32_t id, block, slot;
} tl_listing;

/* Zero, but for the first two fields, is an empty mirror. */
typedef struct tl_mirror {
    tl_precision precision;
    uint32_t last_awaited; /* Bodies with higher ids are not waited for, or a stream of spawns could hold up a join. */
    tl_mirror_block **blocks; /* NULL where nothing has come. */
    size_t block_count, block_capacity;
    uint32_t *unsettled; /* The blocks that have more to show than what is published. */
    size_t unsettled_count, unsettled_capacity;
    bool roster_stale;

    /* What is published: */
    bool whole; /* Latches when every awaited body has been there at once. Until then the mirror shows nothing. */
    uint64_t tick;
    uint64_t true_at;   /* No block lags further than this. */
    tl_listing *roster; /* By id. */
    size_t body_count, roster_capacity;
} tl_mirror;

void tl_mirror_free(tl_mirror *mirror);

/* Takes over the message. */
void tl_mirror_describe(tl_mirror *mirror, Tl__Description *description);

/* False if the slice is malformed, or its baseline is not here. */
bool tl_mirror_add_slice(tl_mirror *mirror, const Tl__Slice *slice, uint64_t tick);

/* Shows each block's newest version as of `tick`. The caller knows that all the blocks were true at `true_at` or later.
 * Returns whether the mirror is whole. */
bool tl_mirror_publish(tl_mirror *mirror, uint64_t tick, uint64_t true_at);

/* Bodies count from 0 in the roster. A search that fails gives `body_count`. */
size_t tl_mirror_find_id(const tl_mirror *mirror, uint32_t id);
size_t tl_mirror_find_name(const tl_mirror *mirror, const char *name);
const Tl__Description *tl_mirror_description(const tl_mirror *mirror, size_t index);
bool tl_mirror_read(const tl_mirror *mirror, size_t index, tl_client_body *body);

#endif
