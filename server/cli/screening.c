#include "screening.h"

#include <inttypes.h>
#include <signal.h>

#include "http.h"

enum { MAX_VIEWERS = 100, MAX_ROOMS = 100, EMPTY_FOR = 60 };

const char *tl_venue_fault(const tl_venue *venue)
{
    if (!venue->web.is_wanted)
        return venue->is_open || venue->web.origin_count > 0 ? "--open and --origin need --http HOST:PORT" : NULL;
    bool is_allowed = venue->is_open || tl_address_is_loopback(venue->web.address);
    return is_allowed ? NULL : "--http has no loopback address; add --open to let anyone who can reach it watch";
}

static void log_line(void *cli, tl_log_level level, const char *room, const char *text)
{
    (void)room;
    if (level != TL_LOG_INFO)
        tl_cli_say(cli, "%s", text);
}

static bool show(tl_cli *cli, tl_host *host, tl_room_source source, const Tl__CreateRoom *order, tl_error *error)
{
    tl_opened_room opened;
    if (!source.open(source.context, order, &opened, error))
        return false;
    tl_lobby_set_main(tl_host_lobby(host), order);
    tl_lobby_add_room(tl_host_lobby(host), order, opened);
    signal(SIGPIPE, SIG_IGN);
    tl_announce(cli, host);
    tl_host_run(host);
    return true;
}

bool tl_screen(tl_cli *cli, tl_screening *screening, const tl_venue *venue, uint64_t run, uint64_t from)
{
    char scene[32];
    (void)snprintf(scene, sizeof scene, "%" PRIu64, run);
    Tl__CreateRoom order = TL__CREATE_ROOM__INIT;
    order.room = TL_MAIN_ROOM;
    order.scene = scene;
    order.has_from = from > 0;
    order.from = from;

    const tl_keyring no_keys = {0};
    tl_host_options options = {.address = {{127, 0, 0, 1}, 0},
                               .max_players = MAX_VIEWERS,
                               .max_rooms = MAX_ROOMS,
                               .empty_for = EMPTY_FOR,
                               .keys = &no_keys,
                               .source = tl_screening_source(screening),
                               .context = cli,
                               .log = log_line,
                               .web = venue->web};
    tl_error error;
    tl_host *host = tl_host_create(&options, &error);
    bool is_shown = host && show(cli, host, options.source, &order, &error);
    if (host)
        tl_host_destroy(host);
    if (!is_shown)
        tl_cli_say(cli, "%s", error.message);
    return is_shown;
}
