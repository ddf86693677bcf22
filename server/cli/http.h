/* The options of the commands that can serve the viewer. */
#ifndef TL_THRUSTLINED_HTTP_H
#define TL_THRUSTLINED_HTTP_H

#include "cli/cli.h"
#include "host/host.h"

tl_cli_option tl_http_option(tl_web_settings *settings);
tl_cli_option tl_origin_option(tl_web_settings *settings);

/* Prints the viewer's address, if the host has one. */
void tl_http_announce(const tl_host *host);

#endif
