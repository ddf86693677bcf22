/* Links over WebSocket. Each binary message is a channel's number, and then one message of the protocol. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/clock.h"

enum {
    MAX_INCOMING = 1 + TL_MAX_MESSAGE + TL_MAX_OVERHEAD,
    MAX_QUEUED = 16 << 20, /* Sessions hold back long before this, by their backlogs. */
    SECONDS_TO_CLOSE = 5,
};

/* s. A snapshot that would queue behind something older is dropped, and the next one makes up for it. */
static const double longest_wait = 0.1;

/* The link */

static void queue_message(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    tl_web_connection *connection = peer;
    if (connection->is_closing || connection->is_cut)
        return;
    double now = tl_now();
    const tl_web_frame *oldest = STAILQ_FIRST(&connection->frames);
    if (channel == TL_CHANNEL_STATE && oldest && now - oldest->queued_at > longest_wait) {
        connection->web->counts.dropped_snapshots++;
        return;
    }
    if (connection->queued_bytes + size > MAX_QUEUED) {
        tl_web_cut(connection);
        return;
    }
    tl_web_frame *frame = tl_allocate(1, sizeof *frame + LWS_PRE + 1 + size);
    frame->queued_at = now;
    frame->size = 1 + size;
    frame->bytes[LWS_PRE] = (uint8_t)channel;
    if (size > 0)
        memcpy(frame->bytes + LWS_PRE + 1, data, size);
    STAILQ_INSERT_TAIL(&connection->frames, frame, link);
    connection->backlogs[channel] += size;
    connection->queued_bytes += frame->size;
    if (!oldest)
        lws_callback_on_writable(connection->wsi);
}

/* The kernel takes little that it cannot send at once, so nearly all that waits is here. */
static size_t backlog_of(void *peer, tl_channel channel)
{
    return channel == TL_CHANNEL_STATE ? 0 : ((const tl_web_connection *)peer)->backlogs[channel];
}

static void close_link(void *peer)
{
    tl_web_connection *connection = peer;
    if (connection->is_closing || connection->is_cut)
        return;
    connection->is_closing = true;
    lws_set_timeout(connection->wsi, PENDING_TIMEOUT_CLOSE_SEND, SECONDS_TO_CLOSE);
    lws_callback_on_writable(connection->wsi);
}

static void cut_link(void *peer)
{
    ((tl_web_connection *)peer)->guest = NULL;
    close_link(peer);
}

/* What the library calls for */

static void stir(const tl_web *web)
{
    web->options.stir(web->options.context);
}

void tl_web_open_socket(tl_web_connection *connection)
{
    tl_link link = {.peer = connection, .send = queue_message, .backlog = backlog_of, .close = close_link};
    connection->guest = tl_lobby_accept(connection->web->options.lobby, link, cut_link);
    tl_guest_allow_unsealed(connection->guest);
}

static bool hang_up(tl_web_connection *connection, enum lws_close_status status, const char *reason)
{
    lws_close_reason(connection->wsi, status, (uint8_t *)reason, strlen(reason));
    return false;
}

/* As over UDP, a message that makes no sense is ignored. */
static void deliver(tl_web_connection *connection, const uint8_t *data, size_t size)
{
    if (size == 0 || data[0] >= TL_CHANNEL_COUNT || !connection->guest)
        return;
    tl_guest_receive(connection->guest, (tl_channel)data[0], data + 1, size - 1);
    stir(connection->web);
}

bool tl_web_receive(tl_web_connection *connection, const char *data, size_t size)
{
    tl_writer *incoming = &connection->incoming;
    connection->web->counts.received_bytes += size;
    if (!lws_frame_is_binary(connection->wsi))
        return hang_up(connection, LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE, "messages must be binary");
    if (incoming->length + size + lws_remaining_packet_payload(connection->wsi) > MAX_INCOMING)
        return hang_up(connection, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, "a message may take 512 KiB at most");
    bool is_last = lws_is_final_fragment(connection->wsi);
    if (is_last && incoming->length == 0) {
        deliver(connection, (const uint8_t *)data, size);
        return true;
    }
    if (size > 0)
        tl_write_bytes(incoming, data, size);
    if (is_last) {
        deliver(connection, (const uint8_t *)incoming->text, incoming->length);
        free(incoming->text);
        *incoming = (tl_writer){0};
    }
    return true;
}

static void free_oldest_frame(tl_web_connection *connection)
{
    tl_web_frame *frame = STAILQ_FIRST(&connection->frames);
    STAILQ_REMOVE_HEAD(&connection->frames, link);
    connection->backlogs[frame->bytes[LWS_PRE]] -= frame->size - 1;
    connection->queued_bytes -= frame->size;
    free(frame);
}

bool tl_web_write_frames(tl_web_connection *connection)
{
    if (STAILQ_EMPTY(&connection->frames)) {
        /* To hang up from here would count as a failed write, and send no closing frame. */
        if (connection->is_closing)
            lws_set_timer_usecs(connection->wsi, 1);
        return true;
    }
    size_t written = 0;
    do {
        tl_web_frame *frame = STAILQ_FIRST(&connection->frames);
        if (lws_write(connection->wsi, frame->bytes + LWS_PRE, frame->size, LWS_WRITE_BINARY) < 0)
            return false;
        written += frame->size;
        free_oldest_frame(connection);
    } while (!STAILQ_EMPTY(&connection->frames) && written < TL_WEB_PORTION && !lws_send_pipe_choked(connection->wsi));
    connection->web->counts.sent_bytes += written;
    if (!STAILQ_EMPTY(&connection->frames) || connection->is_closing)
        lws_callback_on_writable(connection->wsi);
    return true;
}

void tl_web_close_socket(tl_web_connection *connection)
{
    connection->is_closing = true;
    if (connection->guest) {
        tl_guest_drop(connection->guest);
        stir(connection->web);
    }
    while (!STAILQ_EMPTY(&connection->frames))
        free_oldest_frame(connection);
    free(connection->incoming.text);
}
