/* What this process has used so far. Linux only, so not for the client library. */
#ifndef TL_PROTO_USAGE_H
#define TL_PROTO_USAGE_H

#include <stdint.h>

/* Of all its threads. */
double tl_cpu_seconds(void);

/* The most that it has held in RAM, or 0 if that is unknown. */
uint64_t tl_peak_memory_bytes(void);

#endif
