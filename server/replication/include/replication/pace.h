/* Meters the bulk of one reliable channel, so that it leaves room for other traffic. */
#ifndef TL_REPLICATION_PACE_H
#define TL_REPLICATION_PACE_H

#include <stdbool.h>

#include "wire/link.h"

typedef struct tl_pace {
    tl_channel channel;
    double allowance; /* The bytes that may go out. The sender takes off what it sends. */
    double rate;      /* Bytes a second. */
    double time;
} tl_pace;

tl_pace tl_pace_make(tl_channel channel);

/* Slows it to so many bytes a second, or with 0, lets it go at its own. */
void tl_pace_limit(tl_pace *pace, double rate);

/* Whether another message may go out. `now` is in seconds. */
bool tl_pace_allows(tl_pace *pace, const tl_link *link, double now);

#endif
