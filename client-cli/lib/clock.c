#include "clock.h"

#include <math.h>

#include "proto/number.h"

static const double jump_seconds = 0.25; /* A snapshot this late means that the server has stalled. */
static const double max_lead_seconds = 1;
static const double wanted_earliness = 0.5; /* Reports are whole ticks, so the lead settles between 0 and 1. */

/* A snapshot can be delayed but never hurried, so the early ones tell the most. */
void tl_clock_observe(tl_clock *clock, uint64_t tick, double now)
{
    double error = (double)tick - now * clock->rate - clock->offset;
    bool jumps = !clock->started || error > 0 || error < -jump_seconds * clock->rate;
    clock->offset += jumps ? error : error / 32;
    clock->started = true;
}

/* A report is old by a round trip, so only half of the error is taken out. One from a stall counts for little. */
void tl_clock_steer(tl_clock *clock, int64_t earliness)
{
    double limit = jump_seconds * clock->rate + 1;
    double error = fmax(-limit, fmin(wanted_earliness - (double)earliness, limit));
    clock->lead = fmax(0, fmin(clock->lead + error / 2, max_lead_seconds * clock->rate));
}

uint64_t tl_clock_stamp(const tl_clock *clock, double now)
{
    return (uint64_t)fmax(0, fmin(now * clock->rate + clock->offset + clock->lead, TL_MAX_WHOLE));
}
