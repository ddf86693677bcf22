/* All of a server's rooms and connections: who gets in, where to, and when each room has its turn.
 *
 * It has no socket, file, clock or thread of its own, and is called from one thread. A turn lends a room with its
 * sessions to a job, and what passes between them and their links meanwhile waits. So a slow room delays no other. */
#ifndef TL_LOBBY_LOBBY_H
#define TL_LOBBY_LOBBY_H

#include "lobby/log.h"
#include "room/source.h"
#include "trust/keys.h"
#include "wire/link.h"

/* Connections that have yet to be admitted. */
enum { TL_MAX_STRANGERS = 512 };

/* Beyond `max_players`, for backends and for players who return before their old connections have gone. */
enum { TL_SPARE_PLACES = 16 };

typedef struct tl_lobby tl_lobby;
typedef struct tl_guest tl_guest;

typedef struct tl_job {
    void (*run)(struct tl_job *job);    /* On any thread. */
    void (*finish)(struct tl_job *job); /* After that, on the lobby's, and not from within one of its calls. */
    struct tl_job *next;                /* These two are the runner's. */
    double queued_at;
} tl_job;

typedef struct tl_lobby_options {
    size_t max_players, max_rooms;
    double empty_for;       /* s, after which a room without clients ends. */
    const tl_keyring *keys; /* With none in it, every client is an operator. It may change between calls. */
    tl_room_source source;

    void *context;
    double (*clock)(void *context); /* Monotonic seconds, for any thread. */
    double (*date)(void *context);  /* Seconds since 1970. */
    void (*submit)(void *context, tl_job *job);
    tl_log_sink *log;
} tl_lobby_options;

tl_lobby *tl_lobby_create(const tl_lobby_options *options);

/* What the room "main" is made from. Being empty never ends that. If it ends otherwise, the next client opens it again.
 */
void tl_lobby_set_main(tl_lobby *lobby, const Tl__CreateRoom *order);

/* Takes over a room of its source. The order names it, as no other is named. */
void tl_lobby_add_room(tl_lobby *lobby, const Tl__CreateRoom *order, tl_opened_room opened);

/* From now on it opens no room. */
void tl_lobby_drain(tl_lobby *lobby);
bool tl_lobby_is_draining(const tl_lobby *lobby);

/* Whether any room has a client. */
bool tl_lobby_is_in_use(const tl_lobby *lobby);

/* From now on it submits no job. Once those under way have finished, it can be destroyed. */
void tl_lobby_stop(tl_lobby *lobby);

/* Tells each client that the server is stopping. No job may be under way. */
void tl_lobby_dismiss_all(tl_lobby *lobby, const char *reason);

/* Dismisses those that are left. */
void tl_lobby_destroy(tl_lobby *lobby);

/* A transport calls these. A guest lasts until it is dropped, even after its link has been closed, or until the lobby
 * calls `cut` on the link's peer. That ends the connection at once, and the transport then forgets the guest. */
tl_guest *tl_lobby_accept(tl_lobby *lobby, tl_link link, void (*cut)(void *peer));
void tl_guest_receive(tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size);
void tl_guest_drop(tl_guest *guest);

/* As tl_tunnel_allow_unsealed, if the server wants tokens. */
void tl_guest_allow_unsealed(tl_guest *guest);

size_t tl_lobby_guest_count(const tl_lobby *lobby);

/* Starts the turns that are due, one for each room. Call it by tl_lobby_deadline, which any call or finished job may
 * move, and every few hundredths of a second. */
void tl_lobby_run(tl_lobby *lobby);
double tl_lobby_deadline(const tl_lobby *lobby);

/* Whether a turn has ended since the transports last sent what they had. Say when they have, which times its tick. */
bool tl_lobby_has_unsent(const tl_lobby *lobby);
void tl_lobby_note_sent(tl_lobby *lobby);

#endif
