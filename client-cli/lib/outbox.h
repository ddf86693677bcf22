/* The player's actions, from the call that makes one to its last event. */
#ifndef TL_CLIENT_OUTBOX_H
#define TL_CLIENT_OUTBOX_H

#include "events.h"
#include "proto/error.h"
#include "wire/link.h"

typedef struct tl_outbox_entry tl_outbox_entry;

/* A command that holds one action, as in TL_COMMAND_OF(TAKE, take, &take). */
#define TL_COMMAND_OF(KIND, field, message)                                   \
    ((Tl__Command){.base = PROTOBUF_C_MESSAGE_INIT(&tl__command__descriptor), \
                   .action_case = TL__COMMAND__ACTION_##KIND,                 \
                   .field = (message)})

/* Zero is an empty outbox. */
typedef struct tl_outbox {
    tl_outbox_entry *entries; /* By number. */
    size_t count, capacity;
    uint64_t last_number;   /* Queries, fetches and requests take theirs from here too. */
    uint64_t last_action;   /* Its number. */
    uint64_t last_repeated; /* Likewise, if the last sending had no room for those after it, and else 0. */
    uint64_t outcomes, last_refused, last_abandoned;
    bool unsent;    /* An action has yet to go out for the first time. */
    bool repeating; /* One has gone out, and has no receipt. */
} tl_outbox;

void tl_outbox_free(tl_outbox *outbox);

/* Ends every action, as its world is gone after `tick`. Those that had not been applied are refused. */
void tl_outbox_abandon(tl_outbox *outbox, uint64_t tick, const char *reason, tl_event_queue *events);

/* Copies and numbers the action, which will last `ticks`. A spawn, or whatever is too large to repeat, goes in an
 * enclosure. Returns 0 on failure. */
tl_client_input tl_outbox_add(tl_outbox *outbox, const Tl__Action *action, uint32_t ticks, tl_error *error);

/* Sends `input` with the actions that have no receipt, and stamps the new ones with its tick. */
void tl_outbox_send(tl_outbox *outbox, const tl_link *link, Tl__Input input);

void tl_outbox_note_receipt(tl_outbox *outbox, const Tl__Receipt *receipt);
void tl_outbox_note_spawn(tl_outbox *outbox, const Tl__Spawned *spawned);
void tl_outbox_note_refusal(tl_outbox *outbox, const Tl__Refusal *refusal, tl_event_queue *events);

/* Tells of the actions that have been applied, or have finished, now that the server has reached `tick`. */
void tl_outbox_report(tl_outbox *outbox, uint64_t tick, tl_event_queue *events);

#endif
