/* Puts a server together, and takes it apart. */
#include "host/host.h"

#include <stdio.h>
#include <stdlib.h>

#include "import/shipped.h"
#include "internal.h"
#include "lobby/listener.h"
#include "proto/clock.h"

enum {
    MAX_PEERS = 4095, /* ENet's. */
    HALF_OPEN_PEERS = 64,
};

static const double longest_farewell = 0.3; /* s */

/* What the lobby and the crew are lent */

static double read_clock(void *context)
{
    (void)context;
    return tl_now();
}

static double read_date(void *context)
{
    (void)context;
    return tl_date();
}

static void submit(void *context, tl_job *job)
{
    tl_crew_submit(((tl_host *)context)->crew, job);
}

static void pass_on_log(void *context, tl_log_level level, const char *room, const char *text)
{
    const tl_host *host = context;
    host->options.log(host->options.context, level, room, text);
}

static void wake_loop(void *context)
{
    uv_async_send(&((tl_host *)context)->jobs_done);
}

/* Starting and stopping */

/* A server on loopback is for development, where the default buffer will do. */
static void check_receive_buffer(tl_host *host)
{
    size_t granted = tl_udp_receive_buffer(host->udp);
    if (granted >= TL_SOCKET_BUFFER || tl_address_is_loopback(host->options.address))
        return;
    tl_error warning;
    tl_fail(&warning, "the socket's buffer is only %zu KiB, so a crowd will lose inputs; set net.core.rmem_max to %d",
            granted >> 10, TL_SOCKET_BUFFER);
    pass_on_log(host, TL_LOG_WARNING, NULL, warning.message);
}

/* On each transport. */
static size_t most_connections(const tl_host_options *options)
{
    return options->max_players + TL_SPARE_PLACES + TL_MAX_STRANGERS + HALF_OPEN_PEERS;
}

static bool open_web(tl_host *host, tl_error *error)
{
    char scenes[PATH_MAX], folder[PATH_MAX + sizeof "/../viewer"];
    tl_shipped_folder(scenes);
    (void)snprintf(folder, sizeof folder, "%s/../viewer", scenes);
    host->web = tl_web_create(&(tl_web_options){.settings = host->options.web,
                                                .folder = folder,
                                                .loop = &host->loop,
                                                .lobby = host->lobby,
                                                .keys = host->options.keys,
                                                .max_sockets = most_connections(&host->options),
                                                .context = host,
                                                .stir = wake_loop,
                                                .log = pass_on_log},
                              error);
    return host->web;
}

tl_host *tl_host_create(const tl_host_options *options, tl_error *error)
{
    tl_host *host = tl_allocate(1, sizeof *host);
    host->options = *options;
    size_t peers = most_connections(options);
    host->udp = tl_udp_listen(options->address, peers < MAX_PEERS ? peers : MAX_PEERS, error);
    if (!host->udp || !tl_host_open_loop(host, error)) {
        tl_udp_destroy(host->udp);
        free(host);
        return NULL;
    }
    host->crew = tl_crew_create(wake_loop, host);
    host->lobby = tl_lobby_create(&(tl_lobby_options){.max_players = options->max_players,
                                                      .max_rooms = options->max_rooms,
                                                      .empty_for = options->empty_for,
                                                      .keys = options->keys,
                                                      .source = options->source,
                                                      .context = host,
                                                      .clock = read_clock,
                                                      .date = read_date,
                                                      .submit = submit,
                                                      .log = pass_on_log});
    tl_host_watch_work(host);
    tl_host_watch_signals(host);
    if (options->web.is_wanted && !open_web(host, error)) {
        tl_host_destroy(host);
        return NULL;
    }
    return host;
}

/* A Dismissal may need sending again, so the port stays open until the clients have hung up. */
static void bid_farewell(tl_host *host)
{
    bool is_kept = host->options.archive && tl_archive_has_checkpoints(host->options.archive);
    tl_lobby_dismiss_all(host->lobby, is_kept ? "the server has stopped, and its rooms go on when it is back"
                                              : "the server has stopped");
    for (double end = tl_now() + longest_farewell; tl_lobby_guest_count(host->lobby) > 0 && tl_now() < end;
         uv_sleep(2)) {
        tl_listener_pump(host->udp, host->lobby);
        tl_udp_flush(host->udp);
    }
}

static void close_lobby(tl_host *host)
{
    tl_archive *archive = host->options.archive;
    tl_lobby_stop(host->lobby);
    tl_crew_destroy(host->crew);
    bid_farewell(host);
    if (archive)
        tl_archive_preserve(archive);
    tl_lobby_destroy(host->lobby);
    host->lobby = NULL;
    if (archive)
        tl_archive_finish(archive);
    tl_host_log_complaints(host);
}

void tl_host_destroy(tl_host *host)
{
    close_lobby(host);
    /* The web's farewell runs the loop, where nothing may call the lobby any more. */
    tl_host_stop_watching_work(host);
    tl_web_destroy(host->web);
    tl_host_close_loop(host);
    tl_udp_destroy(host->udp);
    free(host);
}

tl_lobby *tl_host_lobby(const tl_host *host)
{
    return host->lobby;
}

tl_web *tl_host_web(const tl_host *host)
{
    return host->web;
}

uv_loop_t *tl_host_loop(tl_host *host)
{
    return &host->loop;
}

tl_udp_traffic tl_host_traffic(tl_host *host)
{
    tl_udp_count_traffic(host->udp, &host->traffic);
    return host->traffic;
}

tl_address tl_host_address(const tl_host *host)
{
    return tl_udp_address(host->udp);
}

void tl_host_run(tl_host *host)
{
    check_receive_buffer(host);
    tl_host_carry_on(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);
}
