/* Serves a lobby in real time, on one libuv loop. */
#ifndef TL_HOST_HOST_H
#define TL_HOST_HOST_H

#include "archive/archive.h"
#include "lobby/lobby.h"
#include "web/web.h"
#include "wire/udp.h"

typedef struct tl_host tl_host;

/* The host supplies the rest of the lobby's options. */
typedef struct tl_host_options {
    tl_address address;
    size_t max_players, max_rooms;
    double empty_for;
    const tl_keyring *keys;
    tl_room_source source;

    void *context;
    tl_log_sink *log;
    void (*reload)(void *context); /* On SIGHUP. If it is NULL, that signal is as SIGINT. */
    tl_web_settings web;

    double drain_for;    /* How long SIGTERM lets the rooms that have clients go on, in s. */
    tl_archive *archive; /* The one that `source` is of, or NULL. */
} tl_host_options;

/* Opens the port, and takes over SIGINT, SIGTERM and SIGHUP. Returns NULL on failure. */
tl_host *tl_host_create(const tl_host_options *options, tl_error *error);

/* Says goodbye to the clients, and gives each room a last checkpoint. */
void tl_host_destroy(tl_host *host);

tl_lobby *tl_host_lobby(const tl_host *host);

/* NULL unless it was wanted. */
tl_web *tl_host_web(const tl_host *host);

/* For handles of the caller's own, which tl_host_destroy closes. It waits for their requests too. */
struct uv_loop_s *tl_host_loop(tl_host *host);

/* Since the start. It is right if it is asked for at least once in every 4 GiB. */
tl_udp_traffic tl_host_traffic(tl_host *host);

/* With the port that was picked, if 0 was asked for. */
tl_address tl_host_address(const tl_host *host);

/* Returns on SIGINT, or once it has drained after SIGTERM. */
void tl_host_run(tl_host *host);

#endif
