/* What a running server shows its operators: /metrics, /healthz and /readyz, and its reports to Agones. */
#ifndef TL_OPS_OPS_H
#define TL_OPS_OPS_H

#include "host/host.h"
#include "ops/logger.h"

typedef struct tl_ops_options {
    const tl_archive *archive;
    uint16_t agones_port; /* The sidecar's, on loopback, or 0 for none. */
    double idle_for;      /* s without use, after which the server offers itself to Agones again. */
} tl_ops_options;

/* Sets the port from AGONES_SDK_HTTP_PORT or, without that, to the usual one if Agones is wanted. */
bool tl_ops_find_agones(tl_ops_options *options, bool is_wanted, tl_error *error);

typedef struct tl_ops tl_ops;

/* Call it when clients can join, before the host runs. */
tl_ops *tl_ops_create(tl_host *host, tl_logger *logger, tl_ops_options options);

/* The host is destroyed between these two. The second tells Agones that the server is done. */
void tl_ops_stop(tl_ops *ops);
void tl_ops_destroy(tl_ops *ops);

#endif
