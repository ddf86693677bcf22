/* A bad network between one of the tester's sockets and the server. It works on whole datagrams, so the transport's
 * handshakes, confirmations and resends suffer as they would on a real one. */
#ifndef TL_LOAD_RELAY_H
#define TL_LOAD_RELAY_H

#include "dice.h"
#include "load/load.h"
#include "wire/udp.h"

typedef struct tl_relay tl_relay;

/* NULL on failure. */
tl_relay *tl_relay_create(tl_address server, tl_impairment impairment, tl_dice dice, tl_error *error);
void tl_relay_destroy(tl_relay *relay);

/* What to dial in the server's place. It is on loopback, and serves the first socket that it hears from. */
tl_address tl_relay_address(const tl_relay *relay);

/* Takes in what has arrived, and passes on what is due. */
void tl_relay_pump(tl_relay *relay, double now);

/* How many datagrams it has lost without meaning to, since the last call. */
uint64_t tl_relay_take_overflows(tl_relay *relay);

#endif
