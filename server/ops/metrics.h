/* The page /metrics. It is worked out when it is asked for, from counts that the server keeps anyway. */
#ifndef TL_OPS_METRICS_H
#define TL_OPS_METRICS_H

#include "ops/ops.h"

/* `started` is in seconds since 1970. */
void tl_write_metrics(tl_writer *out, tl_host *host, tl_logger *logger, const tl_archive *archive, double started);

#endif
