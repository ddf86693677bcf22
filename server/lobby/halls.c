/* A room's life in the lobby, and its guests' way in and out. */
#include <math.h>
#include <stdlib.h>

#include "internal.h"
#include "proto/fields.h"
#include "room/game.h"

/* Rooms of one rate fall due in this many groups. Fewer would make them wait for each other, and each more costs a pass
 * over all of the transport's peers. */
enum { PHASES = 4 };

/* Of one guest, while its room is lent. Its windows keep an honest one well below the second. */
enum { MAX_WAITING_INPUTS = 64 << 10, MAX_WAITING_BYTES = 4 * TL_WINDOW_BYTES };

tl_hall *tl_hall_named(const tl_lobby *lobby, const char *name)
{
    uint32_t number = tl_names_find(&lobby->halls_by_name, name);
    return number ? lobby->halls[number - 1] : NULL;
}

static void list_at(tl_lobby *lobby, tl_hall *hall, size_t index)
{
    lobby->halls[hall->index = index] = hall;
    tl_names_put(&lobby->halls_by_name, hall->state.name, (uint32_t)index + 1);
}

tl_hall *tl_hall_create(tl_lobby *lobby, const Tl__CreateRoom *order)
{
    tl_hall *hall = tl_allocate(1, sizeof *hall);
    *hall = (tl_hall){.lobby = lobby,
                      .order = tl_message_copy(&order->base),
                      .number = lobby->halls_made++,
                      .empty_for = order->has_empty_for ? order->empty_for : lobby->options.empty_for,
                      .state = TL__ROOM_STATE__INIT};
    TAILQ_INIT(&hall->guests);
    Tl__RoomState *state = &hall->state;
    state->name = hall->order->room;
    state->has_lockstep = true;
    state->lockstep = order->lockstep != NULL;
    state->has_rate = state->has_tick = state->has_seed = state->has_paused = true;
    state->has_clients = state->has_seats = state->has_seated = state->has_late_ticks = true;
    lobby->halls = tl_reserve(lobby->halls, &lobby->hall_capacity, lobby->hall_count + 1, sizeof(tl_hall *));
    list_at(lobby, hall, lobby->hall_count++);
    return hall;
}

static void describe_scene(tl_hall *hall, tl_opened_room opened)
{
    const Tl__Scene *scene = tl_room_scene(opened.room);
    Tl__RoomState *state = &hall->state;
    free(state->scene);
    state->scene = tl_copy_text(opened.scene);
    state->rate = scene->rate;
    state->tick = tl_room_tick(opened.room);
    state->seed = scene->seed;
    state->paused = opened.playback ? state->paused : tl_room_is_paused(opened.room);
    hall->must_set_pace = false;
    state->seats = tl_seat_count(scene);
    hall->is_game = scene->n_seats > 0 || scene->rules;
}

static void close_successor(tl_hall *hall)
{
    const tl_room_source *source = &hall->lobby->options.source;
    if (hall->successor.room)
        source->close(source->context, hall->successor);
}

static void note_deadline(const tl_hall *hall)
{
    hall->lobby->deadline = fmin(hall->lobby->deadline, tl_turn_deadline(hall));
}

void tl_hall_furnish(tl_hall *hall, tl_opened_room opened, tl_server *server)
{
    if (server) {
        hall->server = server;
        hall->opened = opened;
        hall->turn.started = tl_lobby_now(hall->lobby);
    } else {
        close_successor(hall);
        hall->successor = opened;
    }
    describe_scene(hall, opened);
    double now = hall->last_occupied = tl_lobby_now(hall->lobby), rate = hall->state.rate;
    double phase = (double)(hall->number % PHASES) / PHASES;
    hall->schedule = (tl_schedule){.start = (floor(now * rate - phase) + phase) / rate, .rate = rate};
    if (opened.playback)
        tl_playback_furnish(hall, opened.playback);
    note_deadline(hall);
}

/* Between guests and sessions */

static void send_for_session(void *peer, tl_channel channel, const uint8_t *data, size_t size)
{
    tl_guest *guest = peer;
    if (guest->hall->is_lent) {
        tl_mail_post(&guest->hall->outbox, guest, channel, data, size);
        guest->backlogs[channel] += size;
    } else if (!guest->is_closed) {
        guest->link.send(guest->link.peer, channel, data, size);
    }
}

static size_t backlog_for_session(void *peer, tl_channel channel)
{
    const tl_guest *guest = peer;
    if (guest->hall->is_lent)
        return guest->backlogs[channel];
    return guest->is_gone ? 0 : guest->link.backlog(guest->link.peer, channel);
}

static void close_for_session(void *peer)
{
    tl_guest *guest = peer;
    if (guest->hall->is_lent)
        tl_mail_post(&guest->hall->outbox, guest, TL_HANG_UP, NULL, 0);
    else
        tl_guest_close(guest);
}

tl_link tl_hall_link(tl_guest *guest)
{
    return (tl_link){guest, send_for_session, backlog_for_session, close_for_session, guest->link.overhead};
}

static void deliver_to_link(const tl_letter *letter)
{
    if (letter->channel == TL_HANG_UP)
        close_for_session(letter->guest);
    else
        send_for_session(letter->guest, letter->channel, letter->data, letter->size);
}

static void deliver_to_session(const tl_letter *letter)
{
    letter->guest->waiting_bytes = 0;
    tl_session_receive(letter->guest->session, letter->channel, letter->data, letter->size);
}

static void hold_for_later(tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size)
{
    if (channel == TL_CHANNEL_STATE && guest->waiting_bytes > MAX_WAITING_INPUTS)
        return;
    guest->waiting_bytes += sizeof(tl_letter) + size;
    if (guest->waiting_bytes > MAX_WAITING_BYTES)
        tl_guest_dismiss(guest, TL__DISMISSAL__CAUSE__OTHER, "the client has too many requests under way", NULL);
    else
        tl_mail_post(&guest->hall->inbox, guest, channel, data, size);
}

void tl_hall_receive(tl_guest *guest, tl_channel channel, const uint8_t *data, size_t size)
{
    if (guest->hall->is_lent) {
        hold_for_later(guest, channel, data, size);
        return;
    }
    tl_session_receive(guest->session, channel, data, size);
    if (channel != TL_CHANNEL_STATE || guest->hall->state.lockstep)
        note_deadline(guest->hall);
}

void tl_hall_add_guest(tl_hall *hall, tl_guest *guest)
{
    guest->hall = hall;
    TAILQ_INSERT_TAIL(&hall->guests, guest, in_hall);
    hall->state.clients++;
    hall->has_doorway_work = true;
    tl_hall_tend(hall);
}

static void show_out(tl_hall *hall, tl_guest *guest)
{
    TAILQ_REMOVE(&hall->guests, guest, in_hall);
    guest->hall = NULL;
    guest->session = NULL;
    if (guest->is_gone)
        tl_guest_free(guest);
}

static void mind_the_door(tl_hall *hall)
{
    for (tl_guest *guest = TAILQ_FIRST(&hall->guests), *next; guest; guest = next) {
        next = TAILQ_NEXT(guest, in_hall);
        if (guest->is_gone && guest->session)
            tl_server_drop(hall->server, guest->session);
        if (guest->is_gone)
            show_out(hall, guest);
        else if (hall->server && !guest->session && !guest->is_closed)
            tl_let_in(guest);
    }
    hall->has_doorway_work = !hall->server;
}

/* The end */

static void free_room(tl_job *job)
{
    tl_hall *hall = (tl_hall *)job;
    const tl_room_source *source = &hall->lobby->options.source;
    close_successor(hall);
    if (!hall->server)
        return;
    tl_server_destroy(hall->server);
    source->close(source->context, hall->opened);
}

static void free_hall(tl_job *job)
{
    tl_hall *hall = (tl_hall *)job;
    tl_mail_free(&hall->inbox);
    tl_mail_free(&hall->outbox);
    tl__create_room__free_unpacked(hall->order, NULL);
    tl__ending__free_unpacked(hall->state.ending, NULL);
    free(hall->state.scene);
    free(hall->projector);
    free(hall);
}

static void clear_out(tl_hall *hall)
{
    tl_error reason = tl_describe_ending(&hall->state);
    for (tl_guest *guest = TAILQ_FIRST(&hall->guests), *next; guest; guest = next) {
        next = TAILQ_NEXT(guest, in_hall);
        tl_guest_dismiss(guest, TL__DISMISSAL__CAUSE__ROOM_ENDED, reason.message, hall->state.ending);
        show_out(hall, guest);
    }
    hall->lobby->has_unsent = true;
    if (hall->is_loading)
        return;
    hall->job = (tl_job){.run = free_room, .finish = free_hall};
    tl_lobby_submit(hall->lobby, &hall->job);
}

void tl_hall_end(tl_hall *hall, const Tl__Ending *ending)
{
    tl_lobby *lobby = hall->lobby;
    hall->state.ending = tl_message_copy(&ending->base);
    tl_hall *last = lobby->halls[--lobby->hall_count];
    list_at(lobby, last, hall->index);
    tl_names_remove(&lobby->halls_by_name, hall->state.name);
    if (hall->state.scene)
        tl_record_room(lobby, &hall->state);
    tl_hall_tend(hall);
}

void tl_hall_end_for(tl_hall *hall, Tl__Ending__Cause cause, const char *reason)
{
    Tl__Ending ending = TL__ENDING__INIT;
    TL_GIVE(ending, cause, cause);
    TL_GIVE(ending, tick, hall->state.tick);
    ending.reason = (char *)reason;
    tl_hall_end(hall, &ending);
}

void tl_hall_tend(tl_hall *hall)
{
    if (hall->is_lent)
        return;
    tl_mail_deliver(&hall->outbox, deliver_to_link);
    if (hall->server)
        tl_server_collect_tally(hall->server, &hall->lobby->counts.tally);
    if (hall->state.ending) {
        clear_out(hall);
        return;
    }
    tl_mail_deliver(&hall->inbox, deliver_to_session);
    if (hall->has_doorway_work)
        mind_the_door(hall);
    note_deadline(hall);
}
