/* One room and the sessions of its clients. It has no socket or clock: links and `now`, in seconds, are arguments. */
#ifndef TL_NET_SERVER_H
#define TL_NET_SERVER_H

#include "room/room.h"
#include "wire/link.h"

typedef struct tl_server tl_server;
typedef struct tl_session tl_session;

/* The room must outlive the server, and nothing else may step it. */
tl_server *tl_server_create(tl_room *room, size_t max_players);

/* Tells each client that the server is stopping, and frees the sessions. Their links are not used again. */
void tl_server_destroy(tl_server *server);

/* A transport calls these. A session lasts until tl_server_drop, even after the server has closed its link. It
 * ignores a message that is malformed or out of its turn. */
tl_session *tl_server_accept(tl_server *server, tl_link link, double now);
void tl_session_receive(tl_session *session, tl_channel channel, const uint8_t *data, size_t size);
void tl_server_drop(tl_server *server, tl_session *session);

size_t tl_server_session_count(const tl_server *server);

/* Steps the room with the inputs that are due, and sends what came of it. */
void tl_server_tick(tl_server *server, double now);

typedef struct tl_tick_timing {
    double seconds;   /* From its start until its snapshots had been sent. */
    bool late;        /* The next was due by then. */
    uint64_t dropped; /* All the ticks that have been left out so far. */
} tl_tick_timing;

/* For the clients that ask how the server keeps up. */
void tl_server_note_tick(tl_server *server, const tl_tick_timing *timing);

/* Starts over with another room, and raises the epoch. The clients join it with the next tick. */
void tl_server_replace_room(tl_server *server, tl_room *room);

/* Answers one waiting query from the room as it is, taking the clients in turn. Returns false if none can be answered
 * now. The caller decides how much of the time between ticks goes to this. */
bool tl_server_answer(tl_server *server);

/* The work that should not wait for a tick, when ticks are far apart. Call it every few hundredths of a second. */
void tl_server_upkeep(tl_server *server, double now);

#endif
