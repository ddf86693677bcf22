#include "replication/pace.h"

#include <math.h>

enum {
    BYTES_A_SECOND = 1 << 20,
    MAX_BURST = 24 << 10,
    MAX_DESCRIPTION_BACKLOG = 96 << 10,
    /* ENet has at most 64 KiB under way for all channels together, and geometry must never take all of that. */
    MAX_GEOMETRY_BACKLOG = 40 << 10,
};

tl_pace tl_pace_make(tl_channel channel)
{
    return (tl_pace){.channel = channel, .rate = BYTES_A_SECOND};
}

void tl_pace_limit(tl_pace *pace, double rate)
{
    pace->rate = rate > 0 ? fmin(rate, BYTES_A_SECOND) : BYTES_A_SECOND;
}

bool tl_pace_allows(tl_pace *pace, const tl_link *link, double now)
{
    pace->allowance = fmin(pace->allowance + (now - pace->time) * pace->rate, MAX_BURST * pace->rate / BYTES_A_SECOND);
    pace->time = now;
    size_t limit = pace->channel == TL_CHANNEL_GEOMETRY ? MAX_GEOMETRY_BACKLOG : MAX_DESCRIPTION_BACKLOG;
    return pace->allowance > 0 && link->backlog(link->peer, pace->channel) <= limit;
}
