#include "connection.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lobby.h"
#include "proto/fields.h"
#include "status.h"
#include "text.h"
#include "trust/tunnel.h"

/* Seconds. */
static const double leave_timeout = 1.5;
static const double response_timeout = 30; /* A large scene takes a while to load. */
static const double acknowledgment_interval = 1.0 / 250, keepalive_interval = 1.0 / 20;

/* Acting */

bool tl_connection_check_ready(tl_client *client)
{
    if (client->state > TL_CONNECTION_PLAYING)
        return tl_fail(&client->error, "the connection to %s has ended", client->address);
    if (client->options.lobby)
        return tl_fail(&client->error, "a client in the lobby has no world");
    return client->mirror.whole || tl_fail(&client->error, "the world has not arrived yet");
}

tl_client_input tl_connection_act(tl_client *client, Tl__Action *action, uint32_t ticks)
{
    for (size_t i = 0; client->has_history && i < action->n_commands; i++)
        TL_PUT(*action->commands[i], seen, tl_client_view_tick(client));
    tl_client_input input = tl_outbox_add(&client->outbox, action, ticks, &client->error);
    if (input && client->predictor)
        tl_predictor_log(client->predictor, action, input);
    return input;
}

tl_client_input tl_connection_command(tl_client *client, Tl__Command *command, uint32_t ticks)
{
    Tl__Action action = TL__ACTION__INIT;
    action.n_commands = 1;
    action.commands = &command;
    return tl_connection_check_ready(client) ? tl_connection_act(client, &action, ticks) : 0;
}

/* Ending */

void tl_connection_destroy(tl_client *client)
{
    tl_tunnel_destroy(client->tunnel);
    tl_predictor_destroy(client->predictor);
    tl_mirror_free(&client->mirror);
    tl_sheets_free(&client->sheets);
    tl_decoder_free(&client->snapshots.decoder);
    tl_outbox_free(&client->outbox);
    tl_lockstep_free(&client->lockstep);
    tl_pool_free(&client->batch.pool);
    tl_fetches_free(&client->fetches);
    tl_events_free(&client->events);
    tl_events_free(&client->early);
    tl_pool_free(&client->pool);
    free(client->room);
    free(client->name);
    free(client);
}

_Static_assert((int)TL_CLIENT_KICKED == (int)TL__DISMISSAL__CAUSE__KICKED, "the causes have the same numbers");

static bool is_linked(const tl_client *client)
{
    return client->state > TL_CONNECTION_DIALING && client->state < TL_CONNECTION_LEAVING;
}

static void finish(tl_client *client, tl_client_event last)
{
    if (is_linked(client))
        client->link.close(client->link.peer);
    client->state = TL_CONNECTION_OVER;
    tl_events_move(&client->early, &client->events);
    tl_events_push(&client->events, last);
}

void tl_connection_fail(tl_client *client, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    finish(client, (tl_client_event){.kind = TL_CLIENT_FAILED, .text = text});
}

static void deny(tl_client *client, const tl_denial *denial)
{
    finish(client, (tl_client_event){.kind = TL_CLIENT_FAILED,
                                     .text = denial->error.message,
                                     .cause = (tl_client_cause)denial->cause});
}

static void receive_dismissal(tl_client *client, const Tl__Dismissal *dismissal)
{
    char text[1024];
    snprintf(text, sizeof text, "%s: %s", client->address,
             dismissal->reason ? dismissal->reason : "the server hung up");
    int cause = tl_enum_known(&tl__dismissal__cause__descriptor, (int)dismissal->cause, TL_CLIENT_NO_CAUSE);
    tl_client_event last = {.kind = TL_CLIENT_FAILED, .text = text, .cause = (tl_client_cause)cause};
    if (dismissal->cause == TL__DISMISSAL__CAUSE__ROOM_ENDED) {
        const Tl__Ending *ending = dismissal->ending ? dismissal->ending : &(Tl__Ending)TL__ENDING__INIT;
        last.ending = tl_keep_ending(ending, &client->events);
        last.tick = ending->tick;
        /* To come too late for a room is a failure, however well it ended. */
        if (client->state == TL_CONNECTION_PLAYING && ending->cause != TL__ENDING__CAUSE__FAILED)
            last.kind = TL_CLIENT_LEFT;
    }
    /* The server hangs up. If both ends do so at once, neither confirms it, and one is left waiting. */
    client->state = TL_CONNECTION_OVER;
    finish(client, last);
}

void tl_connection_leave(tl_client *client, double now)
{
    if (client->state == TL_CONNECTION_DIALING) {
        finish(client, (tl_client_event){.kind = TL_CLIENT_LEFT});
    } else if (is_linked(client)) {
        if (client->state != TL_CONNECTION_SEALING)
            TL_SEND_TO_SERVER(&client->link, GOODBYE, goodbye, &(Tl__Goodbye)TL__GOODBYE__INIT);
        client->state = TL_CONNECTION_LEAVING;
        client->deadline = now + leave_timeout;
        client->link.close(client->link.peer);
    }
}

void tl_connection_unlinked(tl_client *client)
{
    if (client->state == TL_CONNECTION_LEAVING)
        finish(client, (tl_client_event){.kind = TL_CLIENT_LEFT});
    else if (client->state != TL_CONNECTION_OVER)
        tl_connection_fail(client, "lost the connection to %s", client->address);
}

void tl_connection_check_deadline(tl_client *client, double now)
{
    /* The lobby is silent unless it is asked something. */
    if (client->state == TL_CONNECTION_LOBBY && client->requests > 0)
        client->deadline = fmin(client->deadline, now + response_timeout);
    if (now < client->deadline)
        return;
    if (client->state < TL_CONNECTION_LOBBY)
        tl_connection_fail(client, "no answer from %s; is a server listening there?", client->address);
    else if (client->state <= TL_CONNECTION_PLAYING)
        tl_connection_fail(client, "the server at %s has stopped answering", client->address);
    else
        tl_connection_unlinked(client);
}

/* Beginning */

static void own_text(const char **text, tl_pool *pool)
{
    *text = *text && **text ? tl_pool_copy_text(pool, *text, strlen(*text)) : NULL;
}

tl_client *tl_connection_create(const char *address, const tl_client_options *options, double now)
{
    tl_client *client = tl_allocate(1, sizeof *client);
    snprintf(client->address, sizeof client->address, "%s", address);
    tl_client_options *chosen = &client->options;
    if (options)
        *chosen = *options;
    own_text(&chosen->name, &client->pool);
    own_text(&chosen->token, &client->pool);
    own_text(&chosen->room, &client->pool);
    own_text(&chosen->seat, &client->pool);
    client->wants_properties = true;
    client->interest = chosen->interest;
    client->deadline = now + (chosen->connect_timeout > 0 ? chosen->connect_timeout : TL_CONNECTION_TIMEOUT);
    tl_denial denial = {.cause = TL__DISMISSAL__CAUSE__BAD_TOKEN};
    if (chosen->token && !tl_token_check_form(chosen->token, &denial.error))
        deny(client, &denial);
    return client;
}

void tl_connection_linked(tl_client *client, tl_link link)
{
    if (client->state != TL_CONNECTION_DIALING)
        return;
    client->link = link = tl_meter_wrap(&client->meter, link);
    if (!client->options.token) {
        tl_connection_greet(client);
        return;
    }
    client->state = TL_CONNECTION_SEALING;
    tl_denial denial = {.cause = TL__DISMISSAL__CAUSE__BAD_TOKEN};
    client->tunnel = tl_tunnel_dial(link, client->options.token, &denial.error);
    if (client->tunnel)
        client->link = tl_tunnel_link(client->tunnel);
    else
        deny(client, &denial);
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
            .reason = event->kind == TL__EVENT__KIND__LOG ? event->text : event->reason,
            .player = event->player,
        };
        tl_events_push(&client->events, news);
    }
}

static void receive_notice(tl_client *client, const Tl__Notice *notice)
{
    tl_event_queue *queue = client->mirror.whole ? &client->events : &client->early;
    tl_events_push(queue, (tl_client_event){.kind = TL_CLIENT_MESSAGE,
                                            .tick = notice->tick,
                                            .name = notice->name,
                                            .data = tl_keep_json(notice->data, &queue->pool)});
}

static void receive_message(tl_client *client, Tl__ServerMessage *message, double now)
{
    switch (message->kind_case) {
    case TL__SERVER_MESSAGE__KIND_WELCOME:
        tl_connection_take_welcome(client, message->welcome, now);
        break;
    case TL__SERVER_MESSAGE__KIND_ADMISSION:
        tl_connection_take_admission(client, message->admission);
        break;
    case TL__SERVER_MESSAGE__KIND_DISMISSAL:
        receive_dismissal(client, message->dismissal);
        break;
    case TL__SERVER_MESSAGE__KIND_REJECTION:
        tl_events_refuse(&client->events, 0, message->rejection->reason, message->rejection->key);
        break;
    case TL__SERVER_MESSAGE__KIND_RESPONSE:
        tl_lobby_receive(client, message->response);
        break;
    case TL__SERVER_MESSAGE__KIND_STATUS:
        tl_status_receive(client, message->status);
        break;
    case TL__SERVER_MESSAGE__KIND_SHEETS:
        if (tl_sheets_receive(&client->sheets, message->sheets, &client->mirror, &client->events))
            client->mirror.withheld = false;
        message->sheets = NULL;
        break;
    case TL__SERVER_MESSAGE__KIND_EXACT:
        tl_lockstep_receive(client, message->exact);
        message->exact = NULL;
        break;
    case TL__SERVER_MESSAGE__KIND_BATCH:
        tl_batch_view_receive(client, message->batch);
        break;
    case TL__SERVER_MESSAGE__KIND_NOTICE:
        receive_notice(client, message->notice);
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
        tl_fetches_receive(&client->fetches, message->geometry, client->predictor, &client->events);
        break;
    case TL__SERVER_MESSAGE__KIND_EVENTS:
        receive_events(client, message->events);
        break;
    default:
        break;
    }
}

void tl_connection_take_snapshot(tl_client *client, const Tl__Snapshot *part, double now)
{
    if (!tl_is_possible_tick(part->tick))
        return;
    if (part->echo)
        tl_meter_take_echo(&client->meter, part->echo, now);
    if (part->own && client->predictor)
        tl_predictor_take_state(client->predictor, part->own, part->tick);
    if (part->echo || part->own)
        return;
    client->deadline = now + client->silence_limit;
    bool advances = tl_snapshots_receive(&client->snapshots, &client->mirror, part);
    if (advances) {
        tl_events_push_snapshot(&client->events, client->mirror.tick);
        tl_events_move(&client->early, &client->events);
    }
    if (part->receipt)
        tl_outbox_note_receipt(&client->outbox, part->receipt);
    if (part->tick > client->server_tick) {
        client->server_tick = part->tick;
        tl_clock_observe(&client->clock, part->tick, now);
        if (part->has_earliness)
            tl_clock_steer(&client->clock, part->earliness);
    }
    if (advances && client->mirror.keeps_tracks)
        tl_playback_note(&client->playback, &client->clock, client->mirror.tick, now);
    tl_outbox_report(&client->outbox, client->server_tick, &client->events);
}

bool tl_connection_unseal(tl_client *client, tl_channel channel, const uint8_t *data, size_t size,
                          ProtobufCBinaryData *message)
{
    tl_meter_note_arrival(&client->meter, channel, size);
    *message = (ProtobufCBinaryData){size, (uint8_t *)data};
    if (!is_linked(client) || !client->tunnel)
        return is_linked(client);
    tl_denial denial;
    tl_tunnel_outcome outcome = tl_tunnel_receive(client->tunnel, channel, data, size, message, &denial);
    if (outcome == TL_TUNNEL_READY)
        tl_connection_greet(client);
    else if (outcome == TL_TUNNEL_BROKEN)
        deny(client, &denial);
    return outcome == TL_TUNNEL_MESSAGE;
}

void tl_connection_read(tl_client *client, tl_channel channel, const uint8_t *data, size_t size, double now)
{
    if (client->state == TL_CONNECTION_PLAYING && channel == TL_CHANNEL_STATE && !client->lockstep.is_on) {
        Tl__Snapshot *part = tl__snapshot__unpack(NULL, size, data);
        if (part && part->epoch == client->epoch)
            tl_connection_take_snapshot(client, part, now);
        tl__snapshot__free_unpacked(part, NULL);
    } else if (is_linked(client) && channel != TL_CHANNEL_STATE) {
        Tl__ServerMessage *message = tl__server_message__unpack(NULL, size, data);
        if (message)
            receive_message(client, message, now);
        tl__server_message__free_unpacked(message, NULL);
    }
}

void tl_connection_receive(tl_client *client, tl_channel channel, const uint8_t *data, size_t size, double now)
{
    ProtobufCBinaryData message;
    if (tl_connection_unseal(client, channel, data, size, &message))
        tl_connection_read(client, channel, message.data, message.len, now);
}

/* Sending */

static double next_input(const tl_client *client)
{
    if (client->state != TL_CONNECTION_PLAYING)
        return INFINITY;
    if (client->outbox.unsent || client->lockstep.is_unsent)
        return client->last_input;
    if (client->snapshots.unacknowledged)
        return client->last_input + acknowledgment_interval;
    return client->last_input +
           (client->outbox.repeating || client->lockstep.step.number ? TL_REPEAT_INTERVAL : keepalive_interval);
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
    input.step = client->lockstep.step.number ? &client->lockstep.step : NULL;
    client->lockstep.is_unsent = false;
    if (client->clock.started)
        TL_PUT(input, tick, tl_clock_stamp(&client->clock, now));
    if (client->predictor)
        tl_predictor_stamp(client->predictor, input.tick);
    tl_meter_note_input(&client->meter, &input, now);
    Tl__Acknowledgment acknowledgments[TL_OPEN_SNAPSHOTS], *list[TL_OPEN_SNAPSHOTS];
    input.acknowledgments = list;
    input.n_acknowledgments = tl_snapshots_acknowledge(&client->snapshots, acknowledgments);
    for (size_t i = 0; i < input.n_acknowledgments; i++)
        list[i] = &acknowledgments[i];
    tl_outbox_send(&client->outbox, &client->link, input);
}
