/* HTTP on the caller's loop: a folder's files, the caller's own routes, and WebSocket as a transport into a lobby.
 *
 * Nothing here blocks or reads a file once it has started, and each wake-up does a bounded piece of work. */
#ifndef TL_WEB_WEB_H
#define TL_WEB_WEB_H

#include "lobby/lobby.h"
#include "proto/writer.h"
#include "wire/address.h"

struct uv_loop_s;

enum {
    TL_MAX_ORIGINS = 16,
    TL_MAX_REQUESTS = 256, /* Connections that are not WebSockets. A newcomer pushes out the oldest. */
    /* Enough for the most rooms and sockets. While the process may open no more files than this, libwebsockets keeps a
     * table by descriptor. Otherwise it searches all connections at each event. */
    TL_MAX_OPEN_FILES = 1 << 15,
};

/* What an operator chooses. */
typedef struct tl_web_settings {
    bool is_wanted;
    tl_address address;
    const char *origins[TL_MAX_ORIGINS]; /* Of other sites whose pages may connect. */
    size_t origin_count;
} tl_web_settings;

/* Takes "SCHEME://HOST[:PORT]" or "*". The text must outlive the settings. */
bool tl_web_allow_origin(tl_web_settings *settings, const char *origin, tl_error *error);

typedef struct tl_web_options {
    tl_web_settings settings;
    const char *folder; /* Its files are read at the start. */
    struct uv_loop_s *loop;
    tl_lobby *lobby;
    const tl_keyring *keys;
    size_t max_sockets;

    void *context;
    void (*stir)(void *context); /* The lobby has been called, so its deadline may have moved. */
    tl_log_sink *log;
} tl_web_options;

typedef struct tl_web tl_web;

/* Opens the port. Returns NULL on failure. */
tl_web *tl_web_create(const tl_web_options *options, tl_error *error);

/* Call it after tl_lobby_destroy. It runs the loop for a moment, to deliver the lobby's last words. Takes NULL too. */
void tl_web_destroy(tl_web *web);

/* With the port that was picked, if 0 was asked for. */
tl_address tl_web_address(const tl_web *web);

/* It starts as an empty 200 of plain text. */
typedef struct tl_web_response {
    unsigned status;
    const char *type; /* A constant. */
    tl_writer body;   /* Of any size. */
} tl_web_response;

typedef void tl_web_handler(void *context, tl_web_response *response);

/* Answers GET and HEAD for exactly that path, such as "/metrics", which must be a constant. */
void tl_web_route(tl_web *web, const char *path, tl_web_handler *handler, void *context);

/* Since the start. Bytes are those of WebSocket messages. */
typedef struct tl_web_counts {
    uint64_t received_bytes, sent_bytes, dropped_snapshots, refused_origins;
} tl_web_counts;

tl_web_counts tl_web_count(const tl_web *web);

#endif
