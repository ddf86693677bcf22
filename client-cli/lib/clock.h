/* Which tick to stamp on an input, so that it reaches the server just before that tick's step. */
#ifndef TL_CLIENT_CLOCK_H
#define TL_CLIENT_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tl_clock {
    double rate;
    bool started;
    double offset; /* The tick of a snapshot that arrives at `now`, less `now * rate`. */
    double lead;   /* Ticks from there to the stamp: the round trip, and a margin for jitter. */
} tl_clock;

void tl_clock_observe(tl_clock *clock, uint64_t tick, double now);

/* The server reports the fewest ticks by which recent inputs came ahead of their stamps. */
void tl_clock_steer(tl_clock *clock, int64_t earliness);

uint64_t tl_clock_stamp(const tl_clock *clock, double now);

#endif
