/* One room and the sessions of its clients. It has no socket or clock: links and `now`, in seconds, are arguments. It
 * belongs to one thread at a time. */
#ifndef TL_NET_SERVER_H
#define TL_NET_SERVER_H

#include "net/tally.h"
#include "room/room.h"
#include "wire/link.h"

typedef struct tl_server tl_server;
typedef struct tl_session tl_session;

/* The room and its name must outlive the server, and nothing else may step the room. `lockstep` is NULL for one that
 * follows the clock. Players whom a restored room has count as dropped. */
tl_server *tl_server_create(tl_room *room, const char *name, const Tl__Lockstep *lockstep);

/* For a room that plays a recording. It is served as one in lockstep, to visitors who can change nothing. */
tl_server *tl_server_create_for_playback(tl_room *room, const char *name);
void tl_server_play(tl_server *server, const tl_room_turn *turn, double now);

/* Frees the sessions too, without a word on their links. */
void tl_server_destroy(tl_server *server);

/* A client whose Hello has been found sound, with the version agreed on and who it is. All of it is copied. */
typedef struct tl_entrant {
    const Tl__Hello *hello;
    uint32_t version;
    const Tl__Join *join;
} tl_entrant;

/* It joins with the next tick. A session lasts until tl_server_drop, even after the server has closed its link, and
 * ignores a message that is malformed or out of its turn. */
tl_session *tl_server_accept(tl_server *server, tl_link link, const tl_entrant *entrant);
void tl_session_receive(tl_session *session, tl_channel channel, const uint8_t *data, size_t size);
void tl_server_drop(tl_server *server, tl_session *session);

/* Sends a Dismissal and closes the link. `ending` may be NULL. */
void tl_dismiss(const tl_link *link, Tl__Dismissal__Cause cause, const char *reason, const Tl__Ending *ending);

/* Adds to `sum` what it has counted since the last call. */
void tl_server_collect_tally(tl_server *server, tl_tally *sum);

/* Acts with the next tick. */
void tl_server_set_paused(tl_server *server, bool paused);

/* Steps the room with the inputs that are due, and sends what came of it. */
void tl_server_tick(tl_server *server, double now);

/* In lockstep, these take the place of that. The first takes one step if the players have asked for it, or carries out
 * what need not wait for one, and returns whether it did either. The second tells when it next has work, which any
 * other call may change. */
bool tl_server_run_lockstep(tl_server *server, double now);
double tl_server_lockstep_deadline(const tl_server *server);

/* Starts over with another room, and raises the epoch. The clients join it with the next tick, in the same seats. */
void tl_server_replace_room(tl_server *server, tl_room *room);

/* Whether tl_server_answer may have something to do. */
bool tl_server_has_questions(const tl_server *server);

/* Answers one waiting query from the room as it is, taking the clients in turn. Returns false if none can be answered
 * now. The caller decides how much of the time between ticks goes to this. */
bool tl_server_answer(tl_server *server);

/* The work that should not wait for a tick, when ticks are far apart. Call it every few hundredths of a second. */
void tl_server_upkeep(tl_server *server, double now);

#endif
