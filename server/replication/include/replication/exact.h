/* A room at full precision, sent reliably, for lockstep. A client gets what has changed since it was last sent any. */
#ifndef TL_REPLICATION_EXACT_H
#define TL_REPLICATION_EXACT_H

#include "replication/catalog.h"
#include "room/room.h"

/* When each of a room's bodies last changed. All of its clients share it. */
typedef struct tl_changes tl_changes;

/* The room must outlive it. */
tl_changes *tl_changes_create(tl_room *room);
void tl_changes_destroy(tl_changes *changes);

/* Call it after each step or pass. */
void tl_changes_follow(tl_changes *changes);

tl_catalog *tl_changes_catalog(const tl_changes *changes);

/* What one client has. Zero is nothing. */
typedef struct tl_exact_feed {
    uint64_t serial; /* Of the last changes that it was sent. */
    uint32_t *ids;   /* Rising. */
    size_t count, capacity;
} tl_exact_feed;

void tl_exact_feed_free(tl_exact_feed *feed);

bool tl_exact_feed_is_behind(const tl_exact_feed *feed, const tl_changes *changes);

/* `sight` has a bit for each group that the client sees, and `header` the fields that are the session's. */
void tl_exact_feed_send(tl_exact_feed *feed, const tl_changes *changes, uint32_t sight, const Tl__ExactState *header,
                        const tl_link *link);

#endif
