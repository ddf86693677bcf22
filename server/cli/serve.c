#include <signal.h>
#include <stdio.h>

#include "commands.h"
#include "host/host.h"
#include "launch.h"

/* ENet has room for 4,095 peers, and each of its calls takes time for every one of them. */
enum { USUAL_PLAYERS = 1100, MAX_PLAYERS = 4000 };

static bool read_players(char *const *words, void *target, tl_error *error)
{
    return (tl_cli_count(words, target, error) && *(uint64_t *)target <= MAX_PLAYERS) ||
           tl_fail(error, "\"%s\" is not a whole number from 1 to %d", words[0], MAX_PLAYERS);
}

static bool read_address(char *const *words, void *target, tl_error *error)
{
    return tl_address_parse(words[0], target, error);
}

static void warn(void *context, const char *text)
{
    tl_cli_fail(context, "warning: %s", text);
}

static int serve(tl_cli *cli, tl_room *room, tl_address address, size_t max_players)
{
    tl_error error;
    tl_host *host = tl_host_create(room, &(tl_host_options){address, max_players, warn, cli}, &error);
    if (!host)
        return tl_cli_fail(cli, "%s", error.message);

    fprintf(stderr, "%s: %g ticks a second, on the %s SIMD path\n", cli->program->name, tl_room_scene(room)->rate,
            tl_simd_name(tl_room_simd(room)));
    /* Whoever started the server may stop reading once they have its address. */
    signal(SIGPIPE, SIG_IGN);
    printf("listening on %s\n", tl_address_format(tl_host_address(host)).text);
    tl_cli_flush(cli);
    tl_host_run(host);
    tl_host_destroy(host);
    return TL_EXIT_DONE;
}

int tl_run_serve(tl_cli *cli)
{
    tl_address address = {{127, 0, 0, 1}, 7777};
    bool is_open = false;
    uint64_t max_players = USUAL_PLAYERS;
    tl_launch launch = {0};
    const tl_cli_option options[] = {
        {"listen", "HOST:PORT", "where to listen (default: 127.0.0.1:7777); port 0 picks a free one", read_address,
         &address},
        {"open", NULL, "allow a HOST beyond loopback: anyone who can reach it can drive any body", tl_cli_flag,
         &is_open},
        {"max-players", "N", "how many clients may join, up to 4000 (default: 1100)", read_players, &max_players},
        tl_launch_set_option(&launch),
        tl_launch_threads_option(&launch),
        tl_launch_simd_option(&launch),
        {0},
    };
    if (!tl_cli_parse(cli, options, 1, 1))
        return cli->status;
    if (!is_open && !tl_address_is_loopback(address))
        return tl_cli_usage_error(cli, "%s is not a loopback address; add --open to let anyone who can reach it play",
                                  tl_address_format(address).text);

    if (!tl_launch_open(&launch, cli, cli->words[0]))
        return TL_EXIT_FAILED;
    int status = serve(cli, launch.room, address, max_players);
    tl_launch_close(&launch);
    return status;
}
