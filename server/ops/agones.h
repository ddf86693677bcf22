/* Keeps Agones' sidecar informed, through its REST interface. */
#ifndef TL_OPS_AGONES_H
#define TL_OPS_AGONES_H

#include "lobby/figures.h"
#include "ops/ops.h"

typedef struct tl_agones tl_agones;

tl_agones *tl_agones_create(struct uv_loop_s *loop, tl_logger *logger, tl_ops_options options);

/* Starts a round of requests on another thread, unless one is under way. Each round vouches for the server's health,
 * so it is the loop that calls this. */
void tl_agones_report(tl_agones *agones, const tl_lobby_figures *figures);

/* Once the loop has finished. It blocks while it asks for the shutdown. */
void tl_agones_destroy(tl_agones *agones);

#endif
