/* The lobby's state, and what its files ask of each other. */
#ifndef TL_LOBBY_INTERNAL_H
#define TL_LOBBY_INTERNAL_H

#include <sys/queue.h>

#include "lobby/schedule.h"
#include "mail.h"
#include "net/server.h"
#include "proto/names.h"
#include "status.h"
#include "trust/tunnel.h"

enum { TL_MAX_RECORDS = 1024 };

/* One connection. */
struct tl_guest {
    tl_link link; /* Inside the tunnel, if there is one. */
    tl_tunnel *tunnel;
    struct tl_hall *hall; /* NULL for one in no room. */
    tl_session *session;  /* NULL until the hall has let it in. */
    bool is_admitted;
    bool is_closed; /* Its link takes nothing more. */
    bool is_gone;   /* The transport has forgotten it, and it waits for its hall. */

    /* While its hall is lent: */
    size_t backlogs[TL_CHANNEL_COUNT]; /* The job's. */
    size_t waiting_bytes;

    tl_lobby *lobby;
    void *peer;
    void (*cut)(void *peer);
    double accepted_at;
    struct tl_batch_job *batch; /* Or NULL. */
    Tl__Hello *hello;           /* Once it is admitted. */
    Tl__Role role;
    TAILQ_ENTRY(tl_guest) in_lobby, in_hall;
};

typedef TAILQ_HEAD(tl_guest_list, tl_guest) tl_guest_list;

/* What a job is to do for a hall, and how it went. */
typedef struct tl_turn {
    bool ticks, sets_pace, paused; /* In lockstep, the job sets the first. */
    tl_opened_room successor;      /* Without a room, unless the hall starts over. */
    double started;
    double query_time; /* What is left of it in this tick, in s. A query that overran leaves a debt. */
} tl_turn;

/* A hall that plays a recording. */
typedef struct tl_projector {
    Tl__Playback state;
    bool must_seek;
    uint64_t wanted_tick;

    /* The job's, while the hall is lent: */
    uint64_t steps_due;
    tl_playback_cue cue;
    tl_error error;
} tl_projector;

/* A room by its name, from before it has loaded until it has been freed. */
typedef struct tl_hall {
    tl_job job;
    tl_lobby *lobby;
    bool is_lent;

    /* The job's, while it is lent: */
    tl_server *server; /* NULL until it has loaded. */
    tl_opened_room opened;
    tl_turn turn;
    tl_mail outbox;

    tl_mail inbox;
    tl_schedule schedule;
    tl_guest_list guests;
    bool has_doorway_work; /* A guest has come or gone. */
    tl_opened_room successor;
    bool must_set_pace; /* The room has yet to hear of `state.paused`. */
    bool is_game;       /* Its scene has seats or rules. */
    bool is_loading;
    Tl__RoomState state; /* With an ending, it is no longer listed, and waits to be freed. */
    Tl__CreateRoom *order;
    tl_projector *projector; /* NULL unless it plays a recording. */
    size_t index;
    uint32_t number;
    double empty_for, last_occupied;
    double log_debt, logged_at; /* Lines, and when that was. */
} tl_hall;

/* A room that is being loaded, or waits to be. */
typedef struct tl_load {
    tl_job job;
    tl_lobby *lobby;
    tl_hall *hall;
    Tl__CreateRoom *order;
    const char *name;
    bool is_reset, is_called_off;
    tl_guest *asker; /* NULL for none. */
    uint64_t request;

    tl_opened_room opened;
    tl_server *server;
    tl_error error;
    STAILQ_ENTRY(tl_load) link;
} tl_load;

typedef struct tl_unsent_tick {
    double started, next_due;
} tl_unsent_tick;

struct tl_lobby {
    tl_lobby_options options;
    bool is_draining, is_stopping;
    double deadline, next_chores;

    tl_guest_list strangers, admitted; /* Oldest first. */
    size_t stranger_count, admitted_count;

    tl_hall **halls; /* Those that have not ended. */
    size_t hall_count, hall_capacity;
    tl_names halls_by_name; /* Their indices, counted from 1. */
    uint32_t halls_made;
    size_t batch_rooms;
    Tl__CreateRoom *main_order;   /* NULL without a room "main" of the server's own. */
    STAILQ_HEAD(, tl_load) loads; /* The first is under way. */

    Tl__RoomState *records[TL_MAX_RECORDS]; /* A ring of the rooms that have ended. */
    size_t record_count;

    tl_lobby_counts counts;
    tl_tick_record ticks;
    uint64_t peak_memory;
    double peak_memory_expires;
    bool has_unsent;
    tl_unsent_tick *unsent;
    size_t unsent_count, unsent_capacity;
    uint64_t reported_drops;
    double next_warning;
};

/* lobby.c */

double tl_lobby_now(const tl_lobby *lobby);
void tl_lobby_log(const tl_lobby *lobby, tl_log_level level, const char *room, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Those of batches too. */
size_t tl_lobby_room_count(const tl_lobby *lobby);

/* Fails while the lobby drains. */
bool tl_lobby_check_open(const tl_lobby *lobby, tl_error *error);

/* Once the lobby is stopping, the job is done at once. */
void tl_lobby_submit(tl_lobby *lobby, tl_job *job);

/* guests.c */

/* `ending` may be NULL. */
void tl_guest_dismiss(tl_guest *guest, Tl__Dismissal__Cause cause, const char *reason, const Tl__Ending *ending);

/* Hangs up without a word. */
void tl_guest_close(tl_guest *guest);

/* Dismisses a stranger without waiting for it to hear, and frees it. */
void tl_guest_evict(tl_guest *guest, const char *reason);

void tl_guest_free(tl_guest *guest);

/* NULL on a server without a key. */
const tl_claims *tl_guest_claims(const tl_guest *guest);

/* Whether its token, if the server wants one, is good for that room. */
bool tl_guest_may_enter(const tl_guest *guest, const char *room);

/* The name or, for NULL, the room of its token or else the main one. */
const char *tl_guest_room_meant(const tl_guest *guest, const char *name);

/* admission.c */

/* Takes a stranger's message, which should be its Hello. */
void tl_admit(tl_guest *guest, const uint8_t *data, size_t size);

/* Gives an admitted guest its session, or dismisses it. Its hall has loaded, and is not lent. */
void tl_let_in(tl_guest *guest);

/* halls.c */

/* NULL if there is none. */
tl_hall *tl_hall_named(const tl_lobby *lobby, const char *name);

/* The order names a room that is not there. The hall has yet to be given one. */
tl_hall *tl_hall_create(tl_lobby *lobby, const Tl__CreateRoom *order);

/* Takes over both. With a NULL server, the room replaces the one that the hall has. */
void tl_hall_furnish(tl_hall *hall, tl_opened_room opened, tl_server *server);

void tl_hall_add_guest(tl_hall *hall, tl_guest *guest);
void tl_hall_receive(tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size);

/* What the guest's session sends on. */
tl_link tl_hall_link(tl_guest *guest);

/* Catches up with all that had to wait while it was lent, unless it still is. The hall may be gone afterward. */
void tl_hall_tend(tl_hall *hall);

/* Frees its name at once, and the rest as soon as it can. */
void tl_hall_end(tl_hall *hall, const Tl__Ending *ending);
void tl_hall_end_for(tl_hall *hall, Tl__Ending__Cause cause, const char *reason);

/* turns.c */

/* When it next needs a turn. */
double tl_turn_deadline(const tl_hall *hall);
void tl_turn_start(tl_hall *hall, double now);

/* playback.c: what a hall with a projector does besides. */

/* As the hall gets a room. */
void tl_playback_furnish(tl_hall *hall, const tl_reel *playback);

double tl_playback_deadline(const tl_hall *hall);

/* Before a turn, in its job, and after it. */
void tl_playback_plan(tl_hall *hall, double now);
void tl_playback_run(tl_hall *hall);
void tl_playback_conclude(tl_hall *hall);

bool tl_playback_steer(tl_hall *hall, const Tl__PlayRoom *play, tl_error *error);

/* loading.c */

/* A server for a room that has just been opened. */
tl_server *tl_serve_room(tl_opened_room opened, const char *name, const Tl__CreateRoom *order);

/* Loads the hall's room, or another to replace it. The asker, which may be NULL, gets a Response. */
void tl_load_room(tl_hall *hall, const Tl__CreateRoom *order, tl_guest *asker, uint64_t request);
void tl_forget_asker(tl_lobby *lobby, const tl_guest *guest);

/* batches.c */

/* Takes over an OpenBatch or a StepBatch. */
void tl_answer_batch(tl_guest *guest, Tl__ClientMessage *request);
void tl_drop_batch(tl_guest *guest);

/* records.c */

/* Keeps a copy, until TL_MAX_RECORDS more rooms have ended. */
void tl_record_room(tl_lobby *lobby, const Tl__RoomState *state);

/* They count from 0, newest first. These return NULL if there is none. */
const Tl__RoomState *tl_record_at(const tl_lobby *lobby, size_t index);
const Tl__RoomState *tl_record_named(const tl_lobby *lobby, const char *name);

/* "room NAME has finished", or how else it ended. */
tl_error tl_describe_ending(const Tl__RoomState *state);

/* requests.c */

void tl_answer_request(tl_guest *guest, const Tl__Request *request);
void tl_answer_probe(tl_guest *guest);

/* With the room, or if that is NULL, with the reason for a refusal. */
void tl_respond(tl_guest *guest, uint64_t request, const Tl__RoomState *room, const char *reason);

#endif
