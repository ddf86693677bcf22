/* What a client asks of the server as a whole: its status, its lists, and changes to its rooms. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/fields.h"
#include "proto/number.h"
#include "proto/text.h"
#include "proto/usage.h"

enum {
    MAX_ROOM_NAME = 255,
    MAX_LOCKSTEP_PLAYERS = 4000,
    MAX_LISTED_BYTES = 256 << 10,
    MAX_STATUS_BACKLOG = 16 << 10,
    MAX_RESPONSE_BACKLOG = 4 << 20,
    LONGEST_WAIT = 366 * 24 * 3600, /* s */
};

static const double peak_memory_life = 0.01; /* s */

static size_t backlog_of(const tl_guest *guest)
{
    return guest->link.backlog(guest->link.peer, TL_CHANNEL_CONTROL);
}

/* Asking the system costs more than the rest of a Status, and any client can send probes by the hundred. */
static uint64_t recent_peak_memory(tl_lobby *lobby)
{
    double now = tl_lobby_now(lobby);
    if (now >= lobby->peak_memory_expires) {
        lobby->peak_memory = tl_peak_memory_bytes();
        lobby->peak_memory_expires = now + peak_memory_life;
    }
    return lobby->peak_memory;
}

void tl_answer_probe(tl_guest *guest)
{
    tl_lobby *lobby = guest->lobby;
    if (backlog_of(guest) >= MAX_STATUS_BACKLOG)
        return;
    Tl__Status status = tl_tick_record_status(&lobby->ticks);
    TL_PUT(status, memory_bytes, recent_peak_memory(lobby));
    TL_PUT(status, players, (uint32_t)lobby->admitted_count);
    TL_PUT(status, max_players, (uint32_t)lobby->options.max_players);
    TL_PUT(status, rooms, (uint32_t)lobby->hall_count);
    TL_SEND_TO_CLIENT(&guest->link, TL_CHANNEL_CONTROL, STATUS, status, &status);
}

static void send_response(tl_guest *guest, uint64_t request, Tl__Response response)
{
    guest->lobby->counts.refused_requests += response.reason != NULL;
    TL_PUT(response, request, request);
    if (!guest->is_closed)
        TL_SEND_TO_CLIENT(&guest->link, TL_CHANNEL_CONTROL, RESPONSE, response, &response);
}

void tl_respond(tl_guest *guest, uint64_t request, const Tl__RoomState *room, const char *reason)
{
    Tl__Response response = TL__RESPONSE__INIT;
    response.reason = (char *)reason;
    response.rooms = (Tl__RoomState **)&room;
    response.n_rooms = room != NULL;
    TL_PUT(response, count, room != NULL);
    send_response(guest, request, response);
}

/* Lists */

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(Tl__RoomState *const *)left)->name, (*(Tl__RoomState *const *)right)->name);
}

static size_t gather_rooms(const tl_guest *guest, bool ended, const Tl__RoomState **rooms)
{
    const tl_lobby *lobby = guest->lobby;
    size_t count = 0;
    for (size_t i = 0; ended ? tl_record_at(lobby, i) != NULL : i < lobby->hall_count; i++) {
        rooms[count] = ended ? tl_record_at(lobby, i) : &lobby->halls[i]->state;
        count += rooms[count]->scene && tl_guest_may_enter(guest, rooms[count]->name);
    }
    if (!ended)
        qsort(rooms, count, sizeof(Tl__RoomState *), compare_names);
    return count;
}

static void list_rooms(tl_guest *guest, uint64_t number, const Tl__ListRooms *list)
{
    const Tl__RoomState **rooms = tl_allocate(guest->lobby->hall_count + TL_MAX_RECORDS, sizeof(Tl__RoomState *));
    size_t count = gather_rooms(guest, list->ended, rooms), first = list->skip < count ? list->skip : count;
    Tl__Response response = TL__RESPONSE__INIT;
    TL_PUT(response, count, (uint32_t)count);
    response.rooms = (Tl__RoomState **)rooms + first;
    for (size_t size = 0; first + response.n_rooms < count && size < MAX_LISTED_BYTES;)
        size += tl__room_state__get_packed_size(response.rooms[response.n_rooms++]);
    send_response(guest, number, response);
    free(rooms);
}

static void list_scenes(tl_guest *guest, uint64_t number)
{
    const tl_room_source *source = &guest->lobby->options.source;
    tl_pool pool = {0};
    size_t count;
    Tl__Response response = TL__RESPONSE__INIT;
    response.scenes = (char **)source->list(source->context, &pool, &count);
    TL_PUT(response, count, (uint32_t)count);
    for (size_t size = 0; response.n_scenes < count && size < MAX_LISTED_BYTES;)
        size += strlen(response.scenes[response.n_scenes++]) + 3;
    send_response(guest, number, response);
    tl_pool_free(&pool);
}

/* One room */

static bool check_scope(const tl_guest *guest, const char *room, tl_error *error)
{
    return tl_guest_may_enter(guest, room) ||
           tl_fail(error, "the token is for room \"%s\" alone; one for the room \"%s\" is good for all",
                   tl_guest_claims(guest)->room, TL_ANY_ROOM);
}

static bool check_seed(uint64_t seed, tl_error *error)
{
    return (double)seed <= TL_MAX_WHOLE || tl_fail(error, "a seed is at most %.0f", TL_MAX_WHOLE);
}

static bool check_lockstep(const Tl__Lockstep *lockstep, tl_error *error)
{
    if (lockstep->players < 1 || lockstep->players > MAX_LOCKSTEP_PLAYERS)
        return tl_fail(error, "lockstep waits for 1 to %d players, not %u", MAX_LOCKSTEP_PLAYERS, lockstep->players);
    return (lockstep->timeout > 0 && lockstep->timeout <= LONGEST_WAIT) ||
           tl_fail(error, "a step's timeout is more than 0 s and up to a year, not %g s", lockstep->timeout);
}

static bool check_order(const tl_guest *guest, const Tl__CreateRoom *order, tl_error *error)
{
    const tl_lobby *lobby = guest->lobby;
    const char *name = order->room;
    if (!name[0] || strlen(name) > MAX_ROOM_NAME || !tl_text_is_printable(name) || strcmp(name, TL_ANY_ROOM) == 0)
        return tl_fail(error, "a room's name is 1 to %d bytes of printable text, and not \"%s\"", MAX_ROOM_NAME,
                       TL_ANY_ROOM);
    if (!check_scope(guest, name, error) || !tl_lobby_check_open(lobby, error) || !check_seed(order->seed, error))
        return false;
    if (tl_hall_named(lobby, name))
        return tl_fail(error, "there is already a room \"%s\"", name);
    if (order->has_empty_for && !(order->empty_for > 0 && order->empty_for <= LONGEST_WAIT))
        return tl_fail(error, "a room may stay empty for more than 0 s and up to a year, not %g s", order->empty_for);
    if (order->lockstep && !check_lockstep(order->lockstep, error))
        return false;
    return tl_lobby_room_count(lobby) < lobby->options.max_rooms ||
           tl_fail(error, "the server is full, with %zu rooms", tl_lobby_room_count(lobby));
}

static bool create_room(tl_guest *guest, uint64_t number, Tl__CreateRoom order, tl_error *error)
{
    tl_lobby *lobby = guest->lobby;
    if (!order.room && !tl_guest_may_enter(guest, TL_ANY_ROOM))
        order.room = (char *)tl_guest_room_meant(guest, NULL);
    char made_up[sizeof "room-4294967295"];
    for (uint32_t n = lobby->halls_made + 1; !order.room; n++) {
        (void)snprintf(made_up, sizeof made_up, "room-%u", n);
        order.room = tl_hall_named(lobby, made_up) || tl_record_named(lobby, made_up) ? NULL : made_up;
    }
    if (!check_order(guest, &order, error))
        return false;
    tl_load_room(tl_hall_create(lobby, &order), &order, guest, number);
    return true;
}

/* NULL on failure. */
static tl_hall *find_open_room(const tl_guest *guest, const char *name, tl_error *error)
{
    name = tl_guest_room_meant(guest, name);
    if (!check_scope(guest, name, error))
        return NULL;
    tl_hall *hall = tl_hall_named(guest->lobby, name);
    const Tl__RoomState *record = hall ? NULL : tl_record_named(guest->lobby, name);
    if (record)
        *error = tl_describe_ending(record);
    else if (!hall || !hall->state.scene)
        tl_fail(error, hall ? "room \"%.255s\" is still loading" : "there is no room \"%.255s\"", name);
    return hall && hall->state.scene ? hall : NULL;
}

static bool reset_room(tl_guest *guest, uint64_t number, const Tl__ResetRoom *reset, tl_error *error)
{
    tl_hall *hall = find_open_room(guest, reset->room, error);
    if (!hall || !check_seed(reset->seed, error))
        return false;
    if (hall->is_loading)
        return tl_fail(error, "room \"%s\" is being reset already", hall->state.name);
    Tl__CreateRoom order = *hall->order;
    /* A resumed main room may be of a scene that the server no longer has. */
    bool is_main = guest->lobby->main_order && strcmp(order.room, TL_MAIN_ROOM) == 0;
    order.scene = is_main ? order.scene : hall->state.scene;
    TL_GIVE(order, seed, reset->has_seed ? reset->seed : hall->state.seed);
    tl_load_room(hall, &order, guest, number);
    return true;
}

static bool set_pace(tl_guest *guest, uint64_t number, const char *name, bool paused, tl_error *error)
{
    tl_hall *hall = find_open_room(guest, name, error);
    if (!hall)
        return false;
    hall->state.paused = paused;
    hall->must_set_pace = true;
    hall->lobby->deadline = 0;
    tl_respond(guest, number, &hall->state, NULL);
    return true;
}

static bool play(tl_guest *guest, uint64_t number, const Tl__PlayRoom *wish, tl_error *error)
{
    tl_hall *hall = find_open_room(guest, wish->room, error);
    if (!hall || !tl_playback_steer(hall, wish, error))
        return false;
    tl_respond(guest, number, &hall->state, NULL);
    return true;
}

/* The response goes first, since the asker may be in that very room. */
static bool close_room(tl_guest *guest, uint64_t number, const char *name, tl_error *error)
{
    tl_hall *hall = find_open_room(guest, name, error);
    if (!hall)
        return false;
    Tl__Ending ending = TL__ENDING__INIT;
    TL_GIVE(ending, cause, TL__ENDING__CAUSE__CLOSED);
    TL_GIVE(ending, tick, hall->state.tick);
    Tl__RoomState state = hall->state;
    state.ending = &ending;
    tl_respond(guest, number, &state, NULL);
    tl_hall_end(hall, &ending);
    return true;
}

static bool tell_result(tl_guest *guest, uint64_t number, const char *name, tl_error *error)
{
    name = tl_guest_room_meant(guest, name);
    const tl_hall *hall = find_open_room(guest, name, error);
    const Tl__RoomState *state = hall ? &hall->state : NULL;
    if (!state && tl_guest_may_enter(guest, name))
        state = tl_record_named(guest->lobby, name);
    if (state)
        tl_respond(guest, number, state, NULL);
    return state != NULL;
}

/* If it returns true, a Response has been sent or will be. */
static bool carry_out(tl_guest *guest, const Tl__Request *request, tl_error *error)
{
    uint64_t number = request->number;
    if (guest->role != TL__ROLE__OPERATOR)
        return tl_fail(error, "only an operator may list or manage rooms");
    switch (request->kind_case) {
    case TL__REQUEST__KIND_ROOMS:
        list_rooms(guest, number, request->rooms);
        return true;
    case TL__REQUEST__KIND_SCENES:
        list_scenes(guest, number);
        return true;
    case TL__REQUEST__KIND_CREATE:
        return create_room(guest, number, *request->create, error);
    case TL__REQUEST__KIND_PAUSE:
        return set_pace(guest, number, request->pause->room, true, error);
    case TL__REQUEST__KIND_RESUME:
        return set_pace(guest, number, request->resume->room, false, error);
    case TL__REQUEST__KIND_RESET:
        return reset_room(guest, number, request->reset, error);
    case TL__REQUEST__KIND_CLOSE:
        return close_room(guest, number, request->close->room, error);
    case TL__REQUEST__KIND_RESULT:
        return tell_result(guest, number, request->result->room, error);
    case TL__REQUEST__KIND_PLAY:
        return play(guest, number, request->play, error);
    default:
        return tl_fail(error, "this server does not know that request");
    }
}

void tl_answer_request(tl_guest *guest, const Tl__Request *request)
{
    tl_error error;
    if (backlog_of(guest) > MAX_RESPONSE_BACKLOG)
        tl_guest_dismiss(guest, TL__DISMISSAL__CAUSE__OTHER, "the client has too many requests under way", NULL);
    else if (!carry_out(guest, request, &error))
        tl_respond(guest, request->number, NULL, error.message);
}
