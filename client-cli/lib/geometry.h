/* The geometry that the client has asked for. The server sends it in that order, even across a reset. */
#ifndef TL_CLIENT_GEOMETRY_H
#define TL_CLIENT_GEOMETRY_H

#include "events.h"
#include "predictor.h"
#include "wire/link.h"

/* Zero is the start. */
typedef struct tl_fetches {
    tl_client_input inputs[TL_WINDOW_COUNT]; /* A ring, as is the next. */
    uint64_t hashes[TL_WINDOW_COUNT];
    size_t first, count;
    uint8_t *data; /* What has come of the first. */
    size_t size, capacity;
} tl_fetches;

/* There must be room for it. With an `input` of 0, the geometry is for the predictor, and there is no event. */
void tl_fetches_ask(tl_fetches *fetches, const tl_link *link, uint64_t hash, tl_client_input input);

void tl_fetches_receive(tl_fetches *fetches, const Tl__GeometryPart *part, tl_predictor *predictor,
                        tl_event_queue *events);
void tl_fetches_free(tl_fetches *fetches);

#endif
