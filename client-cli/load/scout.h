/* A visitor, and not a client of the test. It fetches the world, and from then on asks for next to
 * nothing, keeps the server's time and collects its Status. No simulated network is in its way. */
#ifndef TL_LOAD_SCOUT_H
#define TL_LOAD_SCOUT_H

#include "remote.h"
#include "venue.h"

enum { TL_TICK_TIME_BINS = 256 };

/* A Status, and when it came. */
typedef struct tl_reading {
    double time; /* 0 if none has. */
    uint64_t ticks, late_ticks, dropped_ticks, memory_bytes;
    double cpu_seconds;
    uint64_t tick_times[TL_TICK_TIME_BINS];
} tl_reading;

typedef struct tl_scout {
    tl_remote remote;
    const tl_load_options *options;
    tl_address address;
    tl_venue *venue; /* The one that it visits. When that room ends, it moves to another. */
    uint32_t generation;
    double next_input, next_probe;
    tl_reading first, latest;

    /* What it has found, which holds for all the rooms: */
    bool has_world;
    double rate, snapshot_rate;
    uint32_t seats;
    tl_client_role role; /* The most that the clients can ask for. */
    tl_roster roster;    /* Empty in a scene with seats. */
} tl_scout;

/* Call tl_scout_close whatever it returns. */
bool tl_scout_open(tl_scout *scout, tl_address address, const tl_load_options *options, tl_error *error);
void tl_scout_close(tl_scout *scout);

/* Sends and receives, if it is open. It is thin as soon as it has the world. Sets `failure` if its connection fails. */
void tl_scout_pump(tl_scout *scout, tl_venues *venues, double now, tl_error *failure);

#endif
