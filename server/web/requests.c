/* Plain HTTP. A connection serves one request, so neither bodies nor pipelines are ever read. */
#include <string.h>

#include "internal.h"
#include "proto/clock.h"

enum { MAX_FIELD = 300, SECONDS_TO_READ_A_BODY = 60, SECONDS_BETWEEN_WARNINGS = 10 };

static const char plain_text[] = "text/plain; charset=utf-8";

/* The page runs no script but its own files, whatever a name or a message holds. */
static const char policy[] = "default-src 'self'; connect-src 'self' ws: wss:; base-uri 'none'; frame-ancestors 'self'";

typedef struct field {
    char text[MAX_FIELD];
} field;

/* Empty if it is absent. One that is too long reads as something that matches nothing. */
static field read_field(struct lws *wsi, enum lws_token_indexes token)
{
    field value = {""};
    return lws_hdr_copy(wsi, value.text, sizeof value.text, token) < 0 ? (field){"?"} : value;
}

/* Responses */

typedef struct head {
    struct lws *wsi;
    uint8_t *next, *end;
} head;

static bool add_field(head *to, const char *name, const char *value)
{
    return lws_add_http_header_by_name(to->wsi, (const uint8_t *)name, (const uint8_t *)value, (int)strlen(value),
                                       &to->next, to->end) == 0;
}

static bool write_head(tl_web_connection *connection, unsigned status, const char *type, size_t size)
{
    struct lws *wsi = connection->wsi;
    uint8_t buffer[LWS_PRE + 1024], *start = buffer + LWS_PRE;
    head to = {wsi, start, buffer + sizeof buffer};
    field origin = read_field(wsi, WSI_TOKEN_ORIGIN);
    bool is_shared = origin.text[0] && tl_origin_is_listed(&connection->web->options.settings, origin.text);
    return lws_add_http_common_headers(wsi, status, type, size, &to.next, to.end) == 0 &&
           add_field(&to, "connection:", "close") && add_field(&to, "cache-control:", "no-store") &&
           add_field(&to, "x-content-type-options:", "nosniff") && add_field(&to, "content-security-policy:", policy) &&
           (status != HTTP_STATUS_METHOD_NOT_ALLOWED || add_field(&to, "allow:", "GET, HEAD")) &&
           (!is_shared || add_field(&to, "access-control-allow-origin:", "*")) &&
           lws_finalize_write_http_header(wsi, start, &to.next, to.end) == 0;
}

bool tl_web_write_body(tl_web_connection *connection)
{
    uint8_t buffer[LWS_PRE + TL_WEB_PORTION];
    size_t size = connection->unsent_size < TL_WEB_PORTION ? connection->unsent_size : TL_WEB_PORTION;
    if (size == 0)
        return false;
    memcpy(buffer + LWS_PRE, connection->unsent, size);
    connection->unsent += size;
    connection->unsent_size -= size;
    lws_callback_on_writable(connection->wsi);
    return lws_write(connection->wsi, buffer + LWS_PRE, size, LWS_WRITE_HTTP) >= 0;
}

static bool is_head_request(struct lws *wsi)
{
    return lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) > 0;
}

/* The body must last as long as the connection. */
static bool respond(tl_web_connection *connection, unsigned status, const char *type, const char *body, size_t size)
{
    connection->unsent = body;
    connection->unsent_size = is_head_request(connection->wsi) ? 0 : size;
    lws_set_timeout(connection->wsi, PENDING_TIMEOUT_HTTP_CONTENT, SECONDS_TO_READ_A_BODY);
    return write_head(connection, status, type, size) && tl_web_write_body(connection);
}

/* Always false: the reason goes in one write, and then the connection ends. */
static bool refuse(tl_web_connection *connection, unsigned status, const char *reason)
{
    (void)respond(connection, status, plain_text, reason, strlen(reason));
    return false;
}

/* Origins */

static bool refuse_origin(tl_web_connection *connection, const char *origin)
{
    tl_web *web = connection->web;
    web->counts.refused_origins++;
    if (tl_now() >= web->next_warning) {
        web->next_warning = tl_now() + SECONDS_BETWEEN_WARNINGS;
        tl_error warning;
        tl_fail(&warning, "refused a page of \"%.200s\"; if it is yours, allow it with --origin", origin);
        web->options.log(web->options.context, TL_LOG_WARNING, NULL, warning.message);
    }
    return refuse(connection, HTTP_STATUS_FORBIDDEN, "pages of that origin may not use this server\n");
}

/* A request without an Origin is not another site's script. */
static bool check_origin(tl_web_connection *connection, bool trusts_names)
{
    field origin = read_field(connection->wsi, WSI_TOKEN_ORIGIN), host = read_field(connection->wsi, WSI_TOKEN_HOST);
    return origin.text[0] == '\0' || tl_origin_is_listed(&connection->web->options.settings, origin.text) ||
           (tl_origin_is_own(origin.text, host.text) && (trusts_names || tl_host_is_fixed(host.text))) ||
           refuse_origin(connection, origin.text);
}

/* Requests */

bool tl_web_answer(tl_web_connection *connection, const char *path)
{
    if (connection->unsent || !check_origin(connection, true))
        return false;
    if (lws_hdr_total_length(connection->wsi, WSI_TOKEN_GET_URI) <= 0 && !is_head_request(connection->wsi))
        return refuse(connection, HTTP_STATUS_METHOD_NOT_ALLOWED, "only GET and HEAD are served\n");
    const tl_web_page *page = tl_web_find_page(connection->web, path);
    if (!page)
        return refuse(connection, HTTP_STATUS_NOT_FOUND, "there is no such page\n");
    if (!page->handler)
        return respond(connection, HTTP_STATUS_OK, page->type, page->data, page->size);
    tl_web_response response = {.status = HTTP_STATUS_OK, .type = plain_text};
    page->handler(page->context, &response);
    connection->own_body = response.body.text;
    return respond(connection, response.status, response.type, response.body.text, response.body.length);
}

bool tl_web_may_upgrade(tl_web_connection *connection, const char *protocol)
{
    const tl_web *web = connection->web;
    if (strcasecmp(protocol, "websocket") != 0)
        return refuse(connection, HTTP_STATUS_BAD_REQUEST, "the only upgrade is to WebSocket\n");
    /* Another site can point its own name at this server, and so pass for it. Only a key makes that harmless. */
    if (!check_origin(connection, web->options.keys->count > 0))
        return false;
    if (strcmp(read_field(connection->wsi, WSI_TOKEN_GET_URI).text, TL_SOCKET_PATH) != 0)
        return refuse(connection, HTTP_STATUS_NOT_FOUND, "the WebSocket is at " TL_SOCKET_PATH "\n");
    return web->socket_count < web->options.max_sockets ||
           refuse(connection, HTTP_STATUS_SERVICE_UNAVAILABLE, "the server is full\n");
}
