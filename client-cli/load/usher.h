/* The tester's connection to the lobby, which creates the rooms that are wanted and closes them at the end. */
#ifndef TL_LOAD_USHER_H
#define TL_LOAD_USHER_H

#include "remote.h"
#include "venue.h"

/* Zero has nothing to do. */
typedef struct tl_usher {
    tl_remote remote;
    tl_client_room_options room;
    double empty_for; /* s, after which a room ends by itself, should the tester be killed. */
    bool closing;
    uint32_t next_to_close;
    double answered_at, next_pump;
} tl_usher;

/* Call tl_usher_close whatever it returns. */
bool tl_usher_open(tl_usher *usher, tl_address address, const tl_load_options *options, tl_error *error);
void tl_usher_close(tl_usher *usher);

/* Sends and receives. Sets `failure` if the connection fails, or a room cannot be created. */
void tl_usher_pump(tl_usher *usher, tl_venues *venues, double now, tl_error *failure);

/* Whether a room has yet to be created or, if it is closing, to be closed. */
bool tl_usher_is_busy(const tl_usher *usher, const tl_venues *venues);

#endif
