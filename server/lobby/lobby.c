#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "proto/text.h"

/* Seconds. */
static const double chore_interval = 0.1, hello_timeout = 10, warning_interval = 10;

tl_lobby *tl_lobby_create(const tl_lobby_options *options)
{
    tl_lobby *lobby = tl_allocate(1, sizeof *lobby);
    lobby->options = *options;
    TAILQ_INIT(&lobby->strangers);
    TAILQ_INIT(&lobby->admitted);
    STAILQ_INIT(&lobby->loads);
    return lobby;
}

void tl_lobby_set_main(tl_lobby *lobby, const Tl__CreateRoom *order)
{
    Tl__CreateRoom named = *order;
    named.room = TL_MAIN_ROOM;
    TL_PUT(named, empty_for, INFINITY);
    lobby->main_order = tl_message_copy(&named.base);
}

void tl_lobby_add_room(tl_lobby *lobby, const Tl__CreateRoom *order, tl_opened_room opened)
{
    bool is_main = lobby->main_order && strcmp(order->room, TL_MAIN_ROOM) == 0;
    tl_hall *hall = tl_hall_create(lobby, is_main ? lobby->main_order : order);
    tl_hall_furnish(hall, opened, tl_serve_room(opened, hall->state.name, hall->order));
}

void tl_lobby_drain(tl_lobby *lobby)
{
    lobby->is_draining = true;
}

bool tl_lobby_is_draining(const tl_lobby *lobby)
{
    return lobby->is_draining;
}

bool tl_lobby_check_open(const tl_lobby *lobby, tl_error *error)
{
    return !lobby->is_draining || tl_fail(error, "the server is about to stop, and opens no more rooms");
}

bool tl_lobby_is_in_use(const tl_lobby *lobby)
{
    for (size_t i = 0; i < lobby->hall_count; i++)
        if (lobby->halls[i]->state.clients > 0)
            return true;
    return lobby->batch_rooms > 0;
}

void tl_lobby_stop(tl_lobby *lobby)
{
    lobby->is_stopping = true;
}

void tl_lobby_dismiss_all(tl_lobby *lobby, const char *reason)
{
    tl_guest_list *lists[] = {&lobby->strangers, &lobby->admitted};
    for (size_t i = 0; i < 2; i++)
        for (tl_guest *guest = TAILQ_FIRST(lists[i]); guest; guest = TAILQ_NEXT(guest, in_lobby))
            tl_guest_dismiss(guest, TL__DISMISSAL__CAUSE__SHUTDOWN, reason, NULL);
}

static void drop_all(tl_guest_list *guests)
{
    while (!TAILQ_EMPTY(guests))
        tl_guest_drop(TAILQ_FIRST(guests));
}

void tl_lobby_destroy(tl_lobby *lobby)
{
    tl_lobby_stop(lobby);
    tl_lobby_dismiss_all(lobby, "the server has stopped");
    drop_all(&lobby->strangers);
    drop_all(&lobby->admitted);
    while (lobby->hall_count > 0)
        tl_hall_end_for(lobby->halls[0], TL__ENDING__CAUSE__CLOSED, NULL);
    for (size_t i = 0; i < TL_MAX_RECORDS; i++)
        tl__room_state__free_unpacked(lobby->records[i], NULL);
    tl__create_room__free_unpacked(lobby->main_order, NULL);
    tl_names_free(&lobby->halls_by_name);
    free(lobby->halls);
    free(lobby->unsent);
    free(lobby);
}

double tl_lobby_now(const tl_lobby *lobby)
{
    return lobby->options.clock(lobby->options.context);
}

void tl_lobby_log(const tl_lobby *lobby, tl_log_level level, const char *room, const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tl_text_make_printable(line);
    lobby->options.log(lobby->options.context, level, room, line);
}

void tl_lobby_submit(tl_lobby *lobby, tl_job *job)
{
    if (!lobby->is_stopping) {
        lobby->options.submit(lobby->options.context, job);
        return;
    }
    job->run(job);
    job->finish(job);
}

size_t tl_lobby_room_count(const tl_lobby *lobby)
{
    return lobby->hall_count + lobby->batch_rooms;
}

size_t tl_lobby_guest_count(const tl_lobby *lobby)
{
    return lobby->stranger_count + lobby->admitted_count;
}

/* Chores */

static void evict_lingerers(tl_lobby *lobby, double now)
{
    for (tl_guest *oldest; (oldest = TAILQ_FIRST(&lobby->strangers)) && now - oldest->accepted_at > hello_timeout;)
        tl_guest_evict(oldest, "the client sent no Hello in time");
}

/* A seat that waits for its player keeps the room, unless a pause or lockstep would have it wait for ever. */
static void end_if_empty(tl_hall *hall, double now)
{
    if (hall->state.clients > 0 || hall->is_loading ||
        (hall->state.seated > 0 && !hall->state.paused && !hall->state.lockstep))
        hall->last_occupied = now;
    else if (now - hall->last_occupied >= hall->empty_for)
        tl_hall_end_for(hall, TL__ENDING__CAUSE__EMPTY, NULL);
}

static void report_dropped_ticks(tl_lobby *lobby, double now)
{
    uint64_t dropped = lobby->ticks.dropped;
    if (dropped == lobby->reported_drops || now < lobby->next_warning)
        return;
    tl_lobby_log(lobby, TL_LOG_WARNING, NULL,
                 "fell behind real time, and dropped %" PRIu64 " ticks (%" PRIu64 " in all)",
                 dropped - lobby->reported_drops, dropped);
    lobby->reported_drops = dropped;
    lobby->next_warning = now + warning_interval;
}

static void do_chores(tl_lobby *lobby, double now)
{
    lobby->next_chores = now + chore_interval;
    evict_lingerers(lobby, now);
    for (size_t i = lobby->hall_count; i > 0; i--)
        end_if_empty(lobby->halls[i - 1], now);
    report_dropped_ticks(lobby, now);
}

/* Turns */

void tl_lobby_run(tl_lobby *lobby)
{
    double now = tl_lobby_now(lobby);
    if (now >= lobby->next_chores)
        do_chores(lobby, now);
    if (now < lobby->deadline)
        return;
    lobby->deadline = INFINITY;
    for (size_t i = lobby->hall_count; i > 0; i--) {
        tl_hall *hall = lobby->halls[i - 1];
        double deadline = tl_turn_deadline(hall);
        if (deadline <= now)
            tl_turn_start(hall, now);
        else if (deadline < lobby->deadline)
            lobby->deadline = deadline;
    }
}

double tl_lobby_deadline(const tl_lobby *lobby)
{
    return lobby->deadline;
}

bool tl_lobby_has_unsent(const tl_lobby *lobby)
{
    return lobby->has_unsent;
}

void tl_lobby_note_sent(tl_lobby *lobby)
{
    double now = tl_lobby_now(lobby);
    for (size_t i = 0; i < lobby->unsent_count; i++)
        tl_tick_record_add(&lobby->ticks, now - lobby->unsent[i].started, now > lobby->unsent[i].next_due);
    lobby->unsent_count = 0;
    lobby->has_unsent = false;
}
