/* The web server's state, and what its files ask of each other. */
#ifndef TL_WEB_INTERNAL_H
#define TL_WEB_INTERNAL_H

#include <libwebsockets.h>
#include <sys/queue.h>
#include <uv.h>

#include "web/web.h"

#define TL_SOCKET_PATH "/socket"

/* What one connection may write each time that it has its turn. */
enum { TL_WEB_PORTION = 16 << 10 };

typedef struct tl_web_page {
    const char *path, *type;
    char *data; /* A file's. A route has the next two instead. */
    size_t size;
    tl_web_handler *handler;
    void *context;
} tl_web_page;

typedef struct tl_web_frame {
    STAILQ_ENTRY(tl_web_frame) link;
    double queued_at;
    size_t size;     /* With the channel. */
    uint8_t bytes[]; /* LWS_PRE bytes for the library's header, the channel, and the message. */
} tl_web_frame;

typedef struct tl_web_connection {
    tl_web *web;
    struct lws *wsi;
    TAILQ_ENTRY(tl_web_connection) link;
    bool is_socket, is_cut;

    /* A request: */
    char *own_body;
    const char *unsent;
    size_t unsent_size;

    /* A WebSocket: */
    tl_guest *guest; /* NULL once the lobby has let go of it. */
    bool is_closing;
    STAILQ_HEAD(, tl_web_frame) frames;
    size_t backlogs[TL_CHANNEL_COUNT], queued_bytes;
    tl_writer incoming;
} tl_web_connection;

typedef TAILQ_HEAD(tl_web_connections, tl_web_connection) tl_web_connections;

struct tl_web {
    tl_web_options options;
    bool is_stopping;
    int listener;
    uv_poll_t listener_watcher;
    uv_timer_t pause; /* In accepting, while there are no descriptors to be had. */
    struct lws_context *library;
    struct lws_vhost *vhost;

    tl_web_connections requests, sockets; /* Oldest first. Those that have been cut are in neither. */
    size_t request_count, socket_count;

    tl_web_page *pages;
    size_t page_count, page_capacity;
    tl_pool paths;

    tl_web_counts counts;
    double next_warning;
};

/* web.c */

/* Ends it as soon as the library has control again. */
void tl_web_cut(tl_web_connection *connection);

/* origins.c */

/* `origin` and `host` are a request's headers, and empty if it has none. */
bool tl_origin_is_listed(const tl_web_settings *settings, const char *origin);
bool tl_origin_is_own(const char *origin, const char *host);

/* Whether no DNS server has a say in where the host leads. */
bool tl_host_is_fixed(const char *host);

/* pages.c */

bool tl_web_load_pages(tl_web *web, tl_error *error);
void tl_web_free_pages(tl_web *web);

/* NULL if there is none. */
const tl_web_page *tl_web_find_page(const tl_web *web, const char *path);

/* requests.c. These return false to hang up. */

bool tl_web_answer(tl_web_connection *connection, const char *path);
bool tl_web_write_body(tl_web_connection *connection);

/* Sends the refusal itself. */
bool tl_web_may_upgrade(tl_web_connection *connection, const char *protocol);

/* sockets.c. Likewise. */

void tl_web_open_socket(tl_web_connection *connection);
bool tl_web_receive(tl_web_connection *connection, const char *data, size_t size);
bool tl_web_write_frames(tl_web_connection *connection);
void tl_web_close_socket(tl_web_connection *connection);

#endif
