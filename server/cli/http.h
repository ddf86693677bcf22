/* What the commands that can serve the viewer share. */
#ifndef TL_SERVER_CLI_HTTP_H
#define TL_SERVER_CLI_HTTP_H

#include "cli/cli.h"
#include "host/host.h"

tl_cli_option tl_http_option(tl_web_settings *settings);
tl_cli_option tl_origin_option(tl_web_settings *settings);

/* Prints the host's address, and the viewer's if it has one. */
void tl_announce(tl_cli *cli, const tl_host *host);

#endif
