/* How the server has kept up, as a Status tells it. */
#ifndef TL_NET_STATUS_H
#define TL_NET_STATUS_H

#include "net/server.h"

enum { TL_TICK_TIME_BUCKETS = 8 * 24 };

/* Zero is the start. */
typedef struct tl_tick_record {
    uint64_t ticks, late, dropped;
    uint64_t times[TL_TICK_TIME_BUCKETS];
} tl_tick_record;

void tl_tick_record_add(tl_tick_record *record, const tl_tick_timing *timing);

/* Without the players. It borrows from the record. */
Tl__Status tl_tick_record_status(const tl_tick_record *record);

#endif
