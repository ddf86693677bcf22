/* The server's state, and what its files ask of each other. */
#ifndef TL_NET_STATE_H
#define TL_NET_STATE_H

#include "proto/map.h"
#include "replication/sampler.h"
#include "session.h"

/* Whom to tell if the room refuses an input. */
typedef struct tl_origin {
    tl_session *session; /* NULL for the server itself. */
    size_t order_index;
} tl_origin;

struct tl_server {
    tl_stage stage;
    tl_sampler *sampler;
    tl_session **sessions;
    size_t session_count, session_capacity;
    bool has_newcomers; /* Some session has yet to join. */
    bool has_joins;     /* The present step has some. */
    tl_player_id last_player;
    tl_map sessions_by_player;
    double last_upkeep;   /* A frame does that work too. */
    uint64_t next_foci;   /* A tick. */
    size_t last_answered; /* The index of the session whose query was. */

    /* In lockstep: */
    Tl__Lockstep lockstep;
    bool has_gathered;    /* Enough players have come. */
    double patience_ends; /* 0 unless some players are waiting for others. */

    /* The next step's batch. Between ticks it holds the server's own commands. */
    tl_room_input *inputs;
    tl_origin *origins;
    size_t input_count, input_capacity, origin_capacity;

    tl_tally tally;
};

/* server.c */

void tl_add_input(tl_server *server, tl_player_id player, const Tl__Command *command, tl_origin from);

void tl_gather_inputs(tl_server *server, tl_session *session);

/* Hands the batch to tl_room_step or tl_room_pass, and tells the sessions of their inputs' fates. */
typedef void tl_room_driver(tl_room *, const tl_room_input *, size_t, tl_room_refusal *, void *);
void tl_run_inputs(tl_server *server, tl_room_driver *drive);

/* attendance.c: sessions become players, and cease to be. */

void tl_drop_absent_players(tl_server *server);
void tl_add_joins(tl_server *server);
void tl_refuse_join(tl_server *server, tl_session *session, const tl_error *error);
void tl_remove_player(tl_server *server, tl_session *session);

/* After a step: welcomes those who have joined, and dismisses those whom the room has removed. */
void tl_take_attendance(tl_server *server);

#endif
