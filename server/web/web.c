/* The port, the lives of its connections, and libwebsockets. The port is ours and not the library's, so that a failure
 * to open it has a cause, and idle connections can make way for new ones. */
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"

enum {
    ACCEPTS_A_TURN = 16,
    MAX_HEAD = 16 << 10,
    SECONDS_TO_SEND_A_HEAD = 10,
    PAUSE_MS = 100,
    FAREWELL_MS = 200,
};

/* Connections */

static void enlist(tl_web_connection *connection)
{
    tl_web *web = connection->web;
    TAILQ_INSERT_TAIL(connection->is_socket ? &web->sockets : &web->requests, connection, link);
    ++*(connection->is_socket ? &web->socket_count : &web->request_count);
}

static void delist(tl_web_connection *connection)
{
    tl_web *web = connection->web;
    TAILQ_REMOVE(connection->is_socket ? &web->sockets : &web->requests, connection, link);
    --*(connection->is_socket ? &web->socket_count : &web->request_count);
}

void tl_web_cut(tl_web_connection *connection)
{
    delist(connection);
    connection->is_cut = true;
    lws_set_timeout(connection->wsi, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
}

static void upgrade(tl_web_connection *connection)
{
    delist(connection);
    connection->is_socket = true;
    enlist(connection);
    tl_web_open_socket(connection);
}

static void forget(tl_web_connection *connection)
{
    lws_set_opaque_user_data(connection->wsi, NULL);
    if (!connection->is_cut)
        delist(connection);
    if (connection->web->is_stopping)
        connection->guest = NULL;
    tl_web_close_socket(connection);
    free(connection->own_body);
    free(connection);
}

/* False to hang up. */
static bool serve(tl_web_connection *connection, enum lws_callback_reasons reason, const char *data, size_t size)
{
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return tl_web_answer(connection, data);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return !connection->unsent || tl_web_write_body(connection);
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        return !connection->is_cut && tl_web_may_upgrade(connection, data);
    case LWS_CALLBACK_ESTABLISHED:
        upgrade(connection);
        return true;
    case LWS_CALLBACK_RECEIVE:
        return connection->web->is_stopping || tl_web_receive(connection, data, size);
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return tl_web_write_frames(connection);
    case LWS_CALLBACK_TIMER:
        lws_close_reason(connection->wsi, LWS_CLOSE_STATUS_NORMAL, NULL, 0);
        return false;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        forget(connection);
        return true;
    default:
        return true;
    }
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *data, size_t size)
{
    (void)user;
    tl_web_connection *connection = wsi ? lws_get_opaque_user_data(wsi) : NULL;
    return !connection || serve(connection, reason, data, size) ? 0 : -1;
}

/* Accepting */

static void adopt(tl_web *web, int socket)
{
    if (web->request_count == TL_MAX_REQUESTS)
        tl_web_cut(TAILQ_FIRST(&web->requests));
    (void)setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    /* Or the kernel would hold megabytes of stale snapshots for a slow reader. */
    (void)setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){2 * TL_WEB_PORTION}, sizeof(int));
    struct lws *wsi = lws_adopt_socket_vhost(web->vhost, socket);
    if (!wsi)
        return; /* It has closed the socket. */
    tl_web_connection *connection = tl_allocate(1, sizeof *connection);
    *connection = (tl_web_connection){.web = web, .wsi = wsi};
    STAILQ_INIT(&connection->frames);
    enlist(connection);
    lws_set_opaque_user_data(wsi, connection);
}

static void watch_listener(uv_timer_t *pause);

static void on_caller(uv_poll_t *watcher, int status, int events)
{
    (void)status, (void)events;
    tl_web *web = watcher->data;
    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        int socket = accept4(web->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0 && errno != EAGAIN && errno != ECONNABORTED) {
            uv_poll_stop(watcher);
            uv_timer_start(&web->pause, watch_listener, PAUSE_MS, 0);
        }
        if (socket < 0)
            return;
        adopt(web, socket);
    }
}

static void watch_listener(uv_timer_t *pause)
{
    uv_poll_start(&((tl_web *)pause->data)->listener_watcher, UV_READABLE, on_caller);
}

/* Starting and stopping */

static bool open_port(tl_web *web, tl_error *error)
{
    tl_address *address = &web->options.settings.address;
    struct sockaddr_in name = {.sin_family = AF_INET, .sin_port = htons(address->port)};
    memcpy(&name.sin_addr, address->host, sizeof address->host);
    web->listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (web->listener < 0 || setsockopt(web->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(web->listener, (struct sockaddr *)&name, sizeof name) != 0 || listen(web->listener, SOMAXCONN) != 0 ||
        getsockname(web->listener, (struct sockaddr *)&name, &(socklen_t){sizeof name}) != 0)
        return tl_fail(error, "cannot serve HTTP on %s: %s", tl_address_format(*address).text, strerror(errno));
    address->port = ntohs(name.sin_port);
    return true;
}

static bool start_library(tl_web *web, tl_error *error)
{
    static const struct lws_protocols protocols[] = {
        {.name = "thrustline", .callback = on_event, .rx_buffer_size = 4096, .tx_packet_size = 4 * TL_WEB_PORTION},
        {0},
    };
    static const lws_retry_bo_t silence = {.secs_since_valid_ping = 10, .secs_since_valid_hangup = 30};
    lws_set_log_level(0, NULL); /* It would print what strangers send. */
    const struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN | LWS_SERVER_OPTION_SKIP_SERVER_CANONICAL_NAME,
        .foreign_loops = (void *[]){web->options.loop},
        .pcontext = &web->library,
        .gid = -1,
        .uid = -1,
        .fd_limit_per_thread = TL_MAX_OPEN_FILES,
        .max_http_header_data = MAX_HEAD,
        .timeout_secs = SECONDS_TO_SEND_A_HEAD,
        .timeout_secs_ah_idle = SECONDS_TO_SEND_A_HEAD,
        .retry_and_idle_policy = &silence,
    };
    web->library = lws_create_context(&info);
    web->vhost = web->library ? lws_create_vhost(web->library, &info) : NULL;
    return web->vhost || tl_fail(error, "cannot start libwebsockets; is its libuv plugin installed?");
}

/* On a loop that is not its own, the library closes its handles in one call, and frees itself in a later one. */
static void stop_library(tl_web *web)
{
    for (int call = 0; call < 2 && web->library; call++) {
        lws_context_destroy(web->library);
        for (int round = 0; round < 3; round++)
            uv_run(web->options.loop, UV_RUN_NOWAIT);
    }
}

static void release(tl_web *web)
{
    stop_library(web);
    if (web->listener >= 0)
        close(web->listener);
    tl_web_free_pages(web);
    free(web);
}

tl_web *tl_web_create(const tl_web_options *options, tl_error *error)
{
    tl_web *web = tl_allocate(1, sizeof *web);
    *web = (tl_web){.options = *options, .listener = -1};
    TAILQ_INIT(&web->requests);
    TAILQ_INIT(&web->sockets);
    if (!tl_web_load_pages(web, error) || !open_port(web, error) || !start_library(web, error)) {
        release(web);
        return NULL;
    }
    uv_poll_init_socket(options->loop, &web->listener_watcher, web->listener);
    uv_timer_init(options->loop, &web->pause);
    web->listener_watcher.data = web->pause.data = web;
    watch_listener(&web->pause);
    return web;
}

void tl_web_destroy(tl_web *web)
{
    if (!web)
        return;
    web->is_stopping = true;
    uv_close((uv_handle_t *)&web->listener_watcher, NULL);
    uv_close((uv_handle_t *)&web->pause, NULL);
    while (web->request_count > 0)
        tl_web_cut(TAILQ_FIRST(&web->requests));
    for (int waited = 0; waited < FAREWELL_MS && web->socket_count > 0; waited++) {
        uv_run(web->options.loop, UV_RUN_NOWAIT);
        uv_sleep(1);
    }
    release(web);
}

tl_address tl_web_address(const tl_web *web)
{
    return web->options.settings.address;
}

tl_web_counts tl_web_count(const tl_web *web)
{
    return web->counts;
}
