#include "clock.h"

#include <math.h>

#include "proto/number.h"

static const double jump_seconds = 0.25; /* A snapshot this late means that the server has stalled. */
static const double max_lead_seconds = 1;
static const double wanted_earliness = 0.5; /* Reports are whole ticks, so the lead settles between 0 and 1. */
static const double slew = 0.1, settling_seconds = 0.2;
static const double hurry_seconds = 0.03; /* Stamps this far behind jump, as late inputs are worse than a jerk. */

bool tl_is_possible_tick(uint64_t tick)
{
    return tick <= (uint64_t)TL_MAX_WHOLE;
}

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
    double error = fmax(-limit, fmin(wanted_earliness + clock->reserve - (double)earliness, limit));
    clock->lead = fmax(0, fmin(clock->lead + error / 2, max_lead_seconds * clock->rate));
}

double tl_clock_arriving(const tl_clock *clock, double now)
{
    return now * clock->rate + clock->offset;
}

double tl_clock_follow(const tl_clock *clock, double tick, double target, double seconds)
{
    double ticks = fmax(0, seconds) * clock->rate;
    double change = (target - (tick + ticks)) * fmin(seconds / settling_seconds, 1);
    return tick + ticks + fmax(-slew * ticks, fmin(change, slew * ticks));
}

double tl_clock_present(tl_clock *clock, double now)
{
    double target = tl_clock_arriving(clock, now) + clock->lead;
    if (!clock->glides)
        return target;
    double present = tl_clock_follow(clock, clock->present, target, now - clock->present_time);
    bool jumps = clock->present == 0 || target - present > hurry_seconds * clock->rate + 1 ||
                 present - target > jump_seconds * clock->rate + 1;
    clock->present_time = now;
    return clock->present = jumps ? target : present;
}

uint64_t tl_clock_stamp(tl_clock *clock, double now)
{
    return (uint64_t)fmax(0, fmin(tl_clock_present(clock, now), TL_MAX_WHOLE));
}
