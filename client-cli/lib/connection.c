#include "connection.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/fields.h"
#include "wire/interest.h"

/* Seconds. */
static const double default_timeout = 8;
static const double leave_timeout = 1.5;
static const double patience = 0.25;
static const double acknowledgment_interval = 1.0 / 250, repeat_interval = 1.0 / 60, keepalive_interval = 1.0 / 20;

tl_client *tl_connection_create(const char *address, const tl_client_options *options, double now)
{
    tl_client_options chosen = options ? *options : (tl_client_options){0};
    tl_client *client = tl_allocate(1, sizeof *client);
    snprintf(client->address, sizeof client->address, "%s", address);
    client->name = chosen.name ? strdup(chosen.name) : NULL;
    client->wants_events = chosen.world_events;
    client->wants_packed = !chosen.plain;
    client->interest = chosen.interest;
    client->deadline = now + (chosen.connect_timeout > 0 ? chosen.connect_timeout : default_timeout);
    return client;
}

void tl_connection_destroy(tl_client *client)
{
    tl_mirror_free(&client->mirror);
    tl_decoder_free(&client->snapshots.decoder);
    tl_outbox_free(&client->outbox);
    tl_fetches_free(&client->fetches);
    tl_events_free(&client->events);
    free(client->name);
    free(client);
}

static bool is_linked(const tl_client *client)
{
    return client->state == TL_CONNECTION_GREETING || client->state == TL_CONNECTION_PLAYING;
}

bool tl_connection_check_ready(tl_client *client)
{
    if (client->state > TL_CONNECTION_PLAYING)
        return tl_fail(&client->error, "the connection to %s has ended", client->address);
    return client->mirror.whole || tl_fail(&client->error, "the world has not arrived yet");
}

/* Ending */

static void finish(tl_client *client, tl_client_event_kind kind, const char *text)
{
    client->state = TL_CONNECTION_OVER;
    tl_events_push(&client->events, (tl_client_event){.kind = kind, .text = text});
}

void tl_connection_fail(tl_client *client, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (is_linked(client))
        client->link.close(client->link.peer);
    finish(client, TL_CLIENT_FAILED, text);
}

void tl_connection_leave(tl_client *client, double now)
{
    if (client->state == TL_CONNECTION_DIALING) {
        finish(client, TL_CLIENT_LEFT, NULL);
    } else if (is_linked(client)) {
        client->state = TL_CONNECTION_LEAVING;
        client->deadline = now + leave_timeout;
        client->link.close(client->link.peer);
    }
}

void tl_connection_unlinked(tl_client *client)
{
    if (client->state == TL_CONNECTION_LEAVING)
        finish(client, TL_CLIENT_LEFT, NULL);
    else if (client->state != TL_CONNECTION_OVER)
        tl_connection_fail(client, "lost the connection to %s", client->address);
}

void tl_connection_check_deadline(tl_client *client, double now)
{
    if (now < client->deadline)
        return;
    if (client->state < TL_CONNECTION_PLAYING)
        tl_connection_fail(client, "no answer from %s; is a server listening there?", client->address);
    else if (client->state == TL_CONNECTION_PLAYING)
        tl_connection_fail(client, "the server at %s has stopped answering", client->address);
    else
        tl_connection_unlinked(client);
}

/* The handshake */

/* The message borrows the center. */
static Tl__Interest interest_message(tl_client_interest *interest)
{
    Tl__Interest message = TL__INTEREST__INIT;
    TL_PUT(message, radius, interest->radius);
    TL_PUT(message, follow, interest->follow);
    TL_PUT(message, budget, interest->budget);
    message.center = interest->center;
    message.n_center = interest->center[0] != 0 || interest->center[1] != 0 || interest->center[2] != 0 ? 3 : 0;
    return message;
}

bool tl_client_set_interest(tl_client *client, const tl_client_interest *interest)
{
    tl_client_interest wanted = *interest;
    Tl__Interest message = interest_message(&wanted);
    if (!tl_connection_check_ready(client) || !tl_interest_check(&message, &client->error))
        return false;
    client->interest = wanted;
    TL_SEND_TO_SERVER(&client->link, INTEREST, interest, &message);
    return true;
}

void tl_connection_linked(tl_client *client, tl_link link)
{
    if (client->state != TL_CONNECTION_DIALING)
        return;
    client->link = link;
    client->state = TL_CONNECTION_GREETING;

    Tl__Hello hello = TL__HELLO__INIT;
    TL_PUT(hello, min_version, TL_OLDEST_VERSION);
    TL_PUT(hello, max_version, TL_NEWEST_VERSION);
    char *features[2];
    hello.features = features;
    if (client->wants_events)
        features[hello.n_features++] = TL_FEATURE_EVENTS;
    if (client->wants_packed)
        features[hello.n_features++] = TL_FEATURE_PACKED;
    Tl__Interest interest = interest_message(&client->interest);
    hello.interest = &interest;
    hello.name = client->name;
    Tl__ClientMessage message = TL__CLIENT_MESSAGE__INIT;
    message.kind_case = TL__CLIENT_MESSAGE__KIND_HELLO;
    message.hello = &hello;
    if (tl__client_message__get_packed_size(&message) > TL_MAX_PAYLOAD)
        tl_connection_fail(client, "the player's name is too long to send to %s", client->address);
    else
        tl_link_send(&link, TL_CHANNEL_CONTROL, &message.base);
}

static tl_packing packing_in(const Tl__Welcome *welcome)
{
    tl_packing packing = {.rotation_bits = welcome->rotation_bits, .has_velocities = welcome->velocity_step > 0};
    const Tl__Packing *message = welcome->packing;
    if (!message || message->n_fall != 3 || message->n_gain != 3)
        return packing;
    memcpy(packing.fall, message->fall, sizeof packing.fall);
    memcpy(packing.gain, message->gain, sizeof packing.gain);
    packing.travel = message->travel;
    packing.turn = message->turn;
    return packing;
}

static void receive_welcome(tl_client *client, const Tl__Welcome *welcome, double now)
{
    tl_precision precision = {welcome->position_step, welcome->rotation_bits, welcome->velocity_step};
    if (welcome->version < TL_OLDEST_VERSION || welcome->version > TL_NEWEST_VERSION ||
        !tl_precision_valid(&precision) || !(welcome->rate > 0 && welcome->rate < 1e9 && welcome->snapshot_rate > 0)) {
        tl_connection_fail(client, "the server at %s answered in a way that this client cannot use", client->address);
        return;
    }
    tl_mirror_free(&client->mirror);
    tl_outbox_free(&client->outbox);
    client->state = TL_CONNECTION_PLAYING;
    client->epoch = welcome->epoch;
    client->server_tick = 0;
    client->mirror.precision = precision;
    client->mirror.last_awaited = welcome->last_body;
    tl_decoder_free(&client->snapshots.decoder);
    client->snapshots = (tl_snapshots){.patience = welcome->rate * fmax(patience, 4 / welcome->snapshot_rate),
                                       .decoder.packing = packing_in(welcome)};
    client->clock = (tl_clock){.rate = welcome->rate, .lead = 1};
    client->silence_limit = default_timeout + 1 / welcome->snapshot_rate;
    client->deadline = now + client->silence_limit;
}

/* Receiving */

static void receive_events(tl_client *client, const Tl__Events *batch)
{
    if (batch->lost)
        tl_events_push(&client->events, (tl_client_event){.kind = TL_CLIENT_EVENTS_LOST, .count = batch->lost});
    for (size_t i = 0; i < batch->n_events; i++) {
        const Tl__Event *event = batch->events[i];
        const ProtobufCEnumValue *kind =
            protobuf_c_enum_descriptor_get_value(&tl__event__kind__descriptor, event->kind);
        if (!kind)
            continue;
        tl_enum_name name = tl_enum_spelling(kind);
        tl_client_event news = {
            .kind = TL_CLIENT_WORLD_EVENT,
            .tick = event->tick,
            .text = name.text,
            .a = event->a,
            .b = event->b,
            .a_id = event->a_id,
            .b_id = event->b_id,
            .joint = event->joint,
            .mechanism = event->mechanism,
            .impulse = event->impulse,
            .reason = event->reason,
        };
        tl_events_push(&client->events, news);
    }
}

static void receive_message(tl_client *client, const Tl__ServerMessage *message, double now)
{
    switch (message->kind_case) {
    case TL__SERVER_MESSAGE__KIND_WELCOME:
        receive_welcome(client, message->welcome, now);
        break;
    case TL__SERVER_MESSAGE__KIND_DISMISSAL:
        tl_connection_fail(client, "%s: %s", client->address,
                           message->dismissal->reason ? message->dismissal->reason : "the server hung up");
        break;
    case TL__SERVER_MESSAGE__KIND_REFUSAL:
        tl_outbox_note_refusal(&client->outbox, message->refusal, &client->events);
        break;
    case TL__SERVER_MESSAGE__KIND_RELEASED:
        tl_events_push(&client->events, (tl_client_event){.kind = TL_CLIENT_RELEASED});
        break;
    case TL__SERVER_MESSAGE__KIND_DESCRIPTIONS:
        for (size_t i = 0; i < message->descriptions->n_descriptions; i++)
            tl_mirror_describe(&client->mirror, message->descriptions->descriptions[i]);
        message->descriptions->n_descriptions = 0;
        break;
    case TL__SERVER_MESSAGE__KIND_DEPARTURE:
        tl_mirror_depart(&client->mirror, message->departure);
        break;
    case TL__SERVER_MESSAGE__KIND_SPAWNED:
        tl_outbox_note_spawn(&client->outbox, message->spawned);
        break;
    case TL__SERVER_MESSAGE__KIND_REPLY:
        tl_queries_receive(&client->queries, message->reply, &client->events);
        break;
    case TL__SERVER_MESSAGE__KIND_GEOMETRY:
        tl_fetches_receive(&client->fetches, message->geometry, &client->events);
        break;
    case TL__SERVER_MESSAGE__KIND_EVENTS:
        receive_events(client, message->events);
        break;
    default:
        break;
    }
}

static void receive_snapshot(tl_client *client, const Tl__Snapshot *part, double now)
{
    client->deadline = now + client->silence_limit;
    if (tl_snapshots_receive(&client->snapshots, &client->mirror, part))
        tl_events_push_snapshot(&client->events, client->mirror.tick);
    if (part->receipt)
        tl_outbox_note_receipt(&client->outbox, part->receipt);
    if (part->tick > client->server_tick) {
        client->server_tick = part->tick;
        tl_clock_observe(&client->clock, part->tick, now);
        if (part->has_earliness)
            tl_clock_steer(&client->clock, part->earliness);
    }
    tl_outbox_report(&client->outbox, client->server_tick, &client->events);
}

void tl_connection_receive(tl_client *client, tl_channel channel, const uint8_t *data, size_t size, double now)
{
    if (client->state == TL_CONNECTION_PLAYING && channel == TL_CHANNEL_STATE) {
        Tl__Snapshot *part = tl__snapshot__unpack(NULL, size, data);
        if (part && part->epoch == client->epoch)
            receive_snapshot(client, part, now);
        tl__snapshot__free_unpacked(part, NULL);
    } else if (is_linked(client) && channel != TL_CHANNEL_STATE) {
        Tl__ServerMessage *message = tl__server_message__unpack(NULL, size, data);
        if (message)
            receive_message(client, message, now);
        tl__server_message__free_unpacked(message, NULL);
    }
}

/* Sending */

static double next_input(const tl_client *client)
{
    if (client->state != TL_CONNECTION_PLAYING)
        return INFINITY;
    if (client->outbox.unsent)
        return client->last_input;
    if (client->snapshots.unacknowledged)
        return client->last_input + acknowledgment_interval;
    return client->last_input + (client->outbox.repeating ? repeat_interval : keepalive_interval);
}

double tl_connection_next_work(const tl_client *client)
{
    return client->state == TL_CONNECTION_OVER ? INFINITY : fmin(next_input(client), client->deadline);
}

void tl_connection_send(tl_client *client, double now)
{
    if (now < next_input(client))
        return;
    client->last_input = now;

    Tl__Input input = TL__INPUT__INIT;
    TL_PUT(input, epoch, client->epoch);
    TL_PUT(input, undecodable, client->snapshots.undecodable);
    if (client->clock.started)
        TL_PUT(input, tick, tl_clock_stamp(&client->clock, now));
    Tl__Acknowledgment acknowledgments[TL_OPEN_SNAPSHOTS], *list[TL_OPEN_SNAPSHOTS];
    input.acknowledgments = list;
    input.n_acknowledgments = tl_snapshots_acknowledge(&client->snapshots, acknowledgments);
    for (size_t i = 0; i < input.n_acknowledgments; i++)
        list[i] = &acknowledgments[i];
    tl_outbox_send(&client->outbox, &client->link, input);
}
