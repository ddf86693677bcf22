/* Links over UDP, for both ends. No code outside this folder knows ENet. */
#ifndef TL_WIRE_UDP_H
#define TL_WIRE_UDP_H

#include "wire/address.h"
#include "wire/link.h"

typedef struct tl_udp tl_udp;

/* These return NULL on failure. A connection is tried until the caller gives up. */
tl_udp *tl_udp_listen(tl_address address, size_t max_peers, tl_error *error);
tl_udp *tl_udp_connect(tl_address address, tl_error *error);

/* One socket for many connections to servers. NULL on failure. */
tl_udp *tl_udp_open(size_t max_peers, tl_error *error);

/* Starts a connection, whose events carry `user`. False if `max_peers` are in use. */
bool tl_udp_dial(tl_udp *udp, tl_address address, void *user);

/* Ends the connection that was dialed for `user`, if it is still there, with one datagram's notice and no event. */
void tl_udp_hang_up(tl_udp *udp, const void *user);

/* Likewise for the `peer` of a link, after one try at sending what is queued. */
void tl_udp_cut(void *context);

/* Sends what is queued and hangs up, without waiting to hear that either has arrived. */
void tl_udp_destroy(tl_udp *udp);

/* With the port that was picked, if 0 was asked for. */
tl_address tl_udp_address(const tl_udp *udp);

/* To wait on until it is readable. */
int tl_udp_socket(const tl_udp *udp);

/* Sleeps until a datagram or a signal arrives, or `seconds` have passed. */
void tl_udp_wait(tl_udp *udp, double seconds);

/* The receive buffer that is asked for, and what the kernel granted. */
enum { TL_SOCKET_BUFFER = 4 << 20 };
size_t tl_udp_receive_buffer(const tl_udp *udp);

/* How many datagrams the kernel has dropped, for lack of room in a socket's receive buffer. The count wraps. */
uint32_t tl_socket_drops(int socket);

/* Bytes are UDP payload. */
typedef struct tl_udp_traffic {
    uint64_t received_bytes, received_datagrams, sent_bytes, sent_datagrams;
    uint64_t overflows; /* As tl_socket_drops. */
} tl_udp_traffic;

/* Adds what has passed since the last call, which must be under 4 GiB. */
void tl_udp_count_traffic(tl_udp *udp, tl_udp_traffic *sum);

typedef struct tl_udp_event {
    enum { TL_UDP_CONNECTED, TL_UDP_RECEIVED, TL_UDP_DISCONNECTED } kind;
    tl_link link;
    void **user; /* The caller's pointer for this peer. NULL until the caller sets it. */
    tl_channel channel;
    const uint8_t *data; /* Lasts until the next call. */
    size_t size;
} tl_udp_event;

/* Sends, resends and receives without blocking. Returns true with the next event. */
bool tl_udp_next(tl_udp *udp, tl_udp_event *event);

/* Sends what is queued. */
void tl_udp_flush(tl_udp *udp);

#endif
