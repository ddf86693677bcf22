#include "lobby/schedule.h"

#include <math.h>

static const double max_catch_up = 0.25;

double tl_schedule_deadline(const tl_schedule *schedule)
{
    return schedule->start + (double)(schedule->run + schedule->dropped + 1) / schedule->rate;
}

bool tl_schedule_take(tl_schedule *schedule, double now)
{
    double late = now - tl_schedule_deadline(schedule);
    if (late < 0)
        return false;
    double missed = floor(late * schedule->rate), allowed = floor(max_catch_up * schedule->rate);
    if (missed > allowed)
        schedule->dropped += (uint64_t)(missed - allowed);
    schedule->run++;
    return true;
}
