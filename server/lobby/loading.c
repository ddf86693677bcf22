/* Rooms are loaded in jobs, one after the other. */
#include <stdlib.h>

#include "internal.h"

tl_server *tl_serve_room(tl_opened_room opened, const char *name, const Tl__CreateRoom *order)
{
    return opened.playback ? tl_server_create_for_playback(opened.room, name)
                           : tl_server_create(opened.room, name, order->lockstep);
}

static void load(tl_job *job)
{
    tl_load *work = (tl_load *)job;
    const tl_room_source *source = &work->lobby->options.source;
    if (work->is_called_off)
        tl_fail(&work->error, "the room has been closed");
    else if (!source->open(source->context, work->order, &work->opened, &work->error))
        work->opened = (tl_opened_room){0};
    else if (!work->is_reset)
        work->server = tl_serve_room(work->opened, work->name, work->order);
}

static void report(const tl_load *work)
{
    const tl_hall *hall = work->hall;
    const char *failure = work->opened.room ? NULL : work->error.message;
    if (!failure && hall->state.ending)
        failure = "the room ended while its scene was loading";
    if (work->asker)
        tl_respond(work->asker, work->request, failure ? NULL : &hall->state, failure);
    else if (!work->opened.room && !work->is_called_off)
        tl_lobby_log(work->lobby, TL_LOG_ERROR, hall->state.name, "%s", failure);
    work->lobby->has_unsent = true;
}

static void start_next(tl_lobby *lobby)
{
    tl_load *work = STAILQ_FIRST(&lobby->loads);
    if (!work)
        return;
    work->is_called_off = lobby->is_stopping || work->hall->state.ending;
    tl_lobby_submit(lobby, &work->job);
}

static void finish_loading(tl_job *job)
{
    tl_load *work = (tl_load *)job;
    tl_lobby *lobby = work->lobby;
    tl_hall *hall = work->hall;
    STAILQ_REMOVE_HEAD(&lobby->loads, link);
    hall->is_loading = false;
    if (work->opened.room)
        tl_hall_furnish(hall, work->opened, work->server);
    report(work);
    /* The cause may name the server's files, so it is not for the guests. */
    if (!hall->server && !hall->state.ending)
        tl_hall_end_for(hall, TL__ENDING__CAUSE__FAILED, "its scene could not be loaded");
    else
        tl_hall_tend(hall);
    tl__create_room__free_unpacked(work->order, NULL);
    free(work);
    start_next(lobby);
}

void tl_load_room(tl_hall *hall, const Tl__CreateRoom *order, tl_guest *asker, uint64_t request)
{
    tl_lobby *lobby = hall->lobby;
    tl_load *work = tl_allocate(1, sizeof *work);
    *work = (tl_load){.job = {.run = load, .finish = finish_loading},
                      .lobby = lobby,
                      .hall = hall,
                      .name = hall->state.name,
                      .order = tl_message_copy(&order->base),
                      .is_reset = hall->state.scene != NULL,
                      .asker = asker,
                      .request = request};
    hall->is_loading = true;
    bool is_idle = STAILQ_EMPTY(&lobby->loads);
    STAILQ_INSERT_TAIL(&lobby->loads, work, link);
    if (is_idle)
        start_next(lobby);
}

void tl_forget_asker(tl_lobby *lobby, const tl_guest *guest)
{
    for (tl_load *work = STAILQ_FIRST(&lobby->loads); work; work = STAILQ_NEXT(work, link))
        work->asker = work->asker == guest ? NULL : work->asker;
}
