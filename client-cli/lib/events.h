/* The events that wait for tl_client_poll. */
#ifndef TL_CLIENT_EVENTS_H
#define TL_CLIENT_EVENTS_H

#include "proto/memory.h"
#include "thrustline/client.h"

/* Zero is an empty queue. */
typedef struct tl_event_queue {
    tl_client_event *events;
    size_t next, count, capacity;
    tl_pool pool; /* Whatever the events point to. */
} tl_event_queue;

/* Copies a text into the pool. NULL becomes empty. */
const char *tl_events_keep(tl_event_queue *queue, const char *text);

/* Copies the event's texts, which may be NULL. */
void tl_events_push(tl_event_queue *queue, tl_client_event event);

void tl_events_refuse(tl_event_queue *queue, tl_client_input input, const char *reason, const char *key);

/* The mirror shows only its newest snapshot, so this event goes first, in place of one that is still waiting. */
void tl_events_push_snapshot(tl_event_queue *queue, uint64_t tick);

void tl_events_drop_snapshot(tl_event_queue *queue);

/* For events that point to nothing but texts. */
void tl_events_move(tl_event_queue *from, tl_event_queue *to);

bool tl_events_pop(tl_event_queue *queue, tl_client_event *event);
void tl_events_free(tl_event_queue *queue);

#endif
