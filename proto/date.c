/* Apart from clock.c, since the client needs no date and MinGW has no timespec_get. */
#include <time.h>

#include "proto/clock.h"

double tl_date(void)
{
    struct timespec now;
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
