/* One player's actions, from their arrival to the commands that they become. All times here are the room's ticks. */
#ifndef TL_NET_CONTROLS_H
#define TL_NET_CONTROLS_H

#include "net/tally.h"
#include "settings.h"
#include "stash.h"

enum {
    TL_MAX_WAITING_ACTIONS = 128, /* The client repeats those that find no room. */
    TL_MAX_COMMANDS_A_TICK = 64,  /* No further action starts in a tick that has had this many. */
    TL_MAX_MESSAGES_A_TICK = 8,
};

/* A constant command whose action has no fields. */
#define TL_BARE_COMMAND(KIND, Type, field)                                                                    \
    {                                                                                                         \
        .base = PROTOBUF_C_MESSAGE_INIT(&tl__command__descriptor), .action_case = TL__COMMAND__ACTION_##KIND, \
        .field = (Type *)&(const Type)TL__##KIND##__INIT                                                      \
    }

/* A command of the coming step. */
typedef struct tl_order {
    const Tl__Command *command;
    uint64_t action;    /* Its number, or 0 if the server issued it. */
    Tl__Action *source; /* NULL unless it acts for the first time. */
    size_t index;       /* Among the source's commands. */
    const double *then; /* Its part of the source's hold, or NULL. */
    bool refused;
} tl_order;

typedef struct tl_controls {
    tl_link link;
    const tl_room *room;
    tl_tally *tally;
    double rate;

    Tl__Action **waiting; /* The jitter buffer, in the order of their numbers. */
    size_t waiting_count, waiting_capacity;
    size_t started_count; /* Those at its front that belong to the coming step. */
    uint64_t last_received;
    uint64_t last_due; /* Later ones wait. */
    bool in_lockstep;  /* Stamps mean nothing. */
    tl_stash enclosures;

    tl_order *orders;
    size_t order_count, order_capacity;
    tl_settings settings;
    uint64_t next_ending; /* Of their holds. */

    uint64_t last_heard;
    bool holding;  /* The player may hold a body. */
    bool released; /* For silence, so the settings are not in force. */

    Tl__Receipt receipt;
    bool receipt_wanted; /* The client is still repeating an action, or one has just acted. */
} tl_controls;

tl_controls tl_controls_make(tl_link link, const tl_room *room, tl_tally *tally);
void tl_controls_free(tl_controls *controls);

/* Copies the actions that are new. */
void tl_controls_receive(tl_controls *controls, const Tl__LazyInput *input, uint64_t tick);

/* For lockstep: whether the first waiting action could act, and whether all up to `last_due` could. */
bool tl_controls_can_start(const tl_controls *controls);
bool tl_controls_have_arrived(const tl_controls *controls);

/* Around the step from `tick`: the first fills `orders`, the next two are told of each that the room refuses or that
 * makes bodies, and the last ends the step. */
void tl_controls_gather(tl_controls *controls, uint64_t tick);
void tl_controls_refuse(tl_controls *controls, size_t order_index, const tl_error *error);
void tl_controls_report_spawn(tl_controls *controls, size_t order_index, uint32_t first_id, uint32_t count);
void tl_controls_settle(tl_controls *controls, uint64_t tick);

#endif
