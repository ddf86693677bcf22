/* What the server tells of its rooms. It is kept in the pool of the client's events. */
#ifndef TL_CLIENT_LOBBY_H
#define TL_CLIENT_LOBBY_H

#include "events.h"
#include "lobby.pb-c.h"

Tl__Override **tl_override_messages(const tl_client_override *overrides, size_t count, tl_pool *pool);

void tl_lobby_receive(tl_client *client, const Tl__Response *response);
const tl_client_ending *tl_keep_ending(const Tl__Ending *message, tl_event_queue *events);

#endif
