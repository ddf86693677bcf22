/* One direction of a seeded network, which loses, repeats, delays and reorders. A reliable message always arrives, in
 * its channel's order: each loss costs it a resend. */
#ifndef TL_TEST_FAKE_NETWORK_H
#define TL_TEST_FAKE_NETWORK_H

#include <stdbool.h>

#include "wire/link.h"

typedef struct weather {
    double loss, repeat;  /* Chances. */
    double delay, jitter; /* s */
} weather;

typedef struct parcel {
    struct parcel *next;
    double due;
    tl_channel channel;
    size_t size;
    uint8_t data[];
} parcel;

typedef struct lane {
    const double *now;
    uint64_t seed;
    weather weather;
    bool is_sealed; /* Its messages may be that much longer. */
    bool cut;       /* Unreliable messages vanish, and reliable ones wait. */
    bool closed;    /* By the sender. */
    bool was_cut;   /* Likewise, and it has forgotten the other end. */
    size_t bytes_sent, backlogs[TL_CHANNEL_COUNT];
    double last_due[TL_CHANNEL_COUNT];
    parcel *queue;
} lane;

tl_link lane_link(lane *way);
void lane_cut(void *way);

/* The next message that is due, for the caller to free, or NULL. */
parcel *lane_take(lane *way);

void lane_clear(lane *way);

#endif
