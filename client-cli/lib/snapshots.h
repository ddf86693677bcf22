/* Puts snapshots together from their datagrams, decides when the mirror advances, and says what to acknowledge. */
#ifndef TL_CLIENT_SNAPSHOTS_H
#define TL_CLIENT_SNAPSHOTS_H

#include "decoder.h"

typedef struct tl_assembly {
    uint64_t tick; /* 0 if unused. */
    uint64_t arrived;
    bool joining;
    int repeats; /* How many more inputs will carry its acknowledgment. */
} tl_assembly;

/* Zero, but for the patience and the decoder, is the start. */
typedef struct tl_snapshots {
    double patience; /* The ticks without a complete snapshot, after which incomplete ones are published. */
    tl_assembly open[TL_OPEN_SNAPSHOTS];
    tl_assembly *newest;
    uint64_t published;
    uint64_t last_complete;
    bool unacknowledged;
    tl_decoder decoder;
    uint64_t undecodable;       /* The tick of the newest snapshot, if part of it could not be decoded. */
    uint64_t undecodable_count; /* Of such datagrams. */
} tl_snapshots;

/* Returns true if the mirror has advanced. */
bool tl_snapshots_receive(tl_snapshots *snapshots, tl_mirror *mirror, const Tl__Snapshot *part);

/* Returns how many it has filled in. */
size_t tl_snapshots_acknowledge(tl_snapshots *snapshots, Tl__Acknowledgment acknowledgments[TL_OPEN_SNAPSHOTS]);

#endif
