/* One connection to a room. */
#ifndef TL_NET_SESSION_H
#define TL_NET_SESSION_H

#include "bulletin.h"
#include "controls.h"
#include "net/server.h"
#include "own.h"
#include "questions.h"
#include "replication/exact.h"
#include "replication/feed.h"
#include "replication/shipment.h"

/* What all the sessions of a room share. */
typedef struct tl_stage {
    tl_room *room;
    const char *name;
    tl_tally *tally;
    tl_frames *frames; /* One of these two is NULL: the first, in lockstep. */
    tl_changes *changes;
    double snapshot_rate, budget;
    uint32_t epoch;
    bool is_playback;
    bool has_questions; /* Some session may have one that can be answered. */
} tl_stage;

/* A session in lockstep. */
typedef struct tl_pacing {
    tl_exact_feed feed;
    uint64_t asked;      /* The number of its last Step. */
    uint32_t ticks_left; /* Of that. */
    bool is_stalled;
    bool acts, pays; /* Its commands are in the present step or pass, and that uses up one of its ticks. */
    double next_sending;
} tl_pacing;

typedef enum tl_session_state {
    TL_SESSION_JOINING, /* Its Join is in the next step. */
    TL_SESSION_PLAYING,
    TL_SESSION_DISMISSED, /* Waits for the transport to hang up. */
} tl_session_state;

struct tl_session {
    tl_stage *stage;
    tl_link link;
    tl_session_state state;
    uint32_t version;
    bool wants_packed, wants_prediction, said_goodbye;
    tl_player_id player; /* 0 until its Join is in a step, and after its Leave is. */

    /* While playing: */
    const tl_player *self;
    uint32_t sight;
    tl_bulletin bulletin;
    tl_controls controls;
    tl_questions questions;
    tl_feed *feed;
    tl_own *own; /* NULL unless the client predicts. */
    uint64_t input_count;

    uint64_t last_snapshot;
    uint64_t last_report; /* The tick at which the client last heard how early its inputs come. */
    double earliness;     /* The least since then, in ticks; infinite if there were no inputs. */

    double inputs_heard; /* In this tick. */

    tl_shipment shipment;

    /* A tick does not read these, nor the end of the shipment. */
    tl_pacing pacing;
    Tl__Command *join_command;
    Tl__Interest interest;
    double center[3]; /* What the interest points to. */
};

tl_session *tl_session_create(tl_stage *stage, tl_link link, const tl_entrant *entrant);
void tl_session_destroy(tl_session *session);

/* After the room has admitted the player. */
void tl_session_welcome(tl_session *session);

/* Lets go of all that belongs to the room. A session that was playing then joins the next. */
void tl_session_leave_room(tl_session *session);

void tl_session_dismiss(tl_session *session, Tl__Dismissal__Cause cause, const char *reason);

/* After each step, and after each frame. */
void tl_session_send_news(tl_session *session);
void tl_session_send_frame(tl_session *session, double now);

void tl_session_upkeep(tl_session *session, double now);

/* lockstep.c */

void tl_session_enter_lockstep(tl_session *session);
void tl_session_take_step(tl_session *session, const Tl__Step *step);

/* Brings a client that waits for no step up to date, if it is time. */
void tl_session_look_on(tl_session *session, double now);

#endif
