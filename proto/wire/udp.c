#include "wire/udp.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fragments.h"
#include "host.h"
#include "proto/clock.h"

enum {
    /* What a peer's messages may take up while they wait for a lost one. ENet's own limits are 32 MiB. */
    MAX_WAITING_FROM_CLIENT = 3 * TL_WINDOW_BYTES,
    MAX_WAITING_FROM_SERVER = 4 << 20,
    SILENCE_TIMEOUT_MS = 10000,
    GOODBYE_TIMEOUT_MS = 500,
    HALF_OPEN_TIMEOUT_MS = 5000,
    /* A handshake's retries start at this and double. From ENet's 500 ms, a few losses use up a caller's patience. */
    FIRST_ROUND_TRIP_MS = 150,
    LONGEST_RESEND_MS = 500,
    SWEEPS_A_SECOND = 4,
    MAX_ERRORS_IN_A_ROW = 64,
    DATAGRAMS_A_SERVICE = 256, /* ENet reads no more in one call. */
    /* With this many on a listener, or on a socket that dials, a service call's scan of them is worth sparing. */
    MANY_PEERS = 200,
    MANY_DIALS = 16,
};

_Static_assert(TL_MAX_PAYLOAD + TL_MAX_OVERHEAD <=
                   TL_MAX_DATAGRAM - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment),
               "ENet would split an unreliable message, and make it reliable");

/* Links */

static void settle_backlog(ENetPacket *packet)
{
    size_t *backlog = packet->userData;
    *backlog -= packet->dataLength;
}

static ENetPacket *reliable_packet(size_t *backlog, const uint8_t *data, size_t size)
{
    ENetPacket *packet = enet_packet_create(data, size, ENET_PACKET_FLAG_RELIABLE);
    *backlog += size;
    packet->userData = backlog;
    packet->freeCallback = settle_backlog;
    return packet;
}

static void leave_tray(ENetPacket *packet)
{
    out_tray *tray = packet->userData;
    if (--tray->count == 0)
        tl_pool_clear(&tray->pool);
}

static ENetPacket *unreliable_packet(out_tray *tray, const uint8_t *data, size_t size)
{
    void *copy = memcpy(tl_pool_allocate(&tray->pool, size, 1), data, size);
    ENetPacket *packet = enet_packet_create(copy, size, ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_NO_ALLOCATE);
    tray->count++;
    packet->userData = tray;
    packet->freeCallback = leave_tray;
    return packet;
}

static void send_to_peer(void *context, tl_channel channel, const uint8_t *data, size_t size)
{
    peer *receiver = context;
    ENetPacket *packet = channel == TL_CHANNEL_STATE ? unreliable_packet(receiver->tray, data, size)
                                                     : reliable_packet(&receiver->backlogs[channel], data, size);
    if (enet_peer_send(receiver->enet, (uint8_t)channel, packet) != 0)
        enet_packet_destroy(packet);
}

static size_t peer_backlog(void *context, tl_channel channel)
{
    return ((peer *)context)->backlogs[channel];
}

/* The goodbye names its connection, for is_stale_goodbye. */
static void close_peer(void *context)
{
    ENetPeer *other = ((peer *)context)->enet;
    enet_peer_disconnect_later(other, ENET_NET_TO_HOST_32(other->connectID));
}

/* A goodbye is repeated if its confirmation is lost, and the slot may have another connection from that address by
 * then. ENet tells the two apart by just two bits. A repeat comes alone, as all before it has been confirmed. */
static bool is_stale_goodbye(const ENetHost *host)
{
    struct {
        ENetProtocolHeader header;
        ENetProtocolDisconnect goodbye;
    } datagram;
    if (host->receivedDataLength != sizeof datagram)
        return false;
    memcpy(&datagram, host->receivedData, sizeof datagram);
    enet_uint16 bits = ENET_NET_TO_HOST_16(datagram.header.peerID);
    size_t slot = bits & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    return bits & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME && slot < host->peerCount &&
           (datagram.goodbye.header.command & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_DISCONNECT &&
           datagram.goodbye.data != 0 && datagram.goodbye.data != host->peers[slot].connectID;
}

/* Hosts */

/* ENet times its peers by the wall clock, and drops them all when that jumps. This pins it to the monotonic one. */
static void set_enet_clock(double now)
{
    enet_time_set((enet_uint32)(uint64_t)(now * 1000));
}

static tl_udp *create(const ENetAddress *address, size_t max_peers, size_t max_waiting)
{
    ENetHost *host = enet_initialize() == 0 ? enet_host_create(address, max_peers, TL_CHANNEL_COUNT, 0, 0) : NULL;
    if (!host)
        return NULL;
    host->mtu = TL_MAX_DATAGRAM;
    host->maximumPacketSize = TL_MAX_MESSAGE + TL_MAX_OVERHEAD;
    host->maximumWaitingData = max_waiting;
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, TL_SOCKET_BUFFER);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, TL_SOCKET_BUFFER);

    tl_udp *udp = tl_allocate(1, sizeof *udp);
    udp->host = host;
    udp->max_peers = max_peers;
    udp->peers = tl_allocate(max_peers, sizeof *udp->peers);
    for (size_t i = 0; i < max_peers; i++)
        udp->peers[i] = (peer){.enet = &host->peers[i], .tray = &udp->tray};
    return udp;
}

/* ENet scans all of its slots twice in each service call. So a listener shows it only those up to the last one in use,
 * and one more for a newcomer. */
static void keep_a_slot_free(ENetHost *host)
{
    const tl_udp *udp = host->peers[0].data;
    if (host->peerCount < udp->max_peers && host->peers[host->peerCount - 1].state != ENET_PEER_STATE_DISCONNECTED)
        host->peerCount++;
}

/* Runs before ENet reads a datagram, which it drops if this is not 0. */
static int screen_datagram(ENetHost *host, ENetEvent *event)
{
    (void)event;
    keep_a_slot_free(host);
    return is_stale_goodbye(host) || tl_has_false_fragment(host->receivedData, host->receivedDataLength);
}

static void hide_free_slots(ENetHost *host)
{
    while (host->peerCount > 1 && host->peers[host->peerCount - 1].state == ENET_PEER_STATE_DISCONNECTED)
        host->peerCount--;
}

tl_udp *tl_udp_listen(tl_address address, size_t max_peers, tl_error *error)
{
    ENetAddress local = tl_address_to_enet(address);
    tl_udp *udp = create(&local, max_peers, MAX_WAITING_FROM_CLIENT);
    if (!udp) {
        const char *cause = strerror(errno);
        tl_fail(error, "cannot listen on %s: %s", tl_address_format(address).text, cause);
        return NULL;
    }
    udp->listens = true;
    udp->host->peers[0].data = udp; /* A host has no such pointer of its own. */
    udp->host->intercept = screen_datagram;
    return udp;
}

/* Until a dial is answered, ENet takes any datagram for its slot, even the goodbye that a server repeats to the slot's
 * last connection. This drops all but the answer, which names the dial. */
static int ignore_stale_datagrams(ENetHost *host, ENetEvent *event)
{
    (void)event;
    ENetProtocolHeader header;
    ENetProtocolVerifyConnect answer = {0};
    if (host->receivedDataLength < sizeof header)
        return 0;
    memcpy(&header, host->receivedData, sizeof header);
    size_t slot = ENET_NET_TO_HOST_16(header.peerID) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (slot >= host->peerCount || host->peers[slot].state != ENET_PEER_STATE_CONNECTING)
        return is_stale_goodbye(host);
    if (host->receivedDataLength >= sizeof header + sizeof answer)
        memcpy(&answer, host->receivedData + sizeof header, sizeof answer);
    return (answer.header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_VERIFY_CONNECT ||
           answer.connectID != host->peers[slot].connectID;
}

tl_udp *tl_udp_open(size_t max_peers, tl_error *error)
{
    tl_udp *udp = create(NULL, max_peers, MAX_WAITING_FROM_SERVER);
    if (!udp)
        tl_fail(error, "cannot open a socket: %s", strerror(errno));
    else
        udp->host->intercept = ignore_stale_datagrams;
    return udp;
}

bool tl_udp_dial(tl_udp *udp, tl_address address, void *user)
{
    ENetAddress remote = tl_address_to_enet(address);
    /* The system takes 0.0.0.0 for loopback, and ENet would ignore an answer from another address than it dialed. */
    if (remote.host == ENET_HOST_ANY)
        remote = tl_address_to_enet((tl_address){{127, 0, 0, 1}, address.port});
    ENetPeer *server = enet_host_connect(udp->host, &remote, TL_CHANNEL_COUNT, 0);
    if (!server)
        return false;
    udp->peers[server - udp->host->peers].user = user;
    server->roundTripTime = FIRST_ROUND_TRIP_MS;
    enet_peer_timeout(server, 0, UINT32_MAX, UINT32_MAX);
    return true;
}

tl_udp *tl_udp_connect(tl_address address, tl_error *error)
{
    tl_udp *udp = tl_udp_open(1, error);
    if (udp)
        tl_udp_dial(udp, address, NULL);
    return udp;
}

void tl_udp_hang_up(tl_udp *udp, const void *user)
{
    set_enet_clock(tl_now());
    for (size_t i = 0; i < udp->host->peerCount; i++)
        if (udp->peers[i].user == user) {
            enet_peer_disconnect_now(udp->peers[i].enet, 0);
            udp->peers[i].user = NULL;
        }
}

/* ENet stops at a send that fails, as one does that a firewall or a lost route refuses, and only errno tells. That
 * datagram is gone, so another pass reaches the peers behind it. */
static void flush(ENetHost *host)
{
    set_enet_clock(tl_now());
    size_t passes = host->peerCount + MAX_ERRORS_IN_A_ROW;
    do {
        errno = 0;
        enet_host_flush(host);
    } while (errno != 0 && errno != EWOULDBLOCK && --passes > 0);
}

void tl_udp_cut(void *context)
{
    peer *other = context;
    flush(other->enet->host);
    enet_peer_disconnect_now(other->enet, 0);
    other->user = NULL;
}

void tl_udp_destroy(tl_udp *udp)
{
    if (!udp)
        return;
    tl_udp_flush(udp);
    /* A disconnection makes the other end discard what it has not read, so a last message has to stand in for one. */
    for (size_t i = 0; i < udp->host->peerCount; i++)
        if (udp->peers[i].enet->state != ENET_PEER_STATE_DISCONNECT_LATER)
            enet_peer_disconnect_now(udp->peers[i].enet, 0);
    enet_packet_destroy(udp->delivered);
    enet_host_destroy(udp->host);
    enet_deinitialize();
    tl_pool_free(&udp->tray.pool);
    free(udp->peers);
    free(udp);
}

tl_address tl_udp_address(const tl_udp *udp)
{
    return tl_address_from_enet(udp->host->address);
}

int tl_udp_socket(const tl_udp *udp)
{
    return (int)udp->host->socket;
}

void tl_udp_wait(tl_udp *udp, double seconds)
{
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE | ENET_SOCKET_WAIT_INTERRUPT;
    enet_socket_wait(udp->host->socket, &condition, (enet_uint32)ceil(fmax(seconds, 0) * 1000));
}

void tl_udp_flush(tl_udp *udp)
{
    flush(udp->host);
}

/* Events */

/* The other end chooses the channels and the datagram size. With smaller datagrams, ENet would quietly make our
 * unreliable messages reliable. */
static bool adopt(ENetPeer *newcomer)
{
    if (newcomer->channelCount < TL_CHANNEL_GEOMETRY || newcomer->mtu < TL_MAX_DATAGRAM) {
        enet_peer_disconnect_now(newcomer, 0);
        return false;
    }
    newcomer->mtu = TL_MAX_DATAGRAM;
    enet_peer_timeout(newcomer, 0, SILENCE_TIMEOUT_MS, SILENCE_TIMEOUT_MS);
    /* With no deceleration, ENet stops dropping unreliable messages whenever the round trip varies. */
    enet_peer_throttle_configure(newcomer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    return true;
}

/* A handshake raises no event until it is complete. One that never is would keep its slot for half a minute. So
 * would a goodbye whose confirmation was lost, and its repeats could end a later connection of the same socket. */
static void hurry_handshakes(ENetHost *host)
{
    for (ENetPeer *slot = host->peers; slot < host->peers + host->peerCount; slot++) {
        if (slot->state == ENET_PEER_STATE_DISCONNECTED)
            slot->roundTripTime = FIRST_ROUND_TRIP_MS;
        else if (slot->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT)
            enet_peer_timeout(slot, 0, HALF_OPEN_TIMEOUT_MS, HALF_OPEN_TIMEOUT_MS);
        else if (slot->state == ENET_PEER_STATE_DISCONNECTING)
            enet_peer_timeout(slot, 0, GOODBYE_TIMEOUT_MS, GOODBYE_TIMEOUT_MS);
    }
}

/* ENet doubles its wait before each resend without end. Its last try at a silent peer could so come when only half of
 * the time-out had passed. No call sets a bound, so this reaches into its lists. */
static void bound_resends(ENetPeer *slot)
{
    enet_uint32 usual = slot->roundTripTime + 4 * slot->roundTripTimeVariance;
    enet_uint32 longest = usual > LONGEST_RESEND_MS ? usual : LONGEST_RESEND_MS;
    ENetList *sent = &slot->sentReliableCommands;
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent); at = enet_list_next(at)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout > longest) {
            command->roundTripTimeout = longest;
            slot->nextTimeout = command->sentTime;
        }
    }
}

static void prepare_service(tl_udp *udp)
{
    double now = tl_now();
    set_enet_clock(now);
    if (now < udp->next_sweep)
        return;
    udp->next_sweep = now + 1.0 / SWEEPS_A_SECOND;
    for (size_t i = 0; i < udp->host->peerCount; i++)
        bound_resends(&udp->host->peers[i]);
    if (udp->listens) {
        hurry_handshakes(udp->host);
        hide_free_slots(udp->host);
    }
}

static bool translate(tl_udp *udp, const ENetEvent *raw, tl_udp_event *event)
{
    peer *sender = &udp->peers[raw->peer - udp->host->peers];
    *event = (tl_udp_event){.link = {sender, send_to_peer, peer_backlog, close_peer, 0}, .user = &sender->user};
    switch (raw->type) {
    case ENET_EVENT_TYPE_CONNECT:
        event->kind = TL_UDP_CONNECTED;
        if (udp->listens)
            sender->user = NULL;
        return adopt(raw->peer);
    case ENET_EVENT_TYPE_RECEIVE:
        event->kind = TL_UDP_RECEIVED;
        event->channel = (tl_channel)raw->channelID;
        event->data = raw->packet->data;
        event->size = raw->packet->dataLength;
        udp->delivered = raw->packet;
        return true;
    default:
        event->kind = TL_UDP_DISCONNECTED;
        return true;
    }
}

bool tl_udp_next(tl_udp *udp, tl_udp_event *event)
{
    enet_packet_destroy(udp->delivered);
    udp->delivered = NULL;

    /* One service call reads many datagrams, and their events need neither the clock nor the socket. */
    ENetEvent raw;
    if (enet_host_check_events(udp->host, &raw) > 0 && translate(udp, &raw, event))
        return true;
    if (udp->drained)
        return udp->drained = false;
    prepare_service(udp);

    /* An error is one oversized datagram or one failed send, and the next call goes on behind it. */
    for (int i = 0; i < MAX_ERRORS_IN_A_ROW; i++) {
        uint32_t before = udp->host->totalReceivedPackets;
        int result = enet_host_service(udp->host, &raw, 0);
        if (result == 0)
            return false;
        bool is_busy = udp->host->peerCount >= (udp->listens ? MANY_PEERS : MANY_DIALS);
        udp->drained = result > 0 && raw.type == ENET_EVENT_TYPE_RECEIVE && is_busy &&
                       udp->host->totalReceivedPackets - before < DATAGRAMS_A_SERVICE;
        if (result > 0 && translate(udp, &raw, event))
            return true;
    }
    return false;
}
