/* Which tick to stamp on an input, so that it reaches the server just before that tick's step. */
#ifndef TL_CLIENT_CLOCK_H
#define TL_CLIENT_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tl_clock {
    double rate;
    bool started;
    double offset;  /* The tick of a snapshot that arrives at `now`, less `now * rate`. */
    double lead;    /* Ticks from there to the stamp: the round trip, and a margin for jitter. */
    double reserve; /* Ticks by which inputs should come earlier than they must. */
    bool glides;    /* The stamps follow smoothly, as a prediction is drawn by them. */
    double present, present_time;
} tl_clock;

/* The client reckons ticks in doubles, which hold every one that a room can reach. */
bool tl_is_possible_tick(uint64_t tick);

void tl_clock_observe(tl_clock *clock, uint64_t tick, double now);

/* The server reports the fewest ticks by which recent inputs came ahead of their stamps. */
void tl_clock_steer(tl_clock *clock, int64_t earliness);

/* The tick of a snapshot that would arrive now. */
double tl_clock_arriving(const tl_clock *clock, double now);

/* Moves a tick on by `seconds`, up to a tenth faster or slower so that it nears `target`. */
double tl_clock_follow(const tl_clock *clock, double tick, double target, double seconds);

/* The stamp, with its fraction. One that glides goes backward only if the server has stalled. */
double tl_clock_present(tl_clock *clock, double now);
uint64_t tl_clock_stamp(tl_clock *clock, double now);

#endif
