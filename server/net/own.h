/* What a client that predicts is told: the setting once, and its player's bodies with each snapshot. */
#ifndef TL_NET_OWN_H
#define TL_NET_OWN_H

#include "controls.h"
#include "replication/feed.h"
#include "room/game.h"

typedef struct tl_own tl_own;

tl_own *tl_own_create(void);
void tl_own_destroy(tl_own *own); /* Takes NULL too. */

/* The scene's keys that act on every body. It lasts until the next call here. NULL if it is too large to send. */
Tl__Scene *tl_own_setting(tl_own *own, const tl_room *room, const tl_player *self);

/* After a step, and before its orders are settled. */
void tl_own_note_orders(tl_own *own, const tl_controls *controls, const tl_player *self);

/* After the frame's snapshot. */
void tl_own_send(tl_own *own, const tl_controls *controls, const tl_player *self, tl_feed *feed, uint32_t epoch);

#endif
