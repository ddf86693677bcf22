/* What one client hears of each step, beside snapshots: events, messages, players and properties. */
#ifndef TL_NET_BULLETIN_H
#define TL_NET_BULLETIN_H

#include "room/views.h"
#include "wire/link.h"

/* Set the wishes and the channel, and zero the rest. */
typedef struct tl_bulletin {
    bool wants_events, wants_properties;
    tl_channel event_channel;
    bool has_sheets; /* It has all of them, as of the last step. */
    bool paused;     /* As it was last told. */
    uint64_t lost_events;
} tl_bulletin;

/* Call it after every step. False if the client is too far behind to be sent a message. */
bool tl_bulletin_send(tl_bulletin *bulletin, const tl_link *link, const tl_room *room, const tl_player *viewer);

#endif
