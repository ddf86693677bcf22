/* The client's batch of rooms. */
#ifndef TL_CLIENT_BATCH_VIEW_H
#define TL_CLIENT_BATCH_VIEW_H

#include "proto/memory.h"
#include "thrustline/client.h"
#include "wire/link.h"

/* Zero is none. */
typedef struct tl_batch_view {
    tl_client_input call;   /* The one under way, or 0. */
    tl_client_batch layout; /* Without values and endings. */
    tl_pool pool;           /* What that points to. */
} tl_batch_view;

void tl_batch_view_receive(tl_client *client, const Tl__BatchState *state);

#endif
