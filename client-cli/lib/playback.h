/* The tick at which interpolated bodies are drawn: far enough behind the snapshots that the next has usually come. */
#ifndef TL_CLIENT_PLAYBACK_H
#define TL_CLIENT_PLAYBACK_H

#include "clock.h"
#include "mirror.h"

enum { TL_PLAYBACK_WAITS = 128 };

/* Zero, but for the interval, is the start. */
typedef struct tl_playback {
    double interval; /* Ticks between two snapshots. */
    /* For recent snapshots, the clock at the arrival less the tick of the one before. A ring. */
    float waits[TL_PLAYBACK_WAITS];
    uint64_t wait_count, last_tick;
    double delay; /* Ticks. */
    bool started;
    double time; /* Of the last frame. */
} tl_playback;

/* The mirror has advanced to `tick`. */
void tl_playback_note(tl_playback *playback, const tl_clock *clock, uint64_t tick, double now);

/* Moves the mirror's view, and each body's. */
void tl_playback_advance(tl_playback *playback, const tl_clock *clock, tl_mirror *mirror, double now);

#endif
