/* The tester's one connection that is not a client of the test. It fetches the world, and from then on asks for next to
 * nothing, keeps the server's time and collects its Status. No simulated network is in its way. */
#ifndef TL_LOAD_SCOUT_H
#define TL_LOAD_SCOUT_H

#include "remote.h"
#include "roster.h"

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
    double rate; /* Ticks a second. */
    double next_input, next_probe;
    double offsets[2], next_offset; /* The most of `tick - time * rate`, in this second and in the one before. */
    tl_reading first, latest;
    tl_error failure; /* Has a message once the connection has failed. */
} tl_scout;

/* Call tl_scout_close whatever it returns. */
bool tl_scout_open(tl_scout *scout, tl_address address, const char *name, tl_error *error);
void tl_scout_close(tl_scout *scout);

/* Sends and receives. Fills the roster as soon as the world is there, and is thin from then on. */
void tl_scout_pump(tl_scout *scout, tl_roster *roster, double now);

/* The tick, with its fraction, that a snapshot would show if it arrived now and had met no delay. */
double tl_scout_present(const tl_scout *scout, double now);

#endif
