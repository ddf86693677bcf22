#include "status.h"

#include <math.h>

#include "proto/usage.h"

void tl_tick_record_add(tl_tick_record *record, double seconds, bool late)
{
    record->ticks++;
    record->late += late;
    record->seconds += seconds;
    double bucket = ceil(TL_TICK_BUCKETS_AN_OCTAVE * log2(fmax(seconds * 1e6, 1)));
    record->times[(size_t)fmin(bucket, TL_TICK_TIME_BUCKETS - 1)]++;
}

Tl__Status tl_tick_record_status(const tl_tick_record *record)
{
    Tl__Status status = TL__STATUS__INIT;
    TL_PUT(status, ticks, record->ticks);
    TL_PUT(status, late_ticks, record->late);
    TL_PUT(status, dropped_ticks, record->dropped);
    TL_PUT(status, cpu_seconds, tl_cpu_seconds());
    status.tick_times = (uint64_t *)record->times;
    for (size_t i = 0; i < TL_TICK_TIME_BUCKETS; i++)
        status.n_tick_times = record->times[i] ? i + 1 : status.n_tick_times;
    return status;
}
