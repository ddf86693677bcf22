#include "http.h"

static bool read_address(char *const *words, void *target, tl_error *error)
{
    tl_web_settings *settings = target;
    settings->is_wanted = true;
    return tl_address_parse(words[0], &settings->address, error);
}

static bool read_origin(char *const *words, void *target, tl_error *error)
{
    return tl_web_allow_origin(target, words[0], error);
}

tl_cli_option tl_http_option(tl_web_settings *settings)
{
    return (tl_cli_option){"http", "HOST:PORT",
                           "where to serve the viewer, WebSocket and metrics; port 0 picks a free one", read_address,
                           settings};
}

tl_cli_option tl_origin_option(tl_web_settings *settings)
{
    return (tl_cli_option){"origin", "URL", "let that site's pages connect too; may be given several times",
                           read_origin, settings};
}

void tl_announce(tl_cli *cli, const tl_host *host)
{
    printf("listening on %s\n", tl_address_format(tl_host_address(host)).text);
    if (tl_host_web(host))
        printf("viewer at http://%s/\n", tl_address_format(tl_web_address(tl_host_web(host))).text);
    tl_cli_flush(cli);
}
