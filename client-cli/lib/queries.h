/* The queries that have no reply yet. The server replies in their order. */
#ifndef TL_CLIENT_QUERIES_H
#define TL_CLIENT_QUERIES_H

#include "events.h"
#include "wire/link.h"

/* Zero is the start. */
typedef struct tl_queries {
    uint16_t sizes[TL_WINDOW_COUNT]; /* A ring. */
    size_t first, count, size;
} tl_queries;

void tl_queries_receive(tl_queries *queries, const Tl__Reply *reply, tl_event_queue *events);

#endif
