/* Connects a server to a UDP port. */
#ifndef TL_NET_LISTENER_H
#define TL_NET_LISTENER_H

#include "net/server.h"
#include "wire/udp.h"

/* Hands what has arrived to the server. It stops after a bounded amount, so that a flood cannot hold up a tick. */
void tl_listener_pump(tl_udp *udp, tl_server *server, double now);

#endif
