/* A container's health check, so that the image needs no HTTP client. */
#include <stdio.h>

#include "commands.h"
#include "ops/call.h"

int tl_run_health(tl_cli *cli)
{
    const char *place = NULL;
    bool wants_ready = false;
    const tl_cli_option options[] = {
        {"ready", NULL, "ask whether it takes newcomers, not only whether it runs", tl_cli_flag, &wants_ready},
        {"http", "HOST:PORT", "the server's own --http (default: THRUSTLINE_HTTP)", tl_cli_text, &place},
        {0},
    };
    if (!tl_cli_parse(cli, options, 0, 0))
        return cli->status;
    if (!place)
        place = tl_cli_variable(cli, "THRUSTLINE_HTTP");
    if (!place)
        return tl_cli_usage_error(cli, "health needs --http HOST:PORT, or that address in THRUSTLINE_HTTP");
    tl_address address;
    tl_error error;
    if (!tl_address_parse(place, &address, &error))
        return tl_cli_usage_error(cli, "%s", error.message);

    /* Linux takes 0.0.0.0, where a server may listen, for loopback. */
    if (tl_http_call(address, "GET", wants_ready ? "/readyz" : "/healthz", NULL, NULL, &error) != 200)
        return tl_cli_fail(cli, "the server at %s is not %s: %s", place, wants_ready ? "ready" : "healthy",
                           error.message);
    puts("ok");
    return TL_EXIT_DONE;
}
