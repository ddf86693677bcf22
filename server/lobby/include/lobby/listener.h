/* Connects a lobby to a UDP port. */
#ifndef TL_LOBBY_LISTENER_H
#define TL_LOBBY_LISTENER_H

#include "lobby/lobby.h"
#include "wire/udp.h"

/* Hands what has arrived to the lobby. It stops after a bounded amount, so that a flood cannot hold up a tick. */
void tl_listener_pump(tl_udp *udp, tl_lobby *lobby);

#endif
