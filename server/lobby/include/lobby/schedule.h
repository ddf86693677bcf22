/* When a room's ticks are due: tick n at `start + n / rate`, so that lateness never adds up. Times are in seconds. */
#ifndef TL_LOBBY_SCHEDULE_H
#define TL_LOBBY_SCHEDULE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tl_schedule {
    double start, rate;
    uint64_t run, dropped; /* Ticks. */
} tl_schedule;

double tl_schedule_deadline(const tl_schedule *schedule);

/* Returns true, and counts the tick as run, if one is due. Of the ticks that a stall has missed, a quarter of a
 * second's worth stay due, and the rest are dropped. */
bool tl_schedule_take(tl_schedule *schedule, double now);

#endif
