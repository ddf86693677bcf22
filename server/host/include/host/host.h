/* Serves a room in real time, on one libuv loop. */
#ifndef TL_HOST_HOST_H
#define TL_HOST_HOST_H

#include "room/room.h"
#include "wire/udp.h"

typedef struct tl_host tl_host;

typedef struct tl_host_options {
    tl_address address;
    size_t max_players;
    void (*warn)(void *context, const char *text); /* Of trouble that does not stop the host. */
    void *context;
} tl_host_options;

/* Opens the port, and takes over SIGINT and SIGTERM. The room must outlive the host. Returns NULL on failure. */
tl_host *tl_host_create(tl_room *room, const tl_host_options *options, tl_error *error);

/* Says goodbye to the clients. */
void tl_host_destroy(tl_host *host);

/* With the port that was picked, if 0 was asked for. */
tl_address tl_host_address(const tl_host *host);

/* Returns on SIGINT or SIGTERM. */
void tl_host_run(tl_host *host);

#endif
