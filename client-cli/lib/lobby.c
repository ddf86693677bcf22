#include "lobby.h"

#include <math.h>

#include "connection.h"
#include "proto/fields.h"
#include "text.h"

/* Asking */

#define REQUEST_OF(KIND, field, message)                                      \
    ((Tl__Request){.base = PROTOBUF_C_MESSAGE_INIT(&tl__request__descriptor), \
                   .kind_case = TL__REQUEST__KIND_##KIND,                     \
                   .field = (message)})

bool tl_connection_check_admitted(tl_client *client)
{
    if (client->options.lobby && client->state < TL_CONNECTION_LOBBY)
        return tl_fail(&client->error, "the server has not answered yet");
    return client->state == TL_CONNECTION_LOBBY || client->state == TL_CONNECTION_PLAYING ||
           tl_connection_check_ready(client);
}

static tl_client_input send_request(tl_client *client, Tl__Request request)
{
    if (!tl_connection_check_admitted(client))
        return 0;
    size_t size = tl__request__get_packed_size(&request);
    if (size > TL_MAX_QUESTION)
        return tl_fail(&client->error, "the request takes %zu bytes, and the limit is %d", size, TL_MAX_QUESTION);
    if (client->requests == TL_WINDOW_COUNT)
        return tl_fail(&client->error, "%d requests are under way, which is the limit", TL_WINDOW_COUNT);
    client->requests++;
    TL_PUT(request, number, ++client->outbox.last_number);
    TL_SEND_TO_SERVER(&client->link, REQUEST, request, &request);
    return request.number;
}

Tl__Override **tl_override_messages(const tl_client_override *overrides, size_t count, tl_pool *pool)
{
    Tl__Override **messages = (Tl__Override **)tl_pool_allocate(pool, count, sizeof(Tl__Override *));
    for (size_t i = 0; i < count; i++) {
        messages[i] = tl_pool_message(pool, &tl__override__descriptor);
        messages[i]->name = (char *)overrides[i].name;
        messages[i]->value = (char *)overrides[i].value;
    }
    return messages;
}

tl_client_input tl_client_create_room(tl_client *client, const tl_client_room_options *options)
{
    tl_client_room_options chosen = options ? *options : (tl_client_room_options){0};
    if (!tl_connection_check_list(client, chosen.parameters, chosen.parameter_count, "parameters"))
        return 0;
    tl_pool pool = {0};
    Tl__CreateRoom create = TL__CREATE_ROOM__INIT;
    create.room = (char *)chosen.name;
    create.scene = (char *)chosen.scene;
    create.has_seed = chosen.seed != NULL;
    create.seed = chosen.seed ? *chosen.seed : 0;
    create.has_empty_for = chosen.empty_for != NULL;
    create.empty_for = chosen.empty_for ? *chosen.empty_for : 0;
    create.n_parameters = chosen.parameter_count;
    create.parameters = tl_override_messages(chosen.parameters, create.n_parameters, &pool);
    Tl__Lockstep lockstep = TL__LOCKSTEP__INIT;
    TL_PUT(lockstep, players, chosen.lockstep);
    TL_PUT(lockstep, timeout, chosen.step_timeout != 0 ? chosen.step_timeout : lockstep.timeout);
    create.lockstep = chosen.lockstep ? &lockstep : NULL;
    tl_client_input input = send_request(client, REQUEST_OF(CREATE, create, &create));
    tl_pool_free(&pool);
    return input;
}

static char *room_meant(const tl_client *client, const char *room)
{
    return room ? (char *)room : client->room;
}

#define NAMED(name) (&(Tl__NamedRoom){PROTOBUF_C_MESSAGE_INIT(&tl__named_room__descriptor), (name)})

tl_client_input tl_client_pause_room(tl_client *client, const char *room)
{
    return client ? send_request(client, REQUEST_OF(PAUSE, pause, NAMED(room_meant(client, room)))) : 0;
}

tl_client_input tl_client_resume_room(tl_client *client, const char *room)
{
    return client ? send_request(client, REQUEST_OF(RESUME, resume, NAMED(room_meant(client, room)))) : 0;
}

tl_client_input tl_client_close_room(tl_client *client, const char *room)
{
    return client ? send_request(client, REQUEST_OF(CLOSE, close, NAMED(room_meant(client, room)))) : 0;
}

tl_client_input tl_client_ask_room(tl_client *client, const char *room)
{
    return client ? send_request(client, REQUEST_OF(RESULT, result, NAMED(room_meant(client, room)))) : 0;
}

tl_client_input tl_client_reset_room(tl_client *client, const char *room, const uint64_t *seed)
{
    if (!client)
        return 0;
    Tl__ResetRoom reset = TL__RESET_ROOM__INIT;
    reset.room = room_meant(client, room);
    reset.has_seed = seed != NULL;
    reset.seed = seed ? *seed : 0;
    return send_request(client, REQUEST_OF(RESET, reset, &reset));
}

static tl_client_input steer_playback(tl_client *client, const char *room, Tl__PlayRoom play)
{
    if (!client)
        return 0;
    play.room = room_meant(client, room);
    return send_request(client, REQUEST_OF(PLAY, play, &play));
}

tl_client_input tl_client_seek_room(tl_client *client, const char *room, uint64_t tick)
{
    Tl__PlayRoom play = TL__PLAY_ROOM__INIT;
    TL_GIVE(play, tick, tick);
    return steer_playback(client, room, play);
}

tl_client_input tl_client_set_room_speed(tl_client *client, const char *room, double speed)
{
    Tl__PlayRoom play = TL__PLAY_ROOM__INIT;
    TL_GIVE(play, speed, speed);
    return steer_playback(client, room, play);
}

tl_client_input tl_client_list_rooms(tl_client *client, bool ended, uint32_t skip)
{
    if (!client)
        return 0;
    Tl__ListRooms list = TL__LIST_ROOMS__INIT;
    TL_PUT(list, ended, ended);
    TL_PUT(list, skip, skip);
    return send_request(client, REQUEST_OF(ROOMS, rooms, &list));
}

tl_client_input tl_client_list_scenes(tl_client *client)
{
    return client ? send_request(client, REQUEST_OF(SCENES, scenes, &(Tl__ListScenes)TL__LIST_SCENES__INIT)) : 0;
}

/* Hearing back */

const tl_client_ending *tl_keep_ending(const Tl__Ending *message, tl_event_queue *events)
{
    const ProtobufCEnumValue *cause =
        protobuf_c_enum_descriptor_get_value(&tl__ending__cause__descriptor, (int)message->cause);
    tl_enum_name name = cause ? tl_enum_spelling(cause) : (tl_enum_name){"closed"};
    tl_client_ending *ending = tl_pool_allocate(&events->pool, 1, sizeof *ending);
    *ending = (tl_client_ending){.cause = tl_events_keep(events, name.text),
                                 .tick = message->tick,
                                 .result = tl_keep_json(message->result, &events->pool),
                                 .reason = tl_events_keep(events, message->reason)};
    return ending;
}

static tl_client_room keep_room(const Tl__RoomState *state, tl_event_queue *events)
{
    const Tl__Playback *playback = state->playback ? state->playback : &(Tl__Playback)TL__PLAYBACK__INIT;
    return (tl_client_room){.name = tl_events_keep(events, state->name),
                            .scene = tl_events_keep(events, state->scene),
                            .rate = state->rate,
                            .tick = state->tick,
                            .late_ticks = state->late_ticks,
                            .seed = state->seed,
                            .paused = state->paused,
                            .clients = state->clients,
                            .seats = state->seats,
                            .seated = state->seated,
                            .lockstep = state->lockstep,
                            .speed = playback->speed,
                            .first_tick = playback->first_tick,
                            .last_tick = playback->last_tick,
                            .ending = state->ending ? tl_keep_ending(state->ending, events) : NULL};
}

static const tl_client_response *keep_response(const Tl__Response *message, tl_event_queue *events)
{
    tl_client_room *rooms = tl_pool_allocate(&events->pool, message->n_rooms, sizeof *rooms);
    for (size_t i = 0; i < message->n_rooms; i++)
        rooms[i] = keep_room(message->rooms[i], events);
    const char **scenes = (const char **)tl_pool_allocate(&events->pool, message->n_scenes, sizeof *scenes);
    for (size_t i = 0; i < message->n_scenes; i++)
        scenes[i] = tl_events_keep(events, message->scenes[i]);
    tl_client_response *response = tl_pool_allocate(&events->pool, 1, sizeof *response);
    *response = (tl_client_response){rooms, message->n_rooms, message->count, scenes, message->n_scenes};
    return response;
}

void tl_lobby_receive(tl_client *client, const Tl__Response *response)
{
    client->requests -= client->requests > 0;
    if (client->state == TL_CONNECTION_LOBBY)
        client->deadline = INFINITY;
    tl_event_queue *events = &client->events;
    if (response->reason)
        tl_events_refuse(events, response->request, response->reason, NULL);
    else
        tl_events_push(events, (tl_client_event){.kind = TL_CLIENT_RESPONSE,
                                                 .input = response->request,
                                                 .response = keep_response(response, events)});
}
