#include "remote.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "proto/clock.h"
#include "trust/token.h"

enum { ACKNOWLEDGMENT_REPEATS = 2 };

static const double max_silence = 3;        /* s, on top of the time between snapshots. */
static const double token_life = 600;       /* s, which allows for a server whose clock is ahead. */
static const double parting_patience = 1.5; /* s */

static char *mint(const tl_key *key, const tl_client_options *wishes, tl_error *error)
{
    const char *room = wishes->room ? wishes->room : TL_MAIN_ROOM;
    tl_claims claims = {
        .player = wishes->name,
        .room = wishes->lobby ? TL_ANY_ROOM : room,
        .role = wishes->role ? (Tl__Role)(wishes->role - TL_CLIENT_SPECTATOR) : TL__ROLE__OPERATOR,
        .expires = floor(tl_date()) + token_life,
    };
    return tl_token_mint(key, &claims, error);
}

void tl_remote_dial(tl_remote *remote, tl_udp *udp, tl_address address, const tl_load_options *test,
                    tl_client_options wishes, double now)
{
    tl_remote_hang_up(remote);
    tl_error error;
    char *minted = test->key ? mint(test->key, &wishes, &error) : NULL;
    wishes.token = test->key ? minted : test->caller.token;
    *remote = (tl_remote){.client = tl_connection_create(test->address, &wishes, now), .udp = udp};
    remote->client->wants_properties = false;
    if (test->key && !minted)
        tl_connection_fail(remote->client, "%s", error.message);
    else if (remote->client->state == TL_CONNECTION_DIALING && !tl_udp_dial(udp, address, remote))
        tl_connection_fail(remote->client, "the tester has no connection to spare");
    free(minted);
}

void tl_remote_part(tl_remote *remote, double now)
{
    if (remote->client)
        tl_connection_destroy(remote->client);
    remote->client = NULL;
    remote->parting_until = now + parting_patience;
    if (remote->udp && !remote->linked)
        tl_udp_hang_up(remote->udp, remote);
}

void tl_remote_hang_up(tl_remote *remote)
{
    remote->linked = false;
    tl_remote_part(remote, 0);
}

bool tl_remote_is_idle(const tl_remote *remote, double now)
{
    return !remote->client && (!remote->linked || now >= remote->parting_until);
}

bool tl_remote_is_served(const tl_remote *remote, double now)
{
    return remote->client && remote->client->state == TL_CONNECTION_PLAYING &&
           now - remote->heard_at < max_silence + 1 / remote->snapshot_rate;
}

/* Snapshots */

/* Returns true if that completes the snapshot. */
static bool note_part(tl_remote *remote, const Tl__Snapshot *part)
{
    tl_arrival *arrival = &remote->arrivals[0];
    for (size_t i = 1; i < TL_RECENT_SNAPSHOTS && arrival->tick != part->tick; i++)
        if (remote->arrivals[i].tick == part->tick || remote->arrivals[i].tick < arrival->tick)
            arrival = &remote->arrivals[i];
    if (arrival->tick < part->tick)
        *arrival = (tl_arrival){.tick = part->tick};
    uint64_t bit = UINT64_C(1) << part->part;
    if (arrival->tick != part->tick || arrival->parts & bit)
        return false;
    arrival->parts |= bit;
    arrival->repeats = ACKNOWLEDGMENT_REPEATS;
    return arrival->parts == UINT64_MAX >> (TL_MAX_PARTS - part->parts);
}

static void obey_header(tl_remote *remote, const Tl__Snapshot *part, double now)
{
    tl_client *client = remote->client;
    remote->has_world |= !part->joining;
    client->deadline = now + client->silence_limit;
    if (part->tick > remote->newest_tick) {
        tl_clock_observe(&client->clock, part->tick, now);
        if (part->has_earliness)
            tl_clock_steer(&client->clock, part->earliness);
    }
    if (part->receipt)
        tl_outbox_note_receipt(&client->outbox, part->receipt);
    tl_outbox_report(&client->outbox, part->tick, &client->events);
}

static bool receive_snapshot(tl_remote *remote, const tl_udp_event *event, double now)
{
    tl_scratch scratch;
    const Tl__Snapshot *part =
        (const Tl__Snapshot *)tl_unpack_small(&tl__snapshot__descriptor, event->data, event->size, &scratch);
    if (!part || part->epoch != remote->client->epoch || part->parts > TL_MAX_PARTS || part->part >= part->parts)
        return false;
    if (remote->thin) {
        obey_header(remote, part, now);
    } else {
        tl_connection_take_snapshot(remote->client, part, now);
        remote->has_world |= remote->client->mirror.whole;
    }
    if (part->tick > remote->newest_tick) {
        remote->newest_tick = part->tick;
        remote->heard_at = now;
    }
    return note_part(remote, part);
}

/* Messages */

/* It has one field, whose number is below 32, and so lies in the first byte. */
Tl__ServerMessage__KindCase tl_message_kind(const tl_udp_event *event)
{
    bool is_message = event->kind == TL_UDP_RECEIVED && event->channel != TL_CHANNEL_STATE && event->size > 0;
    return is_message ? (Tl__ServerMessage__KindCase)(event->data[0] >> 3) : TL__SERVER_MESSAGE__KIND__NOT_SET;
}

/* What the library does not keep of the messages that begin and end a stay. */
static void overhear(tl_remote *remote, const tl_udp_event *event, double now)
{
    Tl__ServerMessage *message = tl__server_message__unpack(NULL, event->size, event->data);
    if (message && message->kind_case == TL__SERVER_MESSAGE__KIND_WELCOME) {
        remote->has_world = false;
        remote->newest_tick = 0;
        remote->heard_at = now;
        memset(remote->arrivals, 0, sizeof remote->arrivals);
        remote->snapshot_rate = message->welcome->snapshot_rate;
        remote->seats = message->welcome->seats;
    } else if (message && message->kind_case == TL__SERVER_MESSAGE__KIND_DISMISSAL) {
        remote->dismissed = true;
    }
    tl__server_message__free_unpacked(message, NULL);
}

static void receive_message(tl_remote *remote, const tl_udp_event *event, double now)
{
    Tl__ServerMessage__KindCase kind = tl_message_kind(event);
    if (kind == TL__SERVER_MESSAGE__KIND_WELCOME || kind == TL__SERVER_MESSAGE__KIND_DISMISSAL)
        overhear(remote, event, now);
    bool is_for_mirror = kind == TL__SERVER_MESSAGE__KIND_DESCRIPTIONS || kind == TL__SERVER_MESSAGE__KIND_DEPARTURE;
    if (kind == TL__SERVER_MESSAGE__KIND_NOTICE ? remote->reads_notices : !remote->thin || !is_for_mirror)
        tl_connection_read(remote->client, event->channel, event->data, event->size, now);
    if (remote->thin && remote->has_world)
        tl_events_move(&remote->client->early, &remote->client->events);
}

bool tl_remote_unseal(tl_remote *remote, tl_udp_event *event)
{
    remote->linked = event->kind != TL_UDP_DISCONNECTED;
    ProtobufCBinaryData plain = {event->size, (uint8_t *)event->data};
    if (!remote->client || (event->kind == TL_UDP_RECEIVED &&
                            !tl_connection_unseal(remote->client, event->channel, event->data, event->size, &plain)))
        return false;
    event->data = plain.data;
    event->size = plain.len;
    return true;
}

bool tl_remote_handle(tl_remote *remote, const tl_udp_event *event, double now)
{
    if (event->kind == TL_UDP_CONNECTED)
        tl_connection_linked(remote->client, event->link);
    else if (event->kind == TL_UDP_DISCONNECTED)
        tl_connection_unlinked(remote->client);
    else if (event->channel != TL_CHANNEL_STATE)
        receive_message(remote, event, now);
    else if (remote->client->state == TL_CONNECTION_PLAYING)
        return receive_snapshot(remote, event, now);
    return false;
}

/* Inputs */

static void send_thin_input(tl_remote *remote, double now)
{
    tl_client *client = remote->client;
    Tl__Input input = TL__INPUT__INIT;
    TL_PUT(input, epoch, client->epoch);
    if (client->clock.started)
        TL_PUT(input, tick, tl_clock_stamp(&client->clock, now));
    Tl__Acknowledgment acknowledgments[TL_OPEN_SNAPSHOTS], *list[TL_OPEN_SNAPSHOTS];
    input.acknowledgments = list;
    /* First mentions go before repeats, since the outbox leaves room for only so many. */
    bool listed[TL_RECENT_SNAPSHOTS] = {false};
    for (int repeats = ACKNOWLEDGMENT_REPEATS; repeats > 0; repeats--)
        for (size_t i = 0; i < TL_RECENT_SNAPSHOTS && input.n_acknowledgments < TL_OPEN_SNAPSHOTS; i++) {
            tl_arrival *arrival = &remote->arrivals[i];
            if (listed[i] || arrival->repeats != repeats)
                continue;
            listed[i] = true;
            arrival->repeats--;
            Tl__Acknowledgment *acknowledgment = &acknowledgments[input.n_acknowledgments];
            *acknowledgment = (Tl__Acknowledgment)TL__ACKNOWLEDGMENT__INIT;
            TL_PUT(*acknowledgment, tick, arrival->tick);
            TL_PUT(*acknowledgment, parts, arrival->parts);
            list[input.n_acknowledgments++] = acknowledgment;
        }
    tl_outbox_send(&client->outbox, &client->link, input);
}

void tl_remote_send(tl_remote *remote, double now)
{
    if (!remote->thin)
        tl_connection_send(remote->client, now);
    else if (remote->client->state == TL_CONNECTION_PLAYING)
        send_thin_input(remote, now);
}
