/* One of the tester's connections. It is the library's own, and a thin one differs only in that it reads no more of a
 * snapshot than the header, and throws descriptions away. The server cannot tell the two apart. */
#ifndef TL_LOAD_REMOTE_H
#define TL_LOAD_REMOTE_H

#include "connection.h"
#include "load/load.h"
#include "wire/udp.h"

enum { TL_RECENT_SNAPSHOTS = 16 };

typedef struct tl_arrival {
    uint64_t tick, parts;
    int repeats; /* How many more inputs will acknowledge it. */
} tl_arrival;

typedef struct tl_remote {
    tl_client *client; /* NULL before it dials, and once it has hung up. */
    tl_udp *udp;
    bool linked;          /* The transport has a connection. */
    double parting_until; /* It waits so long for the server to confirm the end of that. */
    bool thin;
    bool reads_notices; /* Otherwise it throws them away. */
    bool has_world;
    bool dismissed;
    uint32_t seats;       /* Of its room. */
    double snapshot_rate; /* 0 until it is welcomed. */
    uint64_t newest_tick; /* 0 until a snapshot has come. */
    double heard_at;      /* When that one did. */
    tl_arrival arrivals[TL_RECENT_SNAPSHOTS];
} tl_remote;

/* Events for it carry `remote` as their user. If the test has a key, it gets a token for its name, room and role. */
void tl_remote_dial(tl_remote *remote, tl_udp *udp, tl_address address, const tl_load_options *test,
                    tl_client_options wishes, double now);
void tl_remote_hang_up(tl_remote *remote);

/* Frees the client after its last event, and lets the transport finish, so that the server can free its place. The
 * second tells when it may dial again. */
void tl_remote_part(tl_remote *remote, double now);
bool tl_remote_is_idle(const tl_remote *remote, double now);

/* Puts the plain message in place of a sealed one. False if that leaves nothing to handle. */
bool tl_remote_unseal(tl_remote *remote, tl_udp_event *event);

/* Takes an unsealed event. Returns true if it brought the last datagram of a snapshot. What else it meant is in the
 * client's events. */
bool tl_remote_handle(tl_remote *remote, const tl_udp_event *event, double now);

/* A thin one sends an input at each call, and a whole one if the library would. */
void tl_remote_send(tl_remote *remote, double now);

/* Whether it is playing, and the server has not fallen silent. */
bool tl_remote_is_served(const tl_remote *remote, double now);

/* Which ServerMessage an unsealed event brings, if any, without unpacking it. */
Tl__ServerMessage__KindCase tl_message_kind(const tl_udp_event *event);

#endif
