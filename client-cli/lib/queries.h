/* The queries that have no reply yet. The server replies in their order. */
#ifndef TL_CLIENT_QUERIES_H
#define TL_CLIENT_QUERIES_H

#include "events.h"
#include "wire/link.h"

/* Zero is the start. */
typedef struct tl_queries {
    tl_client_input inputs[TL_WINDOW_COUNT]; /* A ring, as is the next. */
    uint16_t sizes[TL_WINDOW_COUNT];
    size_t first, count, size;
    size_t abandoned; /* Of the first. */
} tl_queries;

void tl_queries_receive(tl_queries *queries, const Tl__Reply *reply, tl_event_queue *events);

/* Refuses them all. The server still replies, so each keeps its place in the window until then. */
void tl_queries_abandon(tl_queries *queries, const char *reason, tl_event_queue *events);

#endif
